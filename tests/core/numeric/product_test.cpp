#include "core/numeric/product.h"

#include <csignal>
#include <thread>

#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

class ProductTest : public QObject {
  Q_OBJECT

  static std::intptr_t stack_position() {
    return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
  }

 private slots:
  void a_product_holds_for_every_layout_and_factor() {
    Random random(1, "products");
    for (const auto [rows, depth, cols] :
         {std::array{1, 9, 7}, {7, 9, 1}, {1, 9, 1}, {201, 33, 19}}) {
      const Matrix a = random.normal_matrix(rows, depth);
      const Matrix b = random.normal_matrix(depth, cols);
      const Matrix a_flipped = a.transposed();
      const Matrix b_flipped = b.transposed();
      for (const Operand left : {Operand(a), transpose(a_flipped)}) {
        for (const Operand right : {Operand(b), transpose(b_flipped)}) {
          for (const float keep : {0.F, 0.5F, 1.F}) {
            // What is not kept must not be read.
            Matrix out(rows, cols, keep == 0 ? NAN : 2);
            multiply(left, right, out, 3, keep);
            for (int i = 0; i < rows * cols; ++i) {
              double sum = 0;
              for (int k = 0; k < depth; ++k) sum += a(i / cols, k) * b(k, i % cols);
              COMPARE_NEAR(out(i / cols, i % cols), 3 * sum + 2 * keep, 1e-4);
            }
          }
        }
      }
    }
  }

  void a_signal_during_a_long_sum_is_handled_on_the_real_stack() {
    static constexpr std::intptr_t kStackBytes = 8 << 20;
    static const std::intptr_t top = stack_position();
    static std::atomic<int> handled = 0;
    static std::atomic<int> astray = 0;
    std::signal(SIGUSR1, [](int) {
      ++handled;
      if (std::abs(stack_position() - top) > kStackBytes) ++astray;
    });
    const std::jthread sender([target = pthread_self()](const std::stop_token& stop) {
      for (; !stop.stop_requested(); QThread::usleep(200)) pthread_kill(target, SIGUSR1);
    });
    const ThreadLimit alone(1);
    const Matrix patches(4096, 256, 1);
    while (handled < 50) QCOMPARE(product(transpose(patches), patches)(0, 0), 4096);
    QCOMPARE(astray, 0);
  }
};

PATCHSCOPE_TEST(ProductTest)

}  // namespace patchscope

#include "product_test.moc"
