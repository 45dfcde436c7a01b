#pragma once

#include <QImage>

#include "core/data/survey.h"
#include "core/data/whole_image.h"
#include "core/run/run.h"

// The Restore tab's controls, and the work that it hands to jobs.

namespace patchscope {

/// `whole_images` for a model of those, which fills in and does not denoise.
std::vector<Setting> restore_controls(bool whole_images);
bool fills_in(const Settings& values);

/// A photograph, ready to be restored.
struct Subject {
  WholeImage original;
  Image damaged;  ///< With any noise that was asked for.
  bool noise_added = false;
  int shrunk_by = 1;
  DisplayRange range;
  QImage picture;                                    ///< Of `damaged`.
  std::shared_ptr<const ProtectedFiles> protection;  ///< Of the photograph's file.
};
/// A `downscale` of 0 shrinks it to the size that `values` allow.
Subject prepare_subject(const std::filesystem::path& file, const Settings& values, int downscale);

struct Restored {
  Image image;
  QImage picture;
  /// PSNRs if the original is known, and otherwise the noise that was found.
  QString before_note;
  QString after_note;
};
/// `painted` is the mask, opaque where it is painted. A model of whole images draws its answer by
/// `seed`, and `watch` sees that answer form, on the job's thread.
Restored restore_subject(const Subject& subject, const QImage& painted, const Run& run,
                         const Settings& values, std::uint64_t seed,
                         const std::function<void(QImage)>& watch, const Progress& progress);

}  // namespace patchscope
