#pragma once

#include "core/models/bilinear/parameters.h"
#include "core/models/diagram.h"

namespace patchscope::bilinear {

/// From c and d through Θ, Ψ and Φ to the patch `x`, a single row whose latents these are.
Diagram bilinear_diagram(const Parameters& model, const Latents& latents, const Matrix& x);

}  // namespace patchscope::bilinear
