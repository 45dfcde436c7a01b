#include "ui/widgets/card.h"

namespace patchscope {

Card::Card(const QString& title, QWidget* content)
    : title_(heading_label(title)),
      note_(new ElidedLabel),
      header_(new QHBoxLayout),
      body_(new QVBoxLayout(this)) {
  setProperty("role", "card");
  setAccessibleName(title);
  header_->setSpacing(8);
  header_->addWidget(title_);
  header_->addWidget(note_, 1);
  title_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  body_->setContentsMargins(10, 8, 10, 8);
  body_->setSpacing(6);
  body_->addLayout(header_);
  // An untitled card has no header, until it is given something for it.
  if (title.isEmpty()) {
    title_->hide();
    note_->hide();
  }
  if (content) body_->addWidget(content, 1);
}

void Card::set_title(const QString& title) {
  title_->setText(title);
  title_->show();
  note_->show();
  setAccessibleName(title);
}

void Card::set_note(const QString& note) {
  note_->set_text(note);
  note_->show();
}

void Card::add_control(QWidget* control) {
  header_->addWidget(control);
  note_->show();
}

}  // namespace patchscope
