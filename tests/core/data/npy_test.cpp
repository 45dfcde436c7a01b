#include <sys/resource.h>

#include <QScopeGuard>
#include <csignal>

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
};

PATCHSCOPE_TEST(NpyTest)

}  // namespace patchscope

#include "npy_test.moc"
