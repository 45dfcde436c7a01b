#pragma once

#include <QBoxLayout>
#include <QTabWidget>

#include "ui/pages/figure_view.h"
#include "ui/pages/page.h"

// The layouts that the exploring pages share.

namespace patchscope {

/// Adds a control to a row, after a label.
void add_labelled(QBoxLayout* row, const QString& label, QWidget* control);
/// Adds a view at its natural height to a column, under a heading.
void add_section(QBoxLayout* column, const QString& heading, FigureView* view);
/// A column that scrolls when it is short of room. `column` receives its layout.
QWidget* scrolling_column(QBoxLayout*& column);
/// Two widgets side by side, with a handle between them. They start at these relative widths.
QWidget* side_by_side(QWidget* left, QWidget* right, int left_share, int right_share);
/// A card with a tab for each page, under the page's title.
QWidget* tabbed_card(QTabWidget* tabs, const std::vector<Page*>& pages);

}  // namespace patchscope
