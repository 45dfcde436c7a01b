#include "ui/window/guided_experiments.h"

#include "core/base/resources.h"
#include "core/config/schema.h"
#include "ui/figures/views/group_choice.h"
#include "ui/pages/groups/photograph_tab.h"

namespace patchscope {
namespace {

constexpr Budget kTrialBudget{.iterations = 2000};

void open_bilinear_example(Opener& opener) {
  opener.open_example(resource_folder("examples") / "bilinear.h5");
}

/// A new run on the same patches, so that the two likelihoods compare.
void train_with_frozen(Opener& opener, const Document& last, const char* key, const QString& name) {
  opener.start_beside(with_value(last.settings(), key, true), name)->train(kTrialBudget);
}

GuidedExperiment freezing_experiment() {
  return {
      QObject::tr("Freeze a matrix and see what breaks"),
      QObject::tr("What Θ and Φ each add to the model, in three short runs."),
      [](Opener& opener) { opener.start_demo()->train(kTrialBudget); },
      {{.page = QObject::tr("Members"),
        .text =
            QObject::tr("First everything learns. Watch each basis function gain partners: "
                        "neighbours of about its own orientation, whose signs Θ ties to its sign."),
        .grouping = "theta",
        .trains = true},
       {.button = QObject::tr("Train with Θ Frozen"),
        .act =
            [](Opener& opener, Document& last) {
              train_with_frozen(opener, last, "train.freeze_theta", QObject::tr("Θ frozen"));
            },
        .page = QObject::tr("Overview"),
        .text = QObject::tr(
            "The same model learns again, with every sign left independent. Oriented filters and "
            "the groups of Ψ still form, and the samples look much as before."),
        .trains = true},
       {.button = QObject::tr("Freeze Φ Too"),
        .act =
            [](Opener& opener, Document& last) {
              train_with_frozen(opener, last, "train.freeze_phi", QObject::tr("Θ and Φ frozen"));
            },
        .page = QObject::tr("Overview"),
        .text = QObject::tr(
            "Now the basis functions stay random. The samples lose their edges and stripes, and "
            "look like clouds. The likelihood is no better than a Gaussian scale mixture’s."),
        .trains = true},
       {.button = QObject::tr("Compare the Three"),
        .page = QObject::tr("Compare"),
        .text = QObject::tr(
            "The gaps between the curves say what each matrix is worth, in nats per patch: Θ a "
            "little, and Φ a great deal. Press Evaluate to measure them with their errors.")}}};
}

GuidedExperiment prior_experiment() {
  return {
      QObject::tr("Give the model the wrong prior"),
      QObject::tr("Why a model of images must let contrast vary."),
      open_bilinear_example,
      {{.page = QObject::tr("Samples"),
        .text = QObject::tr("Real patches range from almost flat to very strong. In the plot of "
                            "contrast the samples (line) cover the same range as the data (bars), "
                            "because the prior on d has learned it.")},
       {QObject::tr("Use an Exponential Prior"),
        [](Opener&, Document& run) { run.set("model.prior", "exponential"); },
        QObject::tr("Samples"),
        QObject::tr("The filters are unchanged, but the groups now switch on independently. Their "
                    "sum averages out, and all the samples have nearly the same contrast.")},
       {QObject::tr("See the Cost"), nullptr, QObject::tr("Overview"),
        QObject::tr(
            "Under Progress, the held-out likelihood drops at the mark of the change. Press Train "
            "to see how much of the loss learning can win back, or Ctrl+Z to undo the change.")}}};
}

void star_strongest_groups(Opener& /*opener*/, Document& document) {
  constexpr int kStars = 3;
  const std::vector<int> order = sorted_groups({document.run()}, 0, GroupSort::strength, {});
  const std::string id = document.run().model().groupings().front().id;
  for (const int group : std::span(order).first(kStars)) {
    document.store(kStarsExtra, with_star(document.run(), id, group, true));
  }
}

GuidedExperiment photograph_experiment() {
  return {
      QObject::tr("Find a group in a photograph"),
      QObject::tr("What a group of filters responds to."),
      open_bilinear_example,
      {{.page = QObject::tr("Members"),
        .text = QObject::tr("Each column is a group of Ψ: filters that switch on together. Sort by "
                            "coherence, and click a group whose members share an orientation."),
        .grouping = "psi"},
       {QObject::tr("Show It in a Photograph"), nullptr, PhotographTab::name(),
        QObject::tr("The colour marks the patches that drive the group most. It follows edges of "
                    "one orientation, whichever side is the darker, as a complex cell does. Try "
                    "other photographs and group numbers.")},
       {QObject::tr("Add Three More"), star_strongest_groups, PhotographTab::name(),
        QObject::tr(
            "The three strongest groups are now starred, and each has its own colour. Click a name "
            "in the legend to hide its group, and right-click the picture to export it.")}}};
}

}  // namespace

std::vector<GuidedExperiment> guided_experiments() {
  return {freezing_experiment(), prior_experiment(), photograph_experiment()};
}

}  // namespace patchscope
