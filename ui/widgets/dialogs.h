#pragma once

#include <QStringList>
#include <filesystem>
#include <vector>

class QWidget;

// The window's file dialogs. They share one remembered folder, and return nothing if cancelled.

namespace patchscope {

using PathList = std::vector<std::filesystem::path>;

PathList ask_for_runs(QWidget& parent);
PathList ask_for_data_files(QWidget& parent);
PathList ask_for_data_folder(QWidget& parent);
PathList ask_for_folder(QWidget& parent, const QString& title);
PathList ask_for_settings_file(QWidget& parent);

/// Adds `suffix` if the user leaves it out, and asks before it names a file that exists.
std::filesystem::path ask_where_to_save(QWidget& parent, const QString& title, const QString& name,
                                        const QString& suffix);

/// Run files, the latest first.
QStringList recent_runs();
void remember_run(const std::filesystem::path& file);

}  // namespace patchscope
