#pragma once

#include <QTreeWidget>
#include <map>

#include "ui/pages/compare/standings.h"
#include "ui/state/workspace.h"

namespace patchscope {

/// Every open run, with its colour, a tick to include it, and its line of the likelihood table.
/// A click makes a run current, and a double click on its name renames it.
class RunTable : public QTreeWidget {
  Q_OBJECT

 public:
  explicit RunTable(Workspace& workspace);

  /// The ticked runs that have a model, in the workspace's order.
  std::vector<Document*> included() const;
  /// A run keeps its colour for as long as it is open.
  int colour(const Document* document) const;
  /// `rows` are those of included().
  void show_standings(const std::vector<Standings::Row>& rows);

  QSize sizeHint() const override;

 signals:
  void included_changed();

 private:
  void follow_workspace();
  void edited(QTreeWidgetItem* item);
  Document* document_of(const QTreeWidgetItem* item) const;

  struct Entry {
    QTreeWidgetItem* item;
    int colour;
  };

  Workspace& workspace_;
  std::map<const Document*, Entry> entries_;
};

}  // namespace patchscope
