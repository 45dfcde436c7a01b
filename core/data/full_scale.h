#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/data/options.h"
#include "core/data/report.h"

// Which value stands for white. Below, `typed` is Image::full_scale, and `pixels` are those of the
// image's whole file. docs/data.md gives the rules.

namespace patchscope {

/// For numbers whose type implies no scale, from the largest magnitude among them.
double likely_full_scale(double peak);

/// Sets `preprocess`'s scale and peak from the training files, and notes a guess. Throws InputError
/// if they plainly differ in scale.
void fit_full_scale(const std::vector<FileReport>& files, const DataOptions& options,
                    Preprocess& preprocess, std::vector<std::string>& notes);

/// The scale of files under a preprocessing that is already fitted.
class FullScale {
 public:
  /// `stated` is the user's word for these files, or 0.
  FullScale(const Preprocess& preprocess, double stated);
  /// For the run's own files, as they were scaled when it began.
  static FullScale of_own_files(const Preprocess& preprocess, const DataOptions& options,
                                const std::vector<FileReport>& files);

  /// Whether the two below look at `pixels` at all.
  bool needs_pixels(double typed) const;
  double white(double typed, const PixelCounts& pixels) const;
  /// Throws InputError if the file plainly has another scale than the run, or could have either.
  void check(double typed, const PixelCounts& pixels, const std::filesystem::path& file) const;

 private:
  bool takes_setting(double typed, const PixelCounts& pixels) const;

  double run_scale_;
  double run_peak_;
  bool run_is_typed_;
  double stated_;   ///< For floats, and beyond question.
  double setting_;  ///< For integers that have more bits than they use.
};

/// A run's settings as they apply to other data. Its scale is its preprocessing's, so that a
/// `data.full_scale` on top of these is the user's word for the new files.
Settings for_later_data(Settings settings, const Preprocess& preprocess);

}  // namespace patchscope
