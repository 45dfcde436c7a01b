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
  /// A quiet sentence after the title, or under it if there is no room.
  void set_note(const QString& note);
  /// At the right of the title row.
  void add_control(QWidget* control);
  QVBoxLayout* body() const { return body_; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void place_note();

  QString note_;
  QLabel* title_;
  QLabel* note_beside_;
  QLabel* note_under_;
  QHBoxLayout* header_;
  QVBoxLayout* body_;
};

}  // namespace patchscope
