#include "ui/window/tool_bar.h"

#include <QAbstractItemView>
#include <QToolButton>

#include "core/config/schema.h"
#include "core/models/family.h"
#include "ui/text.h"
#include "ui/widgets/theme.h"

namespace patchscope {

ToolBar::ToolBar(Workspace& workspace, Opener& opener, const Commands& commands,
                 const RunView& view, QMenu* exports)
    : workspace_(workspace), kinds_(new QComboBox), runs_(new QComboBox) {
  setMovable(false);
  setIconSize({16, 16});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toggleViewAction()->setVisible(false);

  auto* open = new QMenu(tr("Open"), this);
  open->addActions({commands.open_folder, commands.open_images, commands.open_run,
                    commands.open_study, commands.recent->menuAction(), commands.reopen});
  add_menu(open, themed_icon("open"), tr("Open data to train on, or a saved run"));
  add_button(commands.save);
  addSeparator();
  QToolButton* train = add_button(commands.train);
  train->setProperty("role", "primary");
  train->setFixedWidth(80);
  add_button(commands.step);
  add_button(commands.reset);
  addSeparator();

  for (const Family& family : families()) kinds_->addItem(to_qt(family.title), to_qt(family.kind));
  kinds_->setObjectName("model.kind");
  add_choice(tr("Model"), kinds_,
             tr("Starts a run of this kind on the same data. The present run stays open."));
  add_menu(commands.presets, {},
           tr("Starts a run with these settings on the same data. The present run stays open."));

  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  addWidget(gap);
  runs_->setObjectName("runs");
  add_choice(tr("Run"), runs_, tr("The open runs. A dot marks unsaved work."));
  addSeparator();
  add_menu(exports, themed_icon("export"), tr("Export figures, samples or weights"));
  for (QAction* toggle : {view.side_panel_toggle(), view.inspector_toggle()}) {
    add_button(toggle)->setToolButtonStyle(Qt::ToolButtonIconOnly);
  }

  connect(kinds_, &QComboBox::activated, this, [this, &opener] {
    const Settings& settings = workspace_.current()->settings();
    const std::string kind = kinds_->currentData().toString().toStdString();
    if (kind == settings.text("model.kind")) return;
    opener.start_beside(with_value(settings, "model.kind", kind), kinds_->currentText());
  });
  connect(runs_, &QComboBox::activated, this,
          [this](int index) { workspace_.set_current(workspace_.documents()[index]); });
  connect(&workspace, &Workspace::changed, this, &ToolBar::refresh);
  connect(&workspace, &Workspace::documents_changed, this, &ToolBar::refresh);
}

QToolButton* ToolBar::add_button(QAction* action) {
  addAction(action);
  auto* button = static_cast<QToolButton*>(widgetForAction(action));
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

void ToolBar::add_menu(QMenu* menu, const QIcon& icon, const QString& help) {
  // The menu's own action would carry the icon into the menu bar.
  auto* button = new QToolButton;
  button->setText(menu->menuAction()->iconText());
  button->setIcon(icon);
  button->setToolTip(tooltip(help));
  button->setToolButtonStyle(toolButtonStyle());
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  QAction* holder = addWidget(button);
  holder->setEnabled(menu->menuAction()->isEnabled());
  connect(menu->menuAction(), &QAction::enabledChanged, holder, &QAction::setEnabled);
}

void ToolBar::add_choice(const QString& label, QComboBox* choice, const QString& help) {
  QLabel* caption = hint_label(label);
  caption->setContentsMargins(2, 0, 2, 0);
  choice->setAccessibleName(label);
  choice->setToolTip(tooltip(help));
  choice->setFixedWidth(240);
  // The list may be wider than its button.
  choice->view()->setMinimumWidth(260);
  addWidget(caption);
  addWidget(choice);
}

void ToolBar::refresh() {
  const std::vector<Document*>& documents = workspace_.documents();
  while (runs_->count() > std::ssize(documents)) runs_->removeItem(runs_->count() - 1);
  for (int index = 0; index < std::ssize(documents); ++index) {
    const Document* document = documents[index];
    const QString label = document->name() + (document->modified() ? "  •" : "");
    if (index == runs_->count()) runs_->addItem(label);
    if (runs_->itemText(index) != label) runs_->setItemText(index, label);
    if (document != workspace_.current()) continue;
    runs_->setCurrentIndex(index);
    kinds_->setCurrentIndex(kinds_->findData(to_qt(document->settings().text("model.kind"))));
    kinds_->setEnabled(document->trainable());
  }
}

}  // namespace patchscope
