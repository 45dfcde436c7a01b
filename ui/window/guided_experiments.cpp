#include "ui/window/guided_experiments.h"

#include "core/config/schema.h"
#include "ui/figures/views/group_choice.h"
#include "ui/pages/groups/photograph_tab.h"

namespace patchscope {
namespace {

void train_with_theta_frozen(Opener& opener, Document& example) {
  const Budget as_long{.iterations = example.run().latest->iteration};
  opener
      .start_beside(with_value(example.settings(), "train.freeze_theta", true),
                    QObject::tr("Θ frozen"))
      ->train(as_long);
}

GuidedExperiment contours_experiment() {
  return {
      QObject::tr("Freeze Θ and watch the contours break"),
      QObject::tr("What the model gains by tying the signs of its features."),
      "bilinear.h5",
      {{.page = QObject::tr("Members"),
        .text = QObject::tr("Each column is a basis function over the partners whose signs Θ ties "
                            "to it. Most partners lie along the same line, so the mean at the "
                            "bottom is a longer contour than any of them."),
        .grouping = "theta"},
       {QObject::tr("Train with Θ Frozen"), train_with_theta_frozen, QObject::tr("Members"),
        QObject::tr(
            "The same model is learning again, with Θ held at the identity. No basis function "
            "finds a partner, so each takes its sign alone, and nothing joins them into contours."),
        "theta"},
       {QObject::tr("See What Remains"), nullptr, QObject::tr("Overview"),
        QObject::tr("Oriented filters and the groups of Ψ still form. Wait until training stops, "
                    "which takes about a minute.")},
       {QObject::tr("Compare the Two"), nullptr, QObject::tr("Compare"),
        QObject::tr("The gap between the two curves is what Θ is worth, in nats per patch. Compare "
                    "the samples too: without Θ, edges break into shorter pieces.")}}};
}

GuidedExperiment prior_experiment() {
  return {
      QObject::tr("Give the model the wrong prior"),
      QObject::tr("Why a model of images must let contrast vary."),
      "bilinear.h5",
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
            "to see how little of the loss learning wins back, or Ctrl+Z to undo the change.")}}};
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
      "bilinear.h5",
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
  return {contours_experiment(), prior_experiment(), photograph_experiment()};
}

}  // namespace patchscope
