#pragma once

#include "core/models/field/parameters.h"
#include "core/models/image_model.h"

// Sampling a field, by underdamped Langevin dynamics (the BAOAB scheme of Leimkuhler and Matthews).
//
// The mass is a convolution whose spectrum bounds the energy's curvature from above. So coarse and
// fine detail move at one pace, and one step size is stable for every model. There is no Metropolis
// test, whose acceptance would fall to nothing as the image grows. The scheme is exact for a
// Gaussian, and learning allows for what bias remains, since it uses the same steps.

namespace patchscope::field {

/// Whether the data repeat over long distances, as a weave does. A seamless torus would strain such
/// a texture to fit its size, so its chains have open seams unless the picture must wrap. Other
/// textures do better on a seamless one, where learning cannot come to rely on a border.
bool is_regular(const Parameters& parameters);

/// With at least `margin` pixels on every side of the picture.
PatchShape torus_around(const PatchShape& shown, int margin);

/// Draws the chain's free pixels from the Gaussian that has the data's autocovariance, given the
/// others. All of `chain` but its velocity must be there.
void start_from_gaussian(const Parameters& parameters, ImageChain& chain, const Progress& progress);

/// A chain with every pixel free, at its start. Its picture wraps if it is the whole torus.
ImageChain new_chain(const Parameters& parameters, const PatchShape& shown, const PatchShape& torus,
                     std::uint64_t seed, std::int64_t item);

void advance_chain(const Parameters& parameters, ImageChain& chain, int steps, float temperature,
                   const Progress& progress);

/// E(x) for the chain's position. Writes ∂E/∂x in the same shape.
double energy_at(const Parameters& parameters, const ImageChain& chain, Matrix& gradient);

/// Below this, as a fraction of the pixels' variance, a power spectrum holds only rounding.
inline constexpr float kLeastPower = 1e-4F;

}  // namespace patchscope::field
