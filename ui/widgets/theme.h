#pragma once

#include <QIcon>
#include <QPalette>

namespace patchscope {

enum class Theme { light, dark };

/// Sets the whole application's style, font, palette and icon.
void apply_theme(Theme theme);

/// The user's last choice, or else the one that suits the desktop's own palette.
Theme preferred_theme();
void set_preferred_theme(Theme theme);

/// One of resources/icons, in whatever colour the theme gives to `role` when it is painted.
QIcon themed_icon(const QString& name, QPalette::ColorRole role = QPalette::WindowText);

}  // namespace patchscope
