#pragma once

#include <QWidget>
#include <vector>

namespace patchscope {

inline constexpr int kControlColumnWidth = 272;

/// Controls in a column of fixed width that scrolls, above `footer`, which stays in view.
QWidget* control_column(const std::vector<QWidget*>& controls, const std::vector<QWidget*>& footer);

}  // namespace patchscope
