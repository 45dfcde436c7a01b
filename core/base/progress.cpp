#include "core/base/progress.h"

#include "core/base/error.h"

namespace patchscope {

void Progress::check() const {
  if (stop.stop_requested()) throw Cancelled();
}

void Progress::report(double share) const {
  if (listener) listener(share);
  check();
}

Progress Progress::part(double from, double to) const {
  if (!listener) return *this;
  return {stop, [whole = listener, from, to](double share) { whole(from + share * (to - from)); }};
}

}  // namespace patchscope
