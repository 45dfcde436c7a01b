#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace patchscope {

struct Annealing {
  /// Multiplies the length of the annealing. 1 is a quick look for the live curve.
  double effort = 1;
  std::uint64_t seed = 0;
};

/// Which way too short an annealing errs.
enum class Bias { none, understates, overstates };

/// Log-likelihoods in nats per patch, in the whitened space.
struct Estimate {
  std::vector<double> per_item;
  Bias bias = Bias::none;      ///< `none` means exact, and then the three numbers below are 0.
  double estimator_error = 0;  ///< The Monte Carlo standard error of the mean of per_item.
  double effective_sample_size = 0;
  int chains = 0;      ///< What the effective sample size is out of.
  std::string method;  ///< "annealing outward in radius, 3,000 steps"
};

/// Bidirectional Monte Carlo: in expectation, the mean log-likelihood of patches drawn from the
/// model lies between these.
struct Bounds {
  double lower = 0;
  double upper = 0;
};

}  // namespace patchscope
