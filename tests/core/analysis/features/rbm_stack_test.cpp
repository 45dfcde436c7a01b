#include "core/analysis/features/rbm_stack.h"

#include "core/analysis/classifiers/selection.h"
#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

class RbmStackTest : public QObject {
  Q_OBJECT

  /// Four random patterns of 40 bits, with a tenth of the bits flipped.
  static Examples patterns() {
    Random random(0, "patterns");
    const Matrix signs = random.normal_matrix(4, 40);
    Examples made{.features = Matrix(1000, 40), .classes = 4};
    for (int r = 0; r < 1000; ++r) {
      made.labels.push_back(r % 4);
      for (int c = 0; c < 40; ++c)
        made.features(r, c) = (signs(r % 4, c) > 0) != (random.uniform() < 0.1F) ? 1 : 0;
    }
    return made;
  }

  const StackTraining training_{.sizes = {16, 6}, .epochs = 30};

 private slots:
  void each_layer_learns_and_keeps_the_classes() {
    Examples data = patterns();
    const RbmStack stack = train_stack(data.features, training_);
    // Flipped bits alone cost 0.09.
    COMPARE_NEAR(stack.errors(0, 29), 0.09, 0.02);
    QVERIFY(stack.errors(1, 29) < stack.errors(1, 0) / 2);
    data.features = stack.apply(data.features, 2);
    QCOMPARE(data.features.cols(), 6);
    QVERIFY(tune_and_fit(classifier_kind("logistic"), data, {.c = 10}, 0).training_accuracy > 0.98);
  }

  void features_of_any_range_survive_a_record() {
    const Matrix features = Random(0, "features").normal_matrix(200, 10, 50);
    const RbmStack stack = train_stack(features, training_);
    Record record = stack.record();
    QCOMPARE(RbmStack::from_record(record).apply(features, 2), stack.apply(features, 2));
    QVERIFY_THROWS_EXCEPTION(InputError, stack.apply(Matrix(1, 11), 1));
    record.matrices["W2"] = Matrix(3, 3);
    QVERIFY_THROWS_EXCEPTION(InputError, RbmStack::from_record(record));
  }

  void layers_go_on_top_of_kept_ones() {
    const Matrix features = Random(0, "features").normal_matrix(200, 10, 50);
    const RbmStack first = train_stack(features, training_);
    const Matrix middle = first.apply(features, 1);
    const RbmStack top = train_stack(middle, {.sizes = {5, 3}, .epochs = 2});
    const RbmStack whole = RbmStack::from_record(first.under(top, 1).record());
    QCOMPARE(whole.apply(features, 3), top.apply(middle, 2));
    QCOMPARE(whole.errors(0, 29), first.errors(0, 29));
    QCOMPARE(whole.errors(2, 1), top.errors(1, 1));
    QVERIFY_THROWS_EXCEPTION(InputError, check_stack_training({.sizes = {5, 3}}, 15));
  }

  void threads_do_not_change_it() {
    const StackTraining wide{.sizes = {600}, .epochs = 1};
    const Record shared = train_stack(patterns().features, wide).record();
    const ThreadLimit alone(1);
    QVERIFY(train_stack(patterns().features, wide).record() == shared);
  }
};

PATCHSCOPE_TEST(RbmStackTest)

}  // namespace patchscope

#include "rbm_stack_test.moc"
