#pragma once

#include <QImage>

#include "core/data/survey.h"
#include "core/data/whole_image.h"
#include "core/run/run.h"

// The Restore tab's controls, and the work that it hands to jobs.

namespace patchscope {

std::vector<Setting> restore_controls();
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
Subject prepare_subject(const std::filesystem::path& file, const Settings& values);

struct Restored {
  Image image;
  QImage picture;
  /// PSNRs if the original is known, and otherwise the noise that was found.
  QString before_note;
  QString after_note;
};
/// `painted` is the mask, opaque where it is painted.
Restored restore_subject(const Subject& subject, const QImage& painted, const Run& run,
                         const Settings& values, const Progress& progress);

}  // namespace patchscope
