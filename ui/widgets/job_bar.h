#pragma once

#include <QWidget>

#include "ui/state/job.h"

namespace patchscope {

/// Shows a Job's progress with a Cancel button once the work has proved slow, and its error in
/// place if it fails. Otherwise it takes no room.
class JobBar : public QWidget {
 public:
  /// Errors are hidden where the job's owner reports them itself.
  enum class Errors { shown, hidden };

  /// `activity` says what the work is: "Fitting Gabor functions".
  JobBar(Job* job, const QString& activity, Errors errors = Errors::shown);
};

}  // namespace patchscope
