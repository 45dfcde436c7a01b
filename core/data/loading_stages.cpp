#include "core/data/loading_stages.h"

#include <algorithm>
#include <utility>

#include "core/data/whitening.h"

namespace patchscope {
namespace {

// Typical speeds. Only their proportions matter.
constexpr double kBytesReadPerSecond = 2e8;
constexpr double kValuesCutPerSecond = 5e7;

double seconds_to_read(const Sources& sources) {
  double bytes = 0;
  for (const Source& source : sources) bytes += source.file.size();
  return bytes / kBytesReadPerSecond;
}

}  // namespace

void LoadingStages::expect(double count, double size, double dimension) {
  to_cut_ = count * size / kValuesCutPerSecond;
  to_fit_ = fits_ ? seconds_to_fit(count, size) : 0;
  to_project_ = seconds_to_project(count, size, dimension);
}

Progress LoadingStages::unpacking(const Paths& paths) {
  // What an archive holds is not known yet, but it will have to be read too.
  const bool archives =
      std::ranges::any_of(paths, [](const auto& path) { return !archive_stem(path).empty(); });
  return next(archives ? 1 : 0, 3);
}

Progress LoadingStages::reading(const Sources& sources, const Sources& later) {
  return next(seconds_to_read(sources), seconds_to_read(later) + to_cut_ + to_fit_ + to_project_);
}

Progress LoadingStages::cutting(const Sources& sources, const Sources& later) {
  return next(seconds_to_read(sources) + std::exchange(to_cut_, 0),
              seconds_to_read(later) + to_fit_ + to_project_);
}

Progress LoadingStages::fitting() { return next(to_fit_, to_project_); }
Progress LoadingStages::projecting() { return next(to_project_, 0); }

Progress LoadingStages::next(double seconds, double seconds_after) {
  const double from = done_;
  if (seconds > 0) done_ += (1 - done_) * seconds / (seconds + seconds_after);
  return whole_.part(from, done_);
}

}  // namespace patchscope
