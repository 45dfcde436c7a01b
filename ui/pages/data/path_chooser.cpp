#include "ui/pages/data/path_chooser.h"

#include <QGridLayout>
#include <QMenu>
#include <QPushButton>

#include "ui/text.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

QString paths_in_words(const PathList& paths, const QString& none) {
  if (paths.empty()) return none;
  const std::filesystem::path first =
      paths.front().has_filename() ? paths.front() : paths.front().parent_path();
  const QString name = to_qt(first.filename().string());
  return paths.size() == 1
             ? name
             : QObject::tr("%1 and %2 more").arg(name, QString::number(paths.size() - 1));
}

}  // namespace

PathChooser::PathChooser(QString no_data)
    : no_data_(std::move(no_data)), train_(new ElidedLabel), test_(new ElidedLabel) {
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(make_button(&DataPaths::train, {}), 0, 0);
  layout->addWidget(train_, 0, 1);
  layout->addWidget(make_button(&DataPaths::test, tr("Hold Some Out")), 1, 0);
  layout->addWidget(test_, 1, 1);
  layout->setColumnStretch(1, 1);
  show_paths();
}

QPushButton* PathChooser::make_button(Side side, const QString& none) {
  const bool training = side == &DataPaths::train;
  auto* button = new QPushButton(training ? tr("Data") : tr("Test"));
  button->setToolTip(tooltip(training ? tr("Choose the images to learn from.")
                                      : tr("Choose the images to test on.")));
  auto* menu = new QMenu(button);
  const auto choose = [this, side](const PathList& paths) {
    paths_.*side = paths;
    show_paths();
    emit chosen();
  };
  const auto ask = [this, choose](PathList (*dialog)(QWidget&)) {
    if (const PathList paths = dialog(*this); !paths.empty()) choose(paths);
  };
  menu->addAction(tr("Folder…"), this, [ask] { ask(ask_for_data_folder); });
  menu->addAction(tr("Files…"), this, [ask] { ask(ask_for_data_files); });
  if (!none.isEmpty()) menu->addAction(none, this, [choose] { choose({}); });
  button->setMenu(menu);
  return button;
}

void PathChooser::set_paths(const DataPaths& paths) {
  if (paths == paths_) return;
  paths_ = paths;
  show_paths();
}

void PathChooser::show_paths() {
  train_->set_text(paths_in_words(paths_.train, no_data_));
  test_->set_text(paths_in_words(paths_.test, tr("Held out from the data")));
}

}  // namespace patchscope

#include "moc_path_chooser.cpp"
