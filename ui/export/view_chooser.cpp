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
namespace {

QListWidgetItem* entry_for(const View& view) {
  auto* item = new QListWidgetItem(view.source.isEmpty() ? view.title : "As in " + view.source);
  const QString command =
      view.name.empty() ? QString() : " On the command line: " + to_qt(view.name);
  item->setToolTip(tooltip(view.title + ". " + view.caption + command));
  return item;
}

}  // namespace

ViewChooser::ViewChooser(Scene scene, bool whole_history)
    : scene_(std::move(scene)),
      views_(views_of(scene_)),
      list_(new QListWidget),
      options_(new QWidget(this)),
      iteration_(new QComboBox),
      groups_(new QLineEdit),
      equal_contrast_(new QCheckBox("Rescale each &member of a group")) {
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setAccessibleName("Views");
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (const View& view : views_) list_->addItem(entry_for(view));

  for (const SnapshotPtr& past : scene_.run.history) {
    if (past->iteration < scene_.run.latest->iteration) moments_.push_back(past);
  }
  moments_.push_back(scene_.run.latest);
  for (const SnapshotPtr& moment : moments_)
    iteration_->addItem(QString::number(moment->iteration));
  iteration_->setCurrentText(QString::number(scene_.moment().iteration));

  auto* form = new QFormLayout(options_);
  form->setContentsMargins({});
  form->addRow("&Iteration", iteration_);
  form->setRowVisible(iteration_, !whole_history);
  add_options(*form);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(list_, 1);
  layout->addWidget(hint_label("Ctrl-click to combine views into one lettered figure."));

  connect(list_, &QListWidget::itemSelectionChanged, this, &ViewChooser::changed);
  connect(iteration_, &QComboBox::currentIndexChanged, this, &ViewChooser::changed);
}

void ViewChooser::add_options(QFormLayout& form) {
  constexpr int kAnyNumber = 999'999;
  const ViewOptions& options = scene_.options;
  QStringList groups;
  for (const int group : options.groups) groups << QString::number(group);
  groups_->setText(groups.join(", "));
  groups_->setPlaceholderText("Such as 0, 5, 12");
  groups_->setValidator(
      new QRegularExpressionValidator(QRegularExpression("([0-9]{1,6}[, ]+)*[0-9]{0,6}"), this));
  form.addRow("&Groups", groups_);
  connect(groups_, &QLineEdit::textChanged, this, &ViewChooser::changed);

  const RunPatches& patches = *scene_.run.patches;
  const int last_patch = patches.held_out.rows() + patches.training.rows() - 1;
  filter_ = add_number(form, "Fil&ter", 0, kAnyNumber, options.filter);
  patch_ = add_number(form, "&Patch", -1, last_patch, options.patch);
  count_ = add_number(form, "Cou&nt", 0, ViewOptions::kMostCount, options.count);
  count_->setToolTip("How many samples, patches or groups to show.");
  seed_ = add_number(form, "See&d", 0, kAnyNumber, static_cast<int>(options.seed));
  columns_ = add_number(form, "Co&lumns", 0, 8, 0);
  columns_->setToolTip("How many views stand side by side.");
  for (QSpinBox* box : {patch_, count_, columns_}) box->setSpecialValueText("Automatic");

  role_ = add_choice(form, "&View", {"Basis", "Filter"});
  role_->setToolTip("De-whitened, or as the weights given to pixels.");
  if (options.role) role_->setCurrentIndex(1 + static_cast<int>(*options.role));
  contrast_ = add_choice(form, "Contrast", {"Each tile rescaled", "All on one scale"});
  if (options.contrast) contrast_->setCurrentIndex(1 + static_cast<int>(*options.contrast));
  equal_contrast_->setChecked(options.equal_contrast);
  form.addRow(equal_contrast_);
  connect(equal_contrast_, &QCheckBox::toggled, this, &ViewChooser::changed);
}

QSpinBox* ViewChooser::add_number(QFormLayout& form, const QString& label, int least, int most,
                                  int value) {
  auto* box = new QSpinBox;
  box->setRange(least, most);
  box->setValue(value);
  box->setKeyboardTracking(false);
  form.addRow(label, box);
  connect(box, &QSpinBox::valueChanged, this, &ViewChooser::changed);
  return box;
}

QComboBox* ViewChooser::add_choice(QFormLayout& form, const QString& label,
                                   const QStringList& choices) {
  auto* box = new QComboBox;
  box->addItems(QStringList{"Automatic"} + choices);
  form.addRow(label, box);
  connect(box, &QComboBox::currentIndexChanged, this, &ViewChooser::changed);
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

void ViewChooser::start_on(const View& view) {
  if (std::ranges::count(views_, view.name, &View::name) > 0) return choose({view.name});
  views_.insert(views_.begin(), {{}, view.title, view.caption, view.draw});
  list_->insertItem(0, entry_for(views_.front()));
  choose({std::string()});
}

std::vector<View> ViewChooser::chosen() const {
  std::vector<View> views;
  for (const QListWidgetItem* item : list_->selectedItems())
    views.push_back(views_[list_->row(item)]);
  return views;
}

int ViewChooser::columns() const { return columns_->value(); }

Scene ViewChooser::scene() const {
  Scene scene = scene_;
  scene.snapshot = moments_[iteration_->currentIndex()];
  ViewOptions& options = scene.options;
  options = {.patch = patch_->value(),
             .filter = filter_->value(),
             .count = count_->value(),
             .seed = static_cast<std::uint64_t>(seed_->value()),
             .equal_contrast = equal_contrast_->isChecked()};
  for (const QString& number : groups_->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
    options.groups.push_back(number.toInt());
  }
  if (role_->currentIndex() > 0) options.role = static_cast<BankRole>(role_->currentIndex() - 1);
  if (contrast_->currentIndex() > 0)
    options.contrast = static_cast<Contrast>(contrast_->currentIndex() - 1);
  return scene;
}

}  // namespace patchscope
