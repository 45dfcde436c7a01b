#include "ui/pages/data/file_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/data/survey.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

enum FileColumn { kFileName, kFormat, kContents, kRange, kRemarks, kFileColumns };

std::string file_cell(const FileReport& file, int column) {
  if (column == kFileName) return file.path.filename().string();
  if (!file.used()) return column == kFormat ? "Skipped" : column == kRemarks ? file.problem : "";
  if (column == kFormat) return file.format;
  if (column == kContents) return contents_text(file) + (file.test ? ", test" : "");
  if (column == kRange) return fmt::format("{:g} to {:g}", file.pixels.low, file.pixels.high);
  return file.remark.empty() ? odd_pixels_text(file.pixels) : file.remark;
}

}  // namespace

void FileTable::set_files(std::vector<FileReport> files) {
  beginResetModel();
  files_ = std::move(files);
  std::ranges::stable_sort(files_, {}, &FileReport::used);
  endResetModel();
}

int FileTable::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : files_.size();
}

int FileTable::columnCount(const QModelIndex& /*parent*/) const { return kFileColumns; }

QVariant FileTable::data(const QModelIndex& index, int role) const {
  const FileReport& file = files_[index.row()];
  if (role == Qt::DisplayRole) return to_qt(file_cell(file, index.column()));
  if (role == Qt::ToolTipRole)
    return tooltip(to_qt(file.path.string() + "\n" + file_cell(file, kRemarks)));
  return {};
}

QVariant FileTable::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  if (role != Qt::DisplayRole) return {};
  return QStringList{tr("File"), tr("Format"), tr("Contents"), tr("Values"), tr("Remarks")}.value(
      section);
}

}  // namespace patchscope
