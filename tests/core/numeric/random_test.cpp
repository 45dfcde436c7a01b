#include "core/numeric/random.h"

#include <Random123/threefry.h>

#include "tests/support/suite.h"

namespace patchscope {

class RandomTest : public QObject {
  Q_OBJECT

  static double moment(std::span<const float> values, int power) {
    double sum = 0;
    for (const float value : values) sum += std::pow(value, power);
    return sum / static_cast<double>(values.size());
  }

 private slots:
  void the_vectorised_generator_is_random123s() {
    Random random(0x123456789A, "test", 7, 5);
    std::vector<std::uint32_t> words(256);
    random.fill_bits(words);
    const Random::Key& key = random.key();
    for (std::uint32_t block = 0; block < 64; ++block) {
      const threefry4x32_ctr_t expected =
          threefry4x32_R(13, {{block, 0, 5, 0}}, {{key[0], key[1], key[2], key[3]}});
      for (std::uint32_t word = 0; word < 4; ++word) {
        QCOMPARE(words[block / 16 * 64 + word * 16 + block % 16], expected.v[word]);
      }
    }
  }

  void each_part_of_the_name_gives_another_stream() {
    const std::uint32_t first = Random(1, "a", 2, 3).bits();
    QCOMPARE(Random(1, "a", 2, 3).bits(), first);
    for (Random other :
         {Random(2, "a", 2, 3), Random(1, "b", 2, 3), Random(1, "a", 3, 3), Random(1, "a", 2, 4)}) {
      QVERIFY(other.bits() != first);
    }
  }

  void normal_draws_have_normal_moments() {
    const Matrix draws = Random(0, "test").normal_matrix(1001, 1001);
    COMPARE_NEAR(moment(draws.values(), 1), 0, 0.004);
    COMPARE_NEAR(moment(draws.values(), 2), 1, 0.006);
    COMPARE_NEAR(moment(draws.values(), 3), 0, 0.02);
    COMPARE_NEAR(moment(draws.values(), 4), 3, 0.04);
  }

  void gamma_draws_have_gamma_moments() {
    Random random(0, "test");
    for (const float shape : {0.3F, 1.F, 4.F}) {
      std::vector<float> draws(200000);
      for (float& draw : draws) draw = random.gamma(shape);
      COMPARE_NEAR(moment(draws, 1) / shape, 1, 0.02);
      COMPARE_NEAR(moment(draws, 2) / (shape * (shape + 1)), 1, 0.04);
    }
  }

  void a_permutation_holds_each_index_once() {
    std::vector<int> order = Random(0, "test").permutation(100);
    QVERIFY(!std::ranges::is_sorted(order));
    std::ranges::sort(order);
    for (int i = 0; i < 100; ++i) QCOMPARE(order[i], i);
  }
};

PATCHSCOPE_TEST(RandomTest)

}  // namespace patchscope

#include "random_test.moc"
