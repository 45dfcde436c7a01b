#pragma once

#include <QStringList>
#include <filesystem>
#include <functional>

class QWidget;

namespace patchscope {

using PathChosen = std::function<void(const std::filesystem::path&)>;

// These open a dialog in the folder of the last export and return at once.

/// `filters` are such as "PDF (*.pdf)". A name with no extension gets the chosen filter's.
void choose_file(QWidget& parent, const QString& name, const QStringList& filters,
                 const PathChosen& chosen);

/// For a folder that need not exist yet.
void choose_folder(QWidget& parent, const QString& name, const PathChosen& chosen);

}  // namespace patchscope
