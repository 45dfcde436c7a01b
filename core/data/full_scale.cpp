#include "core/data/full_scale.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"

namespace patchscope {
namespace {

// Noise, filtering and highlights overshoot white, so each scale has room above it. Whitened and
// standardised data need the most.
constexpr double kRoomAboveOne = 16;
constexpr double kRoomAboveWhite = 2;
/// Later data may be this much brighter than any that the run has seen, or this much darker.
constexpr double kMostBrighter = 4;
constexpr double kMostDarker = 100;

bool is_signed(const PixelCounts& pixels) { return pixels.low < -pixels.peak() / 4; }

/// As opposed to a dark picture from 0 to 255.
bool is_in_unit_range(const PixelCounts& pixels) {
  return pixels.peak() <= (pixels.fractions ? kRoomAboveWhite : 1);
}

}  // namespace

double likely_full_scale(double peak) {
  if (peak <= kRoomAboveOne) return 1;
  if (peak <= kRoomAboveWhite * 255) return 255;
  return peak <= kRoomAboveWhite * 65535 ? 65535 : peak;
}

void fit_full_scale(const std::vector<FileReport>& files, const DataOptions& options,
                    Preprocess& preprocess, std::vector<std::string>& notes) {
  const FileReport* brightest = nullptr;  // Of those whose type implies no scale.
  const FileReport* unit = nullptr;
  const FullScale as_stated({}, options.full_scale);
  double widest = 0;
  for (const FileReport& file : files) {
    if (!file.used()) continue;
    widest = std::max(widest, file.full_scale);
    preprocess.scale_was_set |= as_stated.white(file.full_scale, file.pixels) == options.full_scale;
    if (file.full_scale > 0) continue;
    if (brightest == nullptr || file.pixels.peak() > brightest->pixels.peak()) brightest = &file;
    if (file.pixels.fractions && file.pixels.peak() <= 1) unit = &file;
  }
  preprocess.scale_from_type = brightest == nullptr && !preprocess.scale_was_set;
  preprocess.pixel_scale = preprocess.scale_was_set ? options.full_scale
                           : brightest != nullptr   ? likely_full_scale(brightest->pixels.peak())
                                                    : widest;

  if (options.full_scale > 0 && !preprocess.scale_was_set) {
    notes.push_back(
        fmt::format("data.full_scale = {:g} does not suit these files' values, and is not used.",
                    options.full_scale));
  } else if (options.full_scale == 0 && brightest != nullptr && brightest->pixels.peak() > 1) {
    const double peak = brightest->pixels.peak();
    if (unit != nullptr && preprocess.pixel_scale > 1) {
      throw InputError(fmt::format(
          "{} has values up to {:.4g}, and {} only up to 1. Save them on one scale, or set "
          "data.full_scale if they are on one.",
          brightest->path.string(), peak, unit->path.string()));
    }
    notes.push_back(fmt::format(
        "The number type implies no scale, and values reach {:.4g}, so {:g} is taken as white. "
        "data.full_scale sets another.",
        peak, preprocess.pixel_scale));
  }
  preprocess.reading_version = kReadingVersion;
  const FullScale own = FullScale::of_own_files(preprocess, options, files);
  for (const FileReport& file : files) {
    if (file.used())
      preprocess.peak =
          std::max(preprocess.peak, file.pixels.peak() / own.white(file.full_scale, file.pixels));
  }
}

FullScale::FullScale(const Preprocess& preprocess, double stated)
    : run_scale_(preprocess.pixel_scale),
      run_peak_(preprocess.peak > 0 ? preprocess.peak : 1),
      run_is_typed_(preprocess.scale_from_type),
      stated_(preprocess.as_is ? 1 : stated),
      setting_(stated > 0 || !preprocess.scale_was_set ? stated : preprocess.pixel_scale) {}

FullScale FullScale::of_own_files(const Preprocess& preprocess, const DataOptions& options,
                                  const std::vector<FileReport>& files) {
  FullScale scale(preprocess, options.full_scale);
  if (scale.stated_ == 0 && !preprocess.scale_from_type) scale.stated_ = preprocess.pixel_scale;
  if (preprocess.reading_version > 1) return scale;
  scale.setting_ = 0;
  double peak = 0;
  for (const FileReport& file : files)
    peak = std::max(peak, file.full_scale == 0 ? file.pixels.peak() : 0);
  if (scale.stated_ == 0) scale.stated_ = likely_full_scale(peak);
  return scale;
}

bool FullScale::needs_pixels(double typed) const {
  return typed == 0 ? stated_ == 0 : setting_ > 0 && setting_ < typed;
}

bool FullScale::takes_setting(double typed, const PixelCounts& pixels) const {
  // A setting of 1 or 255 that was meant for floats must leave the pictures beside them alone.
  return needs_pixels(typed) && (setting_ > 255 || pixels.peak() <= setting_);
}

double FullScale::white(double typed, const PixelCounts& pixels) const {
  if (typed > 0) return takes_setting(typed, pixels) ? setting_ : typed;
  if (stated_ > 0) return stated_;
  if (!run_is_typed_) return run_scale_;
  // Beside integers, floats from 0 to 1 are as usual as floats in the integers' own units.
  const bool standardised = is_signed(pixels) && pixels.peak() <= kRoomAboveOne;
  return is_in_unit_range(pixels) || standardised ? 1 : run_scale_;
}

void FullScale::check(double typed, const PixelCounts& pixels,
                      const std::filesystem::path& file) const {
  if (stated_ > 0 || !needs_pixels(typed)) return;
  const double peak = pixels.peak();
  const double scale = white(typed, pixels);
  const bool brighter = peak > std::max(scale == 1 ? kRoomAboveOne : 0,
                                        kMostBrighter * std::max(run_peak_, 1.0) * scale);
  const bool whole_and_dark = !pixels.fractions && peak > 1 && scale <= 255;
  const bool on_a_smaller_scale =
      typed == 0 && peak > 0 && likely_full_scale(peak) < scale && !whole_and_dark;
  const bool darker = on_a_smaller_scale && peak < run_peak_ * scale / kMostDarker;
  const bool either = on_a_smaller_scale && run_is_typed_ && peak <= kRoomAboveOne;
  if (!brighter && !darker && !either) return;
  throw InputError(fmt::format(
      "{} has values up to {:.4g}, but the run was trained on data in which white is {:g}. Set "
      "data.full_scale to the value of white in this file.",
      file.string(), peak, run_scale_));
}

Settings for_later_data(Settings settings, const Preprocess& preprocess) {
  // With no record of the training data's range, the setting is all that there is to go by.
  const bool range_unknown = preprocess.peak == 0 && !preprocess.scale_from_type;
  if (!range_unknown) settings.set("data.full_scale", 0.0);
  return settings;
}

}  // namespace patchscope
