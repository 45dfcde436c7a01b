#include "ui/widgets/card.h"

#include <QEvent>

namespace patchscope {

Card::Card(const QString& title, QWidget* content)
    : title_(heading_label(title)),
      note_beside_(hint_label()),
      note_under_(hint_label()),
      header_(new QHBoxLayout),
      body_(new QVBoxLayout(this)) {
  setProperty("role", "card");
  setAccessibleName(title);
  header_->setSpacing(8);
  header_->addWidget(title_);
  header_->addWidget(note_beside_, 1);
  note_beside_->setWordWrap(false);
  note_beside_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  note_beside_->installEventFilter(this);
  title_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  body_->setContentsMargins(10, 8, 10, 8);
  body_->setSpacing(6);
  body_->addLayout(header_);
  body_->addWidget(note_under_);
  note_under_->hide();
  // An untitled card has no header, until it is given something for it.
  if (title.isEmpty()) {
    title_->hide();
    note_beside_->hide();
  }
  if (content) body_->addWidget(content, 1);
}

void Card::set_title(const QString& title) {
  title_->setText(title);
  title_->show();
  note_beside_->show();
  setAccessibleName(title);
}

void Card::set_note(const QString& note) {
  note_ = note;
  place_note();
  note_beside_->show();
}

void Card::add_control(QWidget* control) {
  header_->addWidget(control);
  note_beside_->show();
}

bool Card::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) place_note();
  return false;
}

void Card::place_note() {
  const bool fits = note_beside_->fontMetrics().horizontalAdvance(note_) <= note_beside_->width();
  note_beside_->setText(fits ? note_ : QString());
  note_under_->setText(fits ? QString() : note_);
  note_under_->setHidden(fits);
}

}  // namespace patchscope
