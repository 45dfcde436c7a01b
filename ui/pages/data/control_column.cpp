#include "ui/pages/data/control_column.h"

#include <QBoxLayout>
#include <QScrollArea>

namespace patchscope {

QWidget* control_column(const std::vector<QWidget*>& controls,
                        const std::vector<QWidget*>& footer) {
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(0, 0, 4, 0);
  for (QWidget* control : controls) column->addWidget(control);
  column->addStretch();

  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  content->setAutoFillBackground(false);
  scroll->viewport()->setAutoFillBackground(false);

  auto* card = new QFrame;
  card->setProperty("role", "card");
  auto* body = new QVBoxLayout(card);
  body->setContentsMargins(10, 10, 6, 10);
  body->addWidget(scroll, 1);
  for (QWidget* widget : footer) body->addWidget(widget);
  card->setFixedWidth(kControlColumnWidth);
  return card;
}

}  // namespace patchscope
