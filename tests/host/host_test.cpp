// A program that links the core finds its own settings as it left them. This suite is a program of
// its own, so that it starts with no threads and uses OpenMP and HDF5 as a host would.

#include <hdf5.h>
#include <omp.h>

#include <QDir>
#include <QTemporaryDir>
#include <array>
#include <atomic>
#include <csignal>

#include "core/data/image_file.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/product.h"
#include "core/storage/run_file.h"
#include "tests/support/suite.h"

namespace patchscope {

class HostTest : public QObject {
  Q_OBJECT

  static constexpr int kHostThreads = 3;

  static bool flushes_denormals() {
    const volatile float smallest_normal = std::numeric_limits<float>::min();
    const volatile float half = smallest_normal / 2;
    return half == 0;
  }

  std::string path_to(const char* name) const { return folder_.filePath(name).toStdString(); }

  QTemporaryDir folder_;

 private slots:
  void init() {
    omp_set_num_threads(kHostThreads);
    set_thread_count(2);
  }

  void one_thread_means_no_others_are_started() {
    const auto threads = [] { return QDir("/proc/self/task").count(); };
    const auto before = threads();
    const ThreadLimit alone(1);
    Matrix a(400, 400, 1);
    for (int i = 0; i < a.rows(); ++i) a(i, i) = 100;
    const std::optional<Inverse> inverse = invert(a);
    QVERIFY(inverse);
    COMPARE_NEAR(product(a, inverse->matrix)(7, 7), 1, 1e-4);
    QCOMPARE(threads(), before);
  }

  void products_leave_the_openmp_count_and_the_signal_mask() {
    for (const int rows : {8, 500}) {
      const Matrix long_rows(rows, 3000, 1);
      QCOMPARE(product(long_rows, Matrix(3000, 8, 1))(0, 0), 3000);
      QCOMPARE(omp_get_max_threads(), kHostThreads);
      sigset_t blocked;
      pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
      QVERIFY(!sigismember(&blocked, SIGINT));
    }
  }

  void denormals_are_flushed_only_inside_a_loop() {
    std::atomic<int> flushing = 0;
    const auto fail_at_the_end = [&](int index, int /*worker*/) {
      flushing += flushes_denormals();
      if (index == 99) throw std::runtime_error("the last");
    };
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, parallel_for(100, fail_at_the_end));
    QCOMPARE(flushing, 100);

    // The host's own loops run on the same threads.
    flushing = 0;
#pragma omp parallel
    flushing += flushes_denormals();
    QCOMPARE(flushing, 0);
  }

  void the_hdf5_error_handler_is_spared_and_kept() {
    int errors = 0;
    const H5E_auto2_t count = [](hid_t /*stack*/, void* total) {
      return ++*static_cast<int*>(total);
    };
    H5Eset_auto2(H5E_DEFAULT, count, &errors);
    H5Fclose(H5Fcreate(path_to("empty.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    std::filesystem::resize_file(path_to("empty.h5"), 100);
    QVERIFY_THROWS_EXCEPTION(InputError, load_run(path_to("empty.h5")));
    QCOMPARE(errors, 0);
    H5Fopen(path_to("empty.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    QCOMPARE(errors, 1);
  }

  void an_lzf_filter_that_can_write_is_kept() {
    constexpr H5Z_filter_t kLzf = 32000;
    const H5Z_class2_t lzf{.version = H5Z_CLASS_T_VERS,
                           .id = kLzf,
                           .encoder_present = 1,
                           .decoder_present = 1,
                           .filter = [](auto...) -> std::size_t { return 0; }};
    QVERIFY(H5Zregister(&lzf) >= 0);

    const std::array<hsize_t, 2> shape{40, 50};
    const hid_t file =
        H5Fcreate(path_to("image.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Screate_simple(2, shape.data(), nullptr);
    const hid_t image =
        H5Dcreate2(file, "image", H5T_NATIVE_FLOAT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(image, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, Matrix(40, 50, 1).data());
    for (const hid_t id : {image, space, file}) H5Idec_ref(id);
    QCOMPARE(read_image(path_to("image.h5"), 0, {.layout = "hw"}).width, 50);

    unsigned abilities = 0;
    H5Zget_filter_info(kLzf, &abilities);
    QVERIFY(abilities & H5Z_FILTER_CONFIG_ENCODE_ENABLED);
  }
};

PATCHSCOPE_TEST(HostTest)

}  // namespace patchscope

#include "host_test.moc"
