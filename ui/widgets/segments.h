#pragma once

#include <QTabBar>

namespace patchscope {

/// A small switch between the views of one card. It hides unless there is a choice.
class Segments : public QTabBar {
 public:
  explicit Segments(const QString& accessible_name);

  /// Cheap when they are the same as before. It keeps the choice if it can, and sends no signal.
  void set_labels(const QStringList& labels, const QStringList& tooltips = {});

 private:
  QStringList labels_;
};

}  // namespace patchscope
