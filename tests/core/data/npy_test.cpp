#include <sys/resource.h>

#include <QScopeGuard>
#include <array>
#include <cmath>
#include <csignal>

#include "core/data/formats/number_type.h"
#include "core/data/npy_writer.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

class NpyTest : public QObject {
  Q_OBJECT

  /// A limit on the size of files stands in for a full disk.
  static void write_past_the_limit(const std::filesystem::path& file, int count) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    const auto restore = qScopeGuard([&] {
      setrlimit(RLIMIT_FSIZE, &usual);
      std::signal(SIGXFSZ, handler);
    });
    const rlimit tight{200, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    write_npy(file, std::vector<float>(count), {10});
  }

 private slots:
  void a_full_disk_is_refused_by_the_files_name() {
    const test::Folder folder;
    // The smaller array fails only when the stream's buffer is flushed.
    for (const int count : {100, 100'000}) {
      const auto write = [&] { write_past_the_limit(folder / "a.npy", count); };
      QVERIFY(test::refusal(write).contains("a.npy: File too large"));
      QVERIFY(is_empty(folder.path()));
    }
  }

  void half_precision_is_read_exactly() {
    const std::array<unsigned char, 10> bytes{0xC1, 0, 0x7B, 0xFF, 0, 1, 0xFC, 0, 0x7E, 0};
    std::array<float, 5> values{};
    const NumberType half{NumberType::Kind::floating, 2, true};
    half.read(bytes.data(), 1, values.data(), 1, values.size());
    QVERIFY(values[0] == -2.5F && values[1] == 65504 && values[2] == 0x1p-24F);
    QVERIFY(values[3] == -INFINITY && std::isnan(values[4]));
  }
};

PATCHSCOPE_TEST(NpyTest)

}  // namespace patchscope

#include "npy_test.moc"
