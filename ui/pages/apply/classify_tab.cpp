#include "ui/pages/apply/classify_tab.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QPointer>

#include "core/analysis/features/features.h"
#include "core/base/quantities.h"
#include "core/export/feature_files.h"
#include "core/models/capabilities.h"
#include "core/run/applied.h"
#include "core/storage/data_files.h"
#include "ui/figures/views/classification_views.h"
#include "ui/pages/apply/classify_forms.h"
#include "ui/pages/data/control_column.h"
#include "ui/text.h"
#include "ui/widgets/card.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {
namespace {

Fold* fold_of(const QString& title, std::initializer_list<QWidget*> widgets) {
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins({});
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return new Fold(title, content);
}

FeatureMap chosen_map(const Run& run, const Settings& values) {
  return feature_map(run, chosen_features(values), values.integer("features.layer"));
}

}  // namespace

ClassifyTab::ClassifyTab(Workspace& workspace)
    : Page(workspace, tr("Classify")),
      paths_(new PathChooser(tr("None chosen"))),
      features_(new OwnForm(feature_controls())),
      stack_(new OwnForm(stack_controls())),
      classifier_(new OwnForm(classifier_controls())),
      train_stack_(new QPushButton(tr("Train Stack"))),
      stack_state_(hint_label()),
      notice_(new Notice),
      headline_(heading_label({}, 1.25)),
      details_(hint_label()),
      confusion_kind_(new Segments(tr("Form of the confusion matrix"))),
      confusion_(new FigureView),
      mistakes_(new FigureView),
      runs_(new FigureView) {
  for (Job* job : {&writing_, &stacking_, &classifying_}) job->set_threads(0);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 8, 0, 0);
  layout->setSpacing(8);
  layout->addWidget(make_controls());
  layout->addLayout(make_results(), 1);
}

bool ClassifyTab::applies(const Document& document) const {
  return document.run().model().offers<Encoder>();
}

QWidget* ClassifyTab::make_controls() {
  auto* write = new QPushButton(tr("Write Features…"));
  auto* classify = new QPushButton(tr("Classify"));
  classify->setProperty("role", "primary");
  write->setToolTip(tooltip(
      tr("Save a row of features for each image as a NumPy array, with the labels beside it.")));
  train_stack_->setToolTip(tooltip(
      tr("Train binary RBMs on the features, layer by layer. They are saved with the run.")));
  classify->setToolTip(tooltip(
      tr("Choose the classifier's settings on a part of the labelled images, then test it.")));
  connect(write, &QPushButton::clicked, this, &ClassifyTab::start_writing);
  connect(train_stack_, &QPushButton::clicked, this, &ClassifyTab::start_stacking);
  connect(classify, &QPushButton::clicked, this, &ClassifyTab::start_classifying);
  return control_column({paths_, classifier_, fold_of(tr("Features"), {features_, write}),
                         fold_of(tr("Stack of RBMs"), {stack_, train_stack_, stack_state_})},
                        {classify});
}

QBoxLayout* ClassifyTab::make_results() {
  paths_->setObjectName("labelled-paths");
  headline_->setObjectName("accuracy");
  for (const auto& [view, name] : {std::pair{confusion_, "confusion"},
                                   {mistakes_, "mistakes"},
                                   {runs_, "accuracy-and-likelihood"}}) {
    view->setObjectName(name);
    view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    view->set_export_name(name);
    view->set_placeholder(tr("Nothing is classified yet."));
  }
  runs_->set_placeholder(
      tr("Each run of the same data that you classify in the same way appears here."));
  confusion_kind_->set_labels({tr("Map"), tr("Counts")});
  connect(confusion_kind_, &QTabBar::currentChanged, this, &ClassifyTab::show_result);
  auto* confusion = new Card(tr("Confusion"), confusion_);
  confusion->add_control(confusion_kind_);
  auto* mistakes = new Card(tr("Mistakes"), mistakes_);
  mistakes->set_note(tr("true → predicted"));

  auto* row = new QHBoxLayout;
  for (Card* card : {confusion, mistakes}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    row->addWidget(card, 1);
  }
  auto* column = new QVBoxLayout;
  column->addWidget(notice_);
  column->addWidget(new JobBar(&writing_, tr("Writing features")));
  column->addWidget(new JobBar(&stacking_, tr("Training the stack")));
  column->addWidget(new JobBar(&classifying_, tr("Classifying")));
  column->addWidget(headline_);
  column->addWidget(details_);
  column->addLayout(row, 3);
  auto* runs = new Card(tr("Accuracy against likelihood"), runs_);
  runs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  column->addWidget(runs, 2);
  return column;
}

void ClassifyTab::restart() {
  // Work under way goes on: it has its own copy of the run, and stores its result in that run.
  result_ = nullptr;
  notice_->clear();
  for (const auto& [key, value] : run().settings().values) {
    if (is_feature_key(key)) features_->set(key, value);
  }
  features_->set("features.layer", 0);
  const bool labelled = !document().dataset() || !document().dataset()->classes.empty();
  if (labelled && !run().data.train.empty()) paths_->set_paths(run().data);
  show_result();
}

void ClassifyTab::refresh() {
  const std::vector<int> sizes = stack_sizes(run());
  train_stack_->setEnabled(!document().training());
  stack_state_->setText(
      document().training() ? tr("Pause the run first: a stack belongs to one state of the model.")
      : sizes.empty()       ? tr("This model has no stack.")
                            : tr("This model's stack has %1 units.")
                            .arg(to_qt(fmt::format("{}", fmt::join(sizes, ", ")))));
  std::vector<const Run*> runs;
  for (const Document* open : workspace().documents()) {
    if (open->has_model()) runs.push_back(&open->run());
  }
  runs_->set_figure(accuracy_figure(run(), runs, result_ ? result_->pixel_accuracy : std::nullopt));
}

bool ClassifyTab::has_images() {
  notice_->clear();
  if (!paths_->paths().train.empty()) return true;
  notice_->warn(
      tr("Choose images with the Data button: a folder with a subfolder for each class, or the "
         "files of MNIST or CIFAR-10."));
  return false;
}

void ClassifyTab::show_notes(const QString& first, const std::vector<std::string>& notes) {
  constexpr std::size_t kMostNotes = 3;
  QStringList lines(first);
  for (const std::string& note : std::span(notes).first(std::min(notes.size(), kMostNotes)))
    lines << to_qt(note);
  if (notes.size() > kMostNotes) lines << tr("And %1 more.").arg(notes.size() - kMostNotes);
  lines.removeAll({});
  if (!lines.empty()) notice_->inform(lines.join('\n'));
}

void ClassifyTab::start_writing() {
  if (!has_images()) return;
  const Run shown = document().shown_run();
  const std::filesystem::path out =
      ask_where_to_save(*this, tr("Write features"), "features", "npy");
  if (out.empty()) return;
  writing_.start(
      [shown, out, values = features_->values(),
       paths = paths_->paths().train](const Progress& progress) {
        const auto protection = protect_inputs(paths, progress);
        return write_features(chosen_map(shown, values), paths, out, progress);
      },
      [this](const WrittenFeatures& written) {
        show_notes(tr("Wrote %1 rows of %2 features.").arg(written.rows).arg(written.columns),
                   written.notes);
      });
}

void ClassifyTab::start_stacking() {
  if (!has_images()) return;
  const FeatureOptions options = chosen_features(features_->values());
  stacking_.start(
      [run = run(), options, values = stack_->values(),
       paths = paths_->paths().train](const Progress& progress) {
        const TrainedStack trained =
            train_stack_on(feature_map(run, options), paths, 0, chosen_stack(values), progress);
        return std::pair(stack_extra(run, trained.stack, options), trained.notes);
      },
      [this, owner = QPointer(&document()),
       generation = document().generation()](const auto& trained) {
        if (!owner || owner->generation() != generation) return;
        owner->store(kStackExtra, trained.first);
        if (workspace().current() != owner) return;
        features_->set("features.layer", std::ssize(stack_sizes(run())));
        show_notes(tr("The stack is trained, and its top layer now gives the features."),
                   trained.second);
      });
}

void ClassifyTab::start_classifying() {
  if (!has_images()) return;
  ClassificationTask task = chosen_task(classifier_->values());
  task.train = paths_->paths().train;
  task.test = paths_->paths().test;
  classifying_.start(
      [shown = document().shown_run(), task,
       values = features_->values()](const Progress& progress) {
        const auto result = std::make_shared<const Classification>(
            classify(chosen_map(shown, values), task, progress.part(0, 0.9)));
        return std::pair(result, classification_extra(shown, task, *result, progress.part(0.9, 1)));
      },
      [this, owner = QPointer(&document()),
       generation = document().generation()](const auto& outcome) {
        if (!owner || owner->generation() != generation) return;
        owner->store(kClassificationExtra, outcome.second);
        if (workspace().current() != owner) return;
        result_ = outcome.first;
        show_notes({}, result_->notes);
        show_result();
        request_refresh();
      });
}

void ClassifyTab::show_result() {
  headline_->setVisible(result_ != nullptr);
  details_->setVisible(result_ != nullptr);
  if (!result_) {
    confusion_->set_figure(nullptr);
    return mistakes_->set_figure(nullptr);
  }
  const Classification& result = *result_;
  std::string headline =
      fmt::format("{:.1f}% ± {:.1f} right", 100 * result.accuracy, 100 * result.standard_error());
  if (result.pixel_accuracy)
    headline += fmt::format("; raw pixels give {:.1f}%", 100 * *result.pixel_accuracy);
  headline_->setText(to_qt(headline));
  const std::string gamma =
      result.chosen.gamma > 0 ? fmt::format(" and γ = {:.3g}", result.chosen.gamma) : "";
  details_->setText(to_qt(fmt::format(
      "{} features, {} labelled examples and {} test images. Validation chose C = {:.3g}{}.",
      count_text(result.features), count_text(result.labels), count_text(result.tested),
      result.chosen.c, gamma)));
  confusion_->set_figure(confusion_kind_->currentIndex() == 0 ? confusion_figure(result)
                                                              : confusion_table(result));
  mistakes_->set_figure(mistakes_figure(result));
}

}  // namespace patchscope
