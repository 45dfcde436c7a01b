#pragma once

#include "core/base/progress.h"

namespace patchscope {

struct Throughput {
  double per_second = 0;
  /// Of the matrix products that are really done, at two operations a multiply-add.
  double flops_per_second = 0;
};

struct Speed {
  double peak_flops_per_second = 0;
  /// Particle steps of Langevin dynamics in (c, d) at size 100, with new noise at every step.
  Throughput bilinear;
  /// Particle steps of McrbmLeapfrogLoop.
  Throughput mcrbm;
  /// Pixel steps of field::LangevinLoop.
  Throughput field;
  /// Patches through the default learner at size 100, its updates included.
  Throughput learner;
};

/// Times each loop for `seconds` on made data, on all threads, by the code that training runs.
Speed measure_speed(double seconds, const Progress& progress);

}  // namespace patchscope
