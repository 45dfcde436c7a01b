#pragma once

#include <QBoxLayout>
#include <QFrame>

#include "ui/widgets/labels.h"

namespace patchscope {

/// A titled surface for one view, with room beside the title for a note and small controls.
class Card : public QFrame {
 public:
  /// `content`, if given, takes all the room below the title.
  explicit Card(const QString& title, QWidget* content = nullptr);

  void set_title(const QString& title);
  /// A quiet line after the title, shortened to fit.
  void set_note(const QString& note);
  /// At the right of the title row.
  void add_control(QWidget* control);
  QVBoxLayout* body() const { return body_; }

 private:
  QLabel* title_;
  ElidedLabel* note_;
  QHBoxLayout* header_;
  QVBoxLayout* body_;
};

}  // namespace patchscope
