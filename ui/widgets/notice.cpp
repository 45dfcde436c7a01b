#include "ui/widgets/notice.h"

#include <QPushButton>
#include <QStyle>

#include "ui/widgets/labels.h"

namespace patchscope {

Notice::Notice(QWidget* parent)
    : QFrame(parent), message_(plain_label()), buttons_(new QHBoxLayout) {
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 6, 8, 6);
  layout->addWidget(message_, 1);
  layout->addLayout(buttons_);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  hide();
}

void Notice::inform(const QString& message) { show_message(message, "information"); }

void Notice::warn(const QString& message) { show_message(message, "warning"); }

void Notice::offer(const QString& label, const std::function<void()>& action) {
  auto* button = new QPushButton(label);
  connect(button, &QPushButton::clicked, this, [this, action] {
    clear();
    if (action) action();
  });
  buttons_->addWidget(button);
}

void Notice::clear() { show_message({}, "information"); }

void Notice::show_message(const QString& message, const char* role) {
  while (QLayoutItem* item = buttons_->takeAt(0)) {
    item->widget()->hide();
    item->widget()->deleteLater();
    delete item;
  }
  message_->setText(message);
  if (property("role") != role) {
    setProperty("role", role);
    style()->polish(this);
  }
  setHidden(message.isEmpty());
}

}  // namespace patchscope
