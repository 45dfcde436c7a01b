#include "ui/pages/apply/classify_forms.h"

#include <QRegularExpression>

#include "ui/text.h"

namespace patchscope {
namespace {

/// A layer of the stack takes the features that it was trained on, so the other choices then hide.
bool from_the_model(const Settings& values) { return values.integer("features.layer") == 0; }
bool pools(const Settings& values) { return from_the_model(values) && is_pooled(values); }
bool takes_sigma(const Settings& values) {
  return from_the_model(values) && is_variational(values);
}
bool takes_threshold(const Settings& values) {
  return from_the_model(values) && is_rectified(values);
}

}  // namespace

std::vector<Setting> feature_controls() {
  std::vector<Setting> controls = feature_settings();
  for (Setting& control : controls) {
    control.applies = control.key == "features.sigma"       ? takes_sigma
                      : control.key == "features.threshold" ? takes_threshold
                      : control.key == "features.pooling"   ? pools
                                                            : from_the_model;
  }
  controls.push_back(
      {.key = "features.layer",
       .label = "Layer of the stack",
       .initial = 0,
       .high = 16,
       .help = "0 takes the model's own features. Train a stack of RBMs to use a higher layer."});
  return controls;
}

FeatureOptions chosen_features(const Settings& values) {
  FeatureOptions options(values);
  // The form hides this choice while nothing is pooled.
  if (options.pool == 0) options.pooling = "mean";
  return options;
}

std::vector<Setting> stack_controls() {
  return {{.key = "stack.layers",
           .label = "Units",
           .initial = "512",
           .help = "The hidden units of each layer, from the bottom: 8192 4096 1024."},
          {.key = "stack.epochs",
           .label = "Epochs",
           .initial = 10,
           .low = 1,
           .high = 1000,
           .logarithmic = true,
           .help = "Passes through the images, for each layer."}};
}

StackTraining chosen_stack(const Settings& values) {
  StackTraining training{.epochs = static_cast<int>(values.integer("stack.epochs"))};
  for (const QString& word :
       to_qt(values.text("stack.layers")).split(QRegularExpression("[ ,-]"), Qt::SkipEmptyParts)) {
    training.sizes.push_back(word.toInt());
  }
  check_stack_training(training);
  return training;
}

std::vector<Setting> classifier_controls() {
  std::vector<std::string> names;
  for (const ClassifierKind& kind : classifier_kinds()) names.push_back(kind.name);
  return {{.key = "classify.kind",
           .label = "Classifier",
           .initial = names.front(),
           .choices = names,
           .help = "Multinomial logistic regression, or the kernel of a one-against-all SVM."},
          {.key = "classify.labels",
           .label = "Labelled examples",
           .initial = 2500,
           .high = 1e7,
           .help = "The most to learn from. 0 takes them all."},
          {.key = "classify.tested",
           .label = "Test images",
           .initial = 2000,
           .high = 1e7,
           .help = "The most to test on. 0 takes them all."},
          {.key = "classify.baseline",
           .label = "Raw pixels too",
           .initial = true,
           .help = "Train the same classifier on the pixels, as a baseline."}};
}

ClassificationTask chosen_task(const Settings& values) {
  return {.classifier = values.text("classify.kind"),
          .labels = static_cast<int>(values.integer("classify.labels")),
          .tested = static_cast<int>(values.integer("classify.tested")),
          .baseline = values.flag("classify.baseline")};
}

}  // namespace patchscope
