#include "ui/pages/explore/arrangement.h"

#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>

#include "ui/widgets/labels.h"

namespace patchscope {

void add_labelled(QBoxLayout* row, const QString& label, QWidget* control) {
  QLabel* text = hint_label(label);
  text->setWordWrap(false);
  text->setBuddy(control);
  row->addWidget(text);
  row->addWidget(control);
  row->addSpacing(6);
}

void add_section(QBoxLayout* column, const QString& heading, FigureView* view) {
  view->set_natural_height(true);
  if (!heading.isEmpty()) column->addWidget(hint_label(heading));
  column->addWidget(view);
}

QWidget* scrolling_column(QBoxLayout*& column) {
  auto* content = new QWidget;
  column = new QVBoxLayout(content);
  column->setContentsMargins({});
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setWidget(content);
  content->setAutoFillBackground(false);
  area->viewport()->setAutoFillBackground(false);
  return area;
}

QWidget* side_by_side(QWidget* left, QWidget* right, int left_share, int right_share) {
  auto* splitter = new QSplitter;
  splitter->setChildrenCollapsible(false);
  splitter->setProperty("role", "gap");
  splitter->setHandleWidth(8);
  splitter->addWidget(left);
  splitter->addWidget(right);
  splitter->setSizes({1000 * left_share, 1000 * right_share});
  return splitter;
}

QWidget* tabbed_card(QTabWidget* tabs, const std::vector<Page*>& pages) {
  tabs->tabBar()->setDrawBase(false);
  for (Page* page : pages) tabs->addTab(page, page->title());
  auto* card = new QFrame;
  card->setProperty("role", "card");
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(10, 2, 10, 8);
  layout->addWidget(tabs);
  return card;
}

}  // namespace patchscope
