#include "ui/widgets/fold.h"

#include <QBoxLayout>
#include <QSettings>

namespace patchscope {

Fold::Fold(const QString& title, QWidget* content, Rank rank) : heading_(new QToolButton) {
  heading_->setProperty("role", rank == Rank::major ? "heading" : "subheading");
  heading_->setAccessibleName(title);
  heading_->setCheckable(true);
  heading_->setChecked(rank == Rank::major);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addWidget(heading_);
  layout->addWidget(content);

  const auto show_content = [this, title, content](bool open) {
    heading_->setText((open ? "▾ " : "▸ ") + title);
    content->setHidden(!open);
  };
  show_content(heading_->isChecked());
  connect(heading_, &QToolButton::toggled, this, show_content);
}

void Fold::remember(const QString& key) {
  const QString stored = "folds/" + key;
  heading_->setChecked(QSettings().value(stored, heading_->isChecked()).toBool());
  connect(heading_, &QToolButton::toggled, this,
          [stored](bool open) { QSettings().setValue(stored, open); });
}

}  // namespace patchscope
