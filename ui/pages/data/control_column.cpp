#include "ui/pages/data/control_column.h"

#include <QScrollArea>

#include "ui/widgets/card.h"

namespace patchscope {

QWidget* control_column(const std::vector<QWidget*>& controls,
                        const std::vector<QWidget*>& footer) {
  constexpr int kColumnWidth = 272;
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

  auto* card = new Card({}, scroll);
  for (QWidget* widget : footer) card->body()->addWidget(widget);
  card->setFixedWidth(kColumnWidth);
  return card;
}

}  // namespace patchscope
