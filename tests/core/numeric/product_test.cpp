#include "core/numeric/product.h"

#include <csignal>
#include <thread>

#include "core/numeric/parallel.h"
#include "tests/support/suite.h"

namespace patchscope {

class ProductTest : public QObject {
  Q_OBJECT

  static std::intptr_t stack_position() {
    return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
  }

 private slots:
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
