#pragma once

#include "core/models/undirected/radial_annealing.h"

namespace patchscope {

/// One sphere can hold two modes that HMC cannot cross between: a narrow one where the covariance
/// units are on, and a broad one where they are off. An outward run stays in the first, and plain
/// annealing from N(0, σ²I) in the second. This runs the latter, and adds to `outward` the mass
/// that it finds at energies which the outward run never had at that radius.
void add_missed_mass(RadialEstimate& outward, const RadialTarget& target, float sigma,
                     const Annealing& annealing, const Progress& progress = {});

}  // namespace patchscope
