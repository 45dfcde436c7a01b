#include "ui/export/view_chooser.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpressionValidator>
#include <QSpinBox>

#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {

ViewChooser::ViewChooser(Scene scene, bool whole_history)
    : scene_(std::move(scene)),
      views_(views_of(scene_)),
      list_(new QListWidget),
      iteration_(new QComboBox),
      groups_(new QLineEdit),
      equal_contrast_(new QCheckBox("E&qual contrast in groups")) {
  const ViewOptions& options = scene_.options;
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setAccessibleName("Views");
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (const View& view : views_) {
    auto* item = new QListWidgetItem(view.title, list_);
    item->setToolTip(
        tooltip(view.title + ". " + view.caption + " On the command line: " + to_qt(view.name)));
  }

  moments_ = {scene_.run.latest};
  for (auto past = scene_.run.history.rbegin(); past != scene_.run.history.rend(); ++past) {
    if ((*past)->iteration < moments_.back()->iteration) moments_.push_back(*past);
  }
  for (const SnapshotPtr& moment : moments_)
    iteration_->addItem(QString::number(moment->iteration));
  iteration_->setCurrentText(QString::number(scene_.moment().iteration));

  QStringList groups;
  for (const int group : options.groups) groups << QString::number(group);
  groups_->setText(groups.join(", "));
  groups_->setObjectName("groups");
  groups_->setPlaceholderText("Such as 0, 5, 12");
  groups_->setValidator(
      new QRegularExpressionValidator(QRegularExpression("([0-9]{1,6}[, ]+)*[0-9]{0,6}"), this));
  const RunPatches& patches = *scene_.run.patches;
  patch_ = optional_number("patch", -1, patches.held_out.rows() + patches.training.rows() - 1,
                           options.patch);
  count_ = optional_number("count", 0, ViewOptions::kMostCount, options.count);
  count_->setToolTip("How many samples, patches or groups to show.");
  columns_ = optional_number("columns", 0, 8, 0);
  columns_->setToolTip("How many views stand side by side.");
  equal_contrast_->setChecked(options.equal_contrast);

  auto* form = new QFormLayout;
  form->addRow("&Iteration", iteration_);
  form->setRowVisible(iteration_, !whole_history);
  form->addRow("&Groups", groups_);
  form->addRow("&Patch", patch_);
  form->addRow("Cou&nt", count_);
  form->addRow("Co&lumns", columns_);
  form->addRow(equal_contrast_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(list_, 1);
  layout->addWidget(hint_label("Ctrl-click to combine views into one lettered figure."));
  layout->addLayout(form);

  connect(list_, &QListWidget::itemSelectionChanged, this, &ViewChooser::changed);
  connect(iteration_, &QComboBox::currentIndexChanged, this, &ViewChooser::changed);
  connect(groups_, &QLineEdit::textChanged, this, &ViewChooser::changed);
  connect(equal_contrast_, &QCheckBox::toggled, this, &ViewChooser::changed);
}

QSpinBox* ViewChooser::optional_number(const QString& name, int unset, int most, int value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setRange(unset, most);
  box->setValue(value);
  box->setSpecialValueText("Automatic");
  box->setKeyboardTracking(false);
  connect(box, &QSpinBox::valueChanged, this, &ViewChooser::changed);
  return box;
}

void ViewChooser::choose(const std::vector<std::string>& names) {
  list_->clearSelection();
  for (const std::string& name : names) {
    const auto view = std::ranges::find(views_, name, &View::name);
    if (view == views_.end()) continue;
    list_->setCurrentRow(static_cast<int>(view - views_.begin()), QItemSelectionModel::Select);
  }
}

std::vector<std::string> ViewChooser::names() const {
  std::vector<std::string> names;
  for (const QListWidgetItem* item : list_->selectedItems())
    names.push_back(views_[list_->row(item)].name);
  return names;
}

int ViewChooser::columns() const { return columns_->value(); }

Scene ViewChooser::scene() const {
  Scene scene = scene_;
  scene.snapshot = moments_[iteration_->currentIndex()];
  scene.options.groups.clear();
  for (const QString& number : groups_->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
    scene.options.groups.push_back(number.toInt());
  }
  scene.options.patch = patch_->value();
  scene.options.count = count_->value();
  scene.options.equal_contrast = equal_contrast_->isChecked();
  return scene;
}

}  // namespace patchscope
