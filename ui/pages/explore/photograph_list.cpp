#include "ui/pages/explore/photograph_list.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QPushButton>

#include "ui/text.h"
#include "ui/widgets/job_bar.h"
#include "ui/widgets/labels.h"

namespace patchscope {

PhotographList::PhotographList() {
  names_->setAccessibleName(tr("Which photograph"));
  names_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* open = new QPushButton(tr("Open…"));
  open->setToolTip(tooltip(tr("Use a photograph of your own.")));
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(names_, 0, 0);
  layout->addWidget(open, 0, 1);
  layout->addWidget(new JobBar(&loading_, tr("Reading")), 1, 0, 1, 2);
  layout->setColumnStretch(0, 1);

  connect(names_, &QComboBox::activated, this, &PhotographList::load);
  connect(open, &QPushButton::clicked, this, [this] {
    const QString file = QFileDialog::getOpenFileName(this, tr("Open a photograph"));
    if (file.isEmpty() || !run_) return;
    add(file.toStdString());
    load(names_->count() - 1);
  });
}

void PhotographList::list_for(const Run& run) {
  clear();
  run_ = run;
  loading_.start([run](const Progress& /*progress*/) { return list_photographs(run); },
                 [this](const std::vector<std::filesystem::path>& files) {
                   for (const auto& file : files) add(file);
                   if (!files.empty()) load(0);
                 });
}

void PhotographList::clear() {
  loading_.cancel();
  run_.reset();
  files_.clear();
  names_->clear();
}

void PhotographList::add(const std::filesystem::path& file) {
  files_.push_back(file);
  names_->addItem(to_qt(file.filename().string()));
}

void PhotographList::load(int index) {
  if (!run_) return;
  names_->setCurrentIndex(index);
  loading_.start([run = *run_, file = files_.at(index)](
                     const Progress& /*progress*/) { return load_photograph(run, file); },
                 [this](const Photograph& photograph) { emit loaded(photograph); });
}

}  // namespace patchscope

#include "moc_photograph_list.cpp"
