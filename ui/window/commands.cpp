#include "ui/window/commands.h"

#include <QInputDialog>

#include "core/config/schema.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace patchscope {
namespace {

constexpr int kLongestBudgetSeconds = 30 * 24 * 3600;

void describe(QAction* action, const QIcon& icon, const QString& help) {
  action->setIcon(icon);
  action->setIconVisibleInMenu(false);
  action->setToolTip(tooltip(help + " (" + action->shortcut().toString() + ")"));
}

void offer_edit(QAction& action, const QString& verb, const SettingsEdit* edit) {
  action.setEnabled(edit != nullptr);
  action.setText(edit ? verb + " " + to_qt(edit->description) : verb);
}

}  // namespace

Commands::Commands(QWidget& window, Workspace& workspace, Opener& opener, Saver& saver)
    : window_(window), workspace_(workspace) {
  add_file_actions(opener, saver);
  add_edit_actions();
  add_run_actions(opener);
  connect(&workspace, &Workspace::changed, this, &Commands::refresh);
  connect(&workspace, &Workspace::request_open, open_run, &QAction::trigger);
  connect(&workspace, &Workspace::request_open_study, open_study, &QAction::trigger);
  connect(&workspace, &Workspace::request_run, this,
          [&opener](const std::filesystem::path& file) { opener.open_runs({file}); });
  connect(&workspace, &Workspace::request_close, this, [this, &saver](Document* closing) {
    saver.guard({closing}, [this, closing] { workspace_.close(closing); });
  });
  connect(&workspace, &Workspace::request_reset, this, [&saver](Document* resetting) {
    saver.guard({resetting}, [document = QPointer(resetting), resume = resetting->training()] {
      if (!document) return;
      document->reset();
      if (resume) document->train();
    });
  });
  connect(&workspace, &Workspace::request_resume, this, [&saver](Document* resuming) {
    saver.guard({resuming}, [document = QPointer(resuming), moment = resuming->shown()] {
      if (!document) return;
      document->return_to(moment);
      document->train();
    });
  });
  refresh();
}

QAction* Commands::add(const char* name, const QString& text, const QKeySequence& shortcut,
                       Needs needs, const std::function<void()>& action) {
  auto* added = new QAction(text, &window_);
  added->setObjectName(name);
  added->setShortcut(shortcut);
  connect(added, &QAction::triggered, this, action);
  if (needs != Needs::edit) conditions_.emplace_back(added, needs);
  return added;
}

void Commands::add_file_actions(Opener& opener, Saver& saver) {
  open_folder = add("open_folder", tr("Open &Folder…"), tr("Ctrl+Shift+O"), Needs::nothing,
                    [this, &opener] { opener.open(ask_for_data_folder(window_)); });
  open_images = add("open_images", tr("Open &Images…"), tr("Ctrl+I"), Needs::nothing,
                    [this, &opener] { opener.open(ask_for_data_files(window_)); });
  open_run = add("open_run", tr("&Open Run…"), QKeySequence::Open, Needs::nothing,
                 [this, &opener] { opener.open_runs(ask_for_runs(window_)); });
  open_study = add("open_study", tr("Open St&udy…"), {}, Needs::nothing, [this, &opener] {
    for (const auto& folder : ask_for_folder(window_, tr("Open a study’s folder")))
      opener.open_study(folder);
  });
  reopen = add("reopen", tr("Reopen Last Ru&ns"), tr("Ctrl+Shift+T"), Needs::nothing,
               [&opener] { opener.reopen_last_runs(); });
  demo = add("demo", tr("Start the &Demo"), tr("Ctrl+D"), Needs::nothing,
             [&opener] { opener.start_demo(); });
  save = add("save", tr("&Save"), QKeySequence::Save, Needs::model,
             [this, &saver] { saver.save(document()); });
  describe(save, themed_icon("save"), tr("Save the run, with all that it needs to go on"));
  save_as = add("save_as", tr("Save &As…"), tr("Ctrl+Shift+S"), Needs::model,
                [this, &saver] { saver.save_as(document()); });
  save_all = add("save_all", tr("Sa&ve All"), tr("Ctrl+Alt+S"), Needs::run,
                 [this, &saver] { saver.save_all(workspace_); });
  load_settings = add("load_settings", tr("&Load Settings…"), {}, Needs::nothing, [this, &opener] {
    for (const auto& file : ask_for_settings_file(window_)) opener.load_settings(file);
  });
  save_settings = add("save_settings", tr("Save Se&ttings…"), {}, Needs::run,
                      [this, &saver] { saver.save_settings(document()); });
  close_run = add("close_run", tr("&Close Run"), tr("Ctrl+W"), Needs::run,
                  [this] { emit workspace_.request_close(&document()); });

  recent = new QMenu(tr("Open &Recent"), &window_);
  connect(recent, &QMenu::aboutToShow, this, [this, &opener] {
    recent->clear();
    for (const QString& file : recent_runs()) {
      recent->addAction(QString(file).replace('&', "&&"),
                        [&opener, file] { opener.open_runs({file.toStdString()}); });
    }
    if (recent->isEmpty()) recent->addAction(tr("No runs yet"))->setEnabled(false);
  });
}

void Commands::add_edit_actions() {
  undo = add("undo", {}, QKeySequence::Undo, Needs::edit, [this] {
    if (const SnapshotPtr before = document().undo()) emit workspace_.undone(&document(), before);
  });
  redo = add("redo", {}, {}, Needs::edit, [this] { document().redo(); });
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  deselect = add("deselect", tr("&Select Nothing"), Qt::Key_Escape, Needs::model,
                 [this] { workspace_.select({}); });
  rename = add("rename", tr("Re&name Run…"), Qt::Key_F2, Needs::run, [this] {
    const QString name = QInputDialog::getText(&window_, tr("Rename the run"), tr("Name:"),
                                               QLineEdit::Normal, document().name());
    if (!name.trimmed().isEmpty()) document().rename(name.trimmed());
  });
}

void Commands::add_run_actions(Opener& opener) {
  train = add("train", {}, Qt::Key_F5, Needs::data,
              [this] { document().training() ? document().pause() : document().train(); });
  describe(train, {}, tr("Train until paused, or pause"));
  train_for = add("train_for", tr("Train &For…"), tr("Shift+F5"), Needs::data, [this] {
    bool accepted = false;
    const int seconds = QInputDialog::getInt(&window_, tr("Train for a set time"),
                                             tr("Seconds, over which the rates cool to zero:"), 60,
                                             1, kLongestBudgetSeconds, 10, &accepted);
    if (accepted) document().train({.seconds = static_cast<double>(seconds)});
  });
  step = add("step", tr("&Step"), Qt::Key_F6, Needs::data, [this] { document().step(); });
  describe(step, themed_icon("step"), tr("Pause, and take one step of learning"));
  reset = add("reset", tr("&Reset"), tr("Ctrl+R"), Needs::data,
              [this] { emit workspace_.request_reset(&document()); });
  describe(reset, themed_icon("reset"),
           tr("Start again from a new model, with the present settings"));
  fork = add("fork", tr("For&k"), tr("Ctrl+K"), Needs::data, [this] { document().fork(); });
  resume = add("resume", tr("Resume from &Here"), {}, Needs::past,
               [this] { emit workspace_.request_resume(&document()); });

  presets = new QMenu(tr("&Preset"), &window_);
  presets->setToolTipsVisible(true);
  conditions_.emplace_back(presets->menuAction(), Needs::data);
  for (const Preset& preset : patchscope::presets()) {
    // What follows a tab stands in the menu's second column.
    const QString label = to_qt(preset.title + "\t" + preset.description).replace('&', "&&");
    QAction* choice = presets->addAction(label, [&opener, &preset] {
      opener.start_beside(preset_settings(preset.name), to_qt(preset.title));
    });
    choice->setToolTip(tr("On the command line: --preset %1").arg(to_qt(preset.name)));
  }
}

void Commands::refresh() {
  const Document* current = workspace_.current();
  for (const auto& [action, needs] : conditions_) {
    action->setEnabled(needs == Needs::nothing ||
                       (current && (needs != Needs::model || current->has_model()) &&
                        (needs < Needs::data || current->trainable()) &&
                        (needs != Needs::past || current->rewound())));
  }
  offer_edit(*undo, tr("&Undo"), current ? current->undo_history().to_undo() : nullptr);
  offer_edit(*redo, tr("&Redo"), current ? current->undo_history().to_redo() : nullptr);

  const bool training = current && current->training();
  const QString text = training ? tr("P&ause") : tr("&Train");
  if (train->text() == text) return;
  train->setText(text);
  train->setIcon(themed_icon(training ? "pause" : "play", QPalette::HighlightedText));
}

}  // namespace patchscope
