#pragma once

#include "core/sampling/hmc.h"

namespace patchscope {

/// Coordinates in which the energy holds a term slope · |x|. At x = 0 the energy's gradient must
/// leave that term out.
struct Kinks {
  int first = 0;
  int count = 0;
  float slope = 1;
  bool nonnegative = false;  ///< The coordinates are also bounded below by 0.
};

/// L-BFGS in each lane of a tile, orthant-wise where there are kinks (Andrew and Gao 2007). One
/// evaluation serves all the lanes, each at its own stage of its line search. It ends when every
/// lane has a gradient norm below `tolerance`, or can fall no further in float32.
/// The chains must be fresh, and are left so.
void descend(Energy& target, Chains& chains, int evaluations, float tolerance,
             const Kinks& kinks = {});

}  // namespace patchscope
