#pragma once

#include <QAbstractTableModel>

#include "core/data/report.h"

namespace patchscope {

/// A row for each file, with those that were skipped first.
class FileTable : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void set_files(std::vector<FileReport> files);

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::vector<FileReport> files_;
};

}  // namespace patchscope
