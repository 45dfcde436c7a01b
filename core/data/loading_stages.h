#pragma once

#include "core/base/progress.h"
#include "core/data/sources.h"

namespace patchscope {

/// Divides a progress bar among the stages of loading, by a rough estimate of the time that each
/// takes. Reading dominates for many images, and whitening for large patches.
class LoadingStages {
 public:
  LoadingStages(Progress whole, bool fits_whitening)
      : whole_(std::move(whole)), fits_(fits_whitening) {}

  /// What is expected of the patches. Call it again once they are known.
  void expect(double count, double size, double dimension);

  /// Each takes the next part of the bar. `later` are the files that will be read after these.
  Progress unpacking(const Paths& paths);
  Progress reading(const Sources& sources, const Sources& later);
  /// Reading, and cutting the training patches too.
  Progress cutting(const Sources& sources, const Sources& later);
  Progress fitting();
  Progress projecting();

  /// For a step too short for a part of its own.
  Progress unmeasured() const { return {whole_.stop}; }

 private:
  Progress next(double seconds, double seconds_after);

  Progress whole_;
  bool fits_;
  double done_ = 0;
  double to_cut_ = 0;
  double to_fit_ = 0;
  double to_project_ = 0;
};

}  // namespace patchscope
