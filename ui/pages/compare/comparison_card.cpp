#include "ui/pages/compare/comparison_card.h"

#include <fmt/format.h>

#include <array>
#include <set>

#include "core/experiment/pooling/scores.h"
#include "core/storage/run_file.h"
#include "core/training/likelihood_curve.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/matching_views.h"
#include "ui/figures/views/model_views.h"
#include "ui/pages/compare/choices.h"
#include "ui/text.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {
namespace {

constexpr int kPatchSide = 150;
constexpr int kSuppliedCurvePoints = 10;

struct PictureWords {
  const char* title;
  const char* caption;
};

// In the order of ComparisonCard::Picture.
constexpr std::array<PictureWords, 10> kPictureWords{{
    {"Scores", "A dot for each seed, with the mean and the deviation."},
    {"Curves", "Quick estimates of the held-out log-likelihood, with a line for each seed."},
    {"Patches", "Where one run does better than the reference. Click a point to see its patch."},
    {"Filters",
     "Each filter stands in the place of its counterpart in the first run. Each tile is rescaled."},
    {"Groups",
     "Groups of the first run, from the best matched to the worst, and their counterparts."},
    {"Gabors", "The filters’ Gabor fits, with a line for each seed."},
    {"Samples", "Patches drawn from each model."},
    {"Agreement", "Conditions differ only if they agree less with each other than their seeds do."},
    {"Cross", "Each model on each set’s held-out patches, in nats. Compare within a column."},
    {"Settings", "The settings in which the runs differ."},
}};

Choices score_choices(const Lineup& lineup) {
  Choices choices;
  for (const Condition& condition : lineup.conditions) {
    for (const Pooled& score : pooled_scores(condition)) {
      const Choice choice{to_qt(score.title), to_qt(score.id)};
      if (score.id != kPixelLikelihoodScore && !choices.contains(choice)) choices << choice;
    }
  }
  // A likelihood that compares with no other makes a poor first picture.
  if (choices.size() > 1 && lineup.size() > 1 &&
      std::ranges::count(lineup.standings, lineup.standings[lineup.reference].set, &Standing::set) <
          2) {
    choices.move(0, choices.size() - 1);
  }
  return choices;
}

Choices axis_choices(const Lineup& lineup) {
  Choices choices;
  for (const std::string& key : varied_keys(lineup.conditions)) {
    const auto has_number = [&](const Condition& c) { return varies_by_number(c, key); };
    if (std::ranges::all_of(lineup.conditions, has_number)) {
      choices << Choice{QObject::tr("By %1").arg(to_qt(key)), to_qt(key)};
    }
  }
  const auto value_count = [&](const Choice& choice) {
    std::set<Value> values;
    for (const Condition& c : lineup.conditions)
      values.insert(c.varied.at(choice.second.toString().toStdString()));
    return values.size();
  };
  std::stable_sort(choices.begin(), choices.end(), [&](const Choice& a, const Choice& b) {
    return value_count(a) > value_count(b);
  });
  const Choice by_condition{QObject::tr("By condition"), QString()};
  // Unrelated runs differ in much, and a line through them would mean nothing.
  const bool designed = std::ssize(varied_keys(lineup.conditions)) < lineup.size();
  choices.insert(designed ? choices.size() : 0, by_condition);
  return choices;
}

Choices opponent_choices(const Lineup& lineup) {
  Choices choices;
  const auto evaluated = [&](int i) {
    return lineup.conditions[i].runs.front().current_evaluation();
  };
  for (int i = 0; i < lineup.size() && evaluated(lineup.reference); ++i) {
    if (i == lineup.reference || !lineup.shares_space(i) || lineup.standings[i].set < 0 ||
        !evaluated(i))
      continue;
    choices << Choice{to_qt(lineup.conditions[i].name), i};
  }
  return choices;
}

FigurePtr plot_or(Plot plot, const QString& message) {
  return plot.series.empty() ? message_figure(message) : make_figure(std::move(plot));
}

}  // namespace

ComparisonCard::ComparisonCard()
    : picture_(new Segments(tr("Picture"))),
      subject_(new QComboBox),
      axis_(new QComboBox),
      caption_(new ElidedLabel),
      view_(new FigureView),
      patch_(new FigureView),
      patch_scores_(hint_label()) {
  setProperty("role", "card");
  QStringList titles;
  QStringList captions;
  for (const auto& [title, caption] : kPictureWords) {
    titles << tr(title);
    captions << tr(caption);
  }
  picture_->set_labels(titles, captions);
  subject_->setObjectName("compare-subject");
  subject_->setAccessibleName(tr("What to show"));
  axis_->setAccessibleName(tr("Horizontal axis"));
  view_->setObjectName("compare-view");
  view_->set_export_name("comparison");
  patch_->setObjectName("compare-patch");
  patch_->setFixedSize(kPatchSide, kPatchSide);
  patch_scores_->setFixedWidth(kPatchSide);
  patch_scores_->setAlignment(Qt::AlignTop);
  drawing_.set_threads(0);

  auto* controls = new QHBoxLayout;
  controls->addWidget(caption_, 1);
  for (QComboBox* list : {subject_, axis_}) {
    list->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    list->setMaximumWidth(260);
    controls->addWidget(list);
    connect(list, &QComboBox::activated, this, [this, list] {
      chosen_.removeAll(list->currentText());
      chosen_.prepend(list->currentText());
      redraw();
    });
  }
  auto* pictures = new QGridLayout;
  pictures->addWidget(view_, 0, 0, 2, 1);
  pictures->addWidget(patch_, 0, 1);
  pictures->addWidget(patch_scores_, 1, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 8, 10, 8);
  layout->addWidget(picture_, 0, Qt::AlignLeft);
  layout->addLayout(controls);
  layout->addLayout(pictures, 1);
  layout->addWidget(new JobBar(&drawing_, tr("Comparing")));
  layout->addWidget(new JobBar(&supplying_, tr("Estimating a curve from a run’s history")));

  connect(picture_, &QTabBar::currentChanged, this, &ComparisonCard::choose_picture);
  connect(&drawing_, &Job::stopped, view_, [this] { view_->set_placeholder({}); });
  connect(view_, &FigureView::picked, this, [this](const Hit& hit) {
    if (hit.item.kind == Item::Kind::patch) picked_patch_ = hit.item.index;
    show_patch();
  });
}

void ComparisonCard::show_lineup(Lineup lineup, Files files) {
  lineup_ = std::move(lineup);
  files_ = std::move(files);
  std::erase_if(supplied_curves_, [listed = Fingerprint(lineup_.conditions)](const auto& entry) {
    return std::ranges::count(listed.parts, entry.first) == 0;
  });
  if (!picture_chosen_) {
    const QSignalBlocker quiet(picture_);
    picture_->setCurrentIndex(score_choices(lineup_).empty() ? kCurves : kScores);
  }
  redraw();
}

void ComparisonCard::choose_picture(int picture) {
  picture_chosen_ = true;
  const QSignalBlocker quiet(picture_);
  picture_->setCurrentIndex(picture);
  redraw();
}

void ComparisonCard::offer_choices() {
  Choices subjects;
  Choices axes;
  if (picture() == kScores) {
    subjects = score_choices(lineup_);
    axes = axis_choices(lineup_);
  } else if (picture() == kCurves) {
    axes = {{tr("By iteration"), static_cast<int>(Timeline::iterations)},
            {tr("By time"), static_cast<int>(Timeline::seconds)}};
  } else if (picture() == kPatches) {
    subjects = opponent_choices(lineup_);
  } else if (picture() == kGroups) {
    const Model& model = lineup_.conditions[lineup_.reference].runs.front().model();
    for (const Grouping& grouping : model.groupings()) {
      subjects << Choice{tr("Groups of %1").arg(to_qt(grouping.symbol)), subjects.size()};
    }
  } else if (picture() == kAgreement) {
    for (const Grouping& grouping :
         lineup_.conditions[lineup_.reference].runs.front().model().groupings()) {
      subjects << Choice{tr("Groups of %1").arg(to_qt(grouping.symbol)), to_qt(grouping.id)};
    }
    subjects << Choice{tr("Filters"), "filters"};
  }
  offer(*subject_, subjects, chosen_);
  offer(*axis_, axes, chosen_);
  subject_->setVisible(subjects.size() > 1);
  axis_->setVisible(axes.size() > 1);
}

void ComparisonCard::redraw() {
  caption_->set_text(tr(kPictureWords.at(picture()).caption));
  if (lineup_.conditions.empty()) {
    drawing_.cancel();
    asked_picture_ = -1;
    view_->set_figure(message_figure(tr("No ticked run has a model yet.")));
    return show_patch();
  }
  offer_choices();
  Drawn wanted{{subject_->currentData(), axis_->currentData(), lineup_.reference, lineup_.size(),
                QList<QVariant>(lineup_.colours.begin(), lineup_.colours.end())},
               Fingerprint(lineup_.conditions)};
  for (int i = 0; i < lineup_.size(); ++i) {
    if (picture() != kCurves || !lineup_.shares_space(i)) continue;
    for (Run& run : lineup_.conditions[i].runs) {
      supply_curve(run);
      wanted.runs.words.push_back(
          fmt::format("{} {}", run.likelihood.size(), run.baselines.size()));
    }
  }

  Drawn& drawn = drawn_[picture()];
  const bool same_question = drawn.choices == wanted.choices;
  if (std::exchange(asked_picture_, picture()) != picture() || !same_question) {
    drawing_.cancel();
    view_->set_figure(same_question ? drawn.figure : nullptr);
    view_->zoom_to_fit();
    // What was on its way has been dropped, and has to be asked for again.
    if (!same_question || !drawn.complete) drawn = {};
  }
  show_patch();
  if (drawn.choices == wanted.choices && drawn.runs == wanted.runs) return;
  view_->set_placeholder(tr("Drawing…"));
  wanted.figure = drawn.figure;
  drawn = wanted;
  drawing_.keep_up(drawing(), [this, &drawn, runs = wanted.runs](FigurePtr figure) {
    drawn.figure = figure;
    drawn.complete = drawn.runs == runs;
    view_->set_figure(std::move(figure));
  });
}

ComparisonCard::Draw ComparisonCard::drawing() {
  return
      [lineup = lineup_, picture = static_cast<Picture>(picture()),
       subject = subject_->currentData(), axis = axis_->currentData()](const Progress& progress) {
        switch (picture) {
          case kScores:
            return plot_or(
                score_plot(lineup, subject.toString().toStdString(), axis.toString().toStdString()),
                tr("Scores appear here once the runs are evaluated."));
          case kCurves:
            return plot_or(
                overlaid_curves(lineup, static_cast<Timeline>(axis.toInt())),
                tr("A model that has a likelihood gets its curve here once it has trained."));
          case kPatches:
            if (!subject.isValid()) {
              return message_figure(
                  tr("Evaluate two runs on the same data, to see on which patches "
                     "each does better."));
            }
            return make_figure(patch_scatter(lineup.conditions[lineup.reference].runs.front(),
                                             lineup.conditions[subject.toInt()].runs.front(),
                                             lineup.colours[subject.toInt()]));
          case kFilters:
            return matched_filters(lineup, progress);
          case kGroups:
            return matched_groups(lineup, subject.toInt(), progress);
          case kGabors:
            return gabor_distributions(lineup, progress);
          case kSamples:
            return compared_samples(lineup, progress);
          case kAgreement:
            return agreement_figure(lineup, subject.toString().toStdString(), progress);
          case kCross:
            return cross_figure(lineup, progress);
          case kSettings:
            break;
        }
        Table table = differing_settings(lineup);
        return table.rows.empty() ? message_figure(tr("No setting differs."))
                                  : make_figure(std::move(table));
      };
}

void ComparisonCard::supply_curve(Run& run) {
  // A run that is open with neither a file's checkpoint nor a file has a runner to feed its curve.
  const auto file = files_.find(run.latest);
  if (!run.likelihood.empty() || run.latest->iteration == 0) return;
  if (!run.checkpoint && file == files_.end()) return;
  if (supplied_curves_.contains(run.latest)) {
    run.likelihood = supplied_curves_[run.latest];
  } else if (!supplying_.busy()) {
    // An empty entry keeps a cancelled estimate from starting again.
    supplied_curves_[run.latest] = {};
    supplying_.start(
        [run, file = file == files_.end() ? "" : file->second](const Progress& progress) {
          return curve_from_history(file.empty() ? run : load_run(file, Reading::for_viewing),
                                    kSuppliedCurvePoints, progress);
        },
        [this, latest = run.latest](std::vector<LikelihoodPoint> curve) {
          supplied_curves_[latest] = std::move(curve);
          redraw();
        });
  }
}

void ComparisonCard::show_patch() {
  const bool scattered = picture() == kPatches && lineup_.size() > 0 && subject_->count() > 0;
  patch_->setVisible(scattered);
  patch_scores_->setVisible(scattered);
  const Run* reference = scattered ? &lineup_.conditions[lineup_.reference].runs.front() : nullptr;
  if (!reference || picked_patch_ < 0 || picked_patch_ >= reference->patches->held_out.rows()) {
    view_->set_highlighted({});
    patch_->set_figure(nullptr);
    return patch_scores_->clear();
  }
  view_->set_highlighted({{Item::Kind::patch, 0, picked_patch_}});
  const Matrix patch = reference->patches->held_out.row_range(picked_patch_, 1);
  patch_->set_figure(make_figure(Mosaic{
      .tiles = patch_tiles(*reference, patch), .noun = tr("Patch"), .indices = {picked_patch_}}));
  QStringList lines{tr("Patch %1, in nats:").arg(picked_patch_)};
  for (const int i : {lineup_.reference, subject_->currentData().toInt()}) {
    const Run& run = lineup_.conditions[i].runs.front();
    lines << to_qt(
        fmt::format("{:.1f}  {}", run.evaluation->evaluation.per_item.at(picked_patch_), run.name));
  }
  patch_scores_->setText(lines.join('\n'));
}

}  // namespace patchscope
