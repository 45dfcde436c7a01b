#include "ui/panels/side_panel.h"

#include <QBoxLayout>

#include "ui/panels/data_panel.h"
#include "ui/panels/prior_panel.h"
#include "ui/widgets/fold.h"

namespace patchscope {

SideColumn::SideColumn(QWidget* content) {
  auto* padded = new QWidget;
  auto* layout = new QVBoxLayout(padded);
  layout->setContentsMargins(12, 8, 10, 8);
  layout->addWidget(content);
  // The column is as wide as the user makes it, whatever its content would like.
  padded->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  padded->setBackgroundRole(QPalette::Base);
  setWidget(padded);
  setWidgetResizable(true);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::NoFocus);
  setMinimumWidth(250);
}

QWidget* make_side_panels(Workspace& workspace) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins({});
  layout->setSpacing(10);
  const std::vector<Page*> panels = {
      new DataPanel(workspace),
      new PriorPanel(workspace),
      new SettingsPanel(workspace, QObject::tr("Learning"), Section::learning),
      new SettingsPanel(workspace, QObject::tr("Model"), Section::model),
  };
  for (Page* panel : panels) {
    auto* fold = new Fold(panel->title(), panel);
    fold->remember(panel->title());
    layout->addWidget(fold);
    QObject::connect(&workspace, &Workspace::changed, fold, [&workspace, fold, panel] {
      const Document* document = workspace.current();
      if (document && document->has_model()) fold->setHidden(!panel->applies(*document));
    });
  }
  layout->addStretch(1);
  return column;
}

}  // namespace patchscope
