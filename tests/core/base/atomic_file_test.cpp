#include "core/base/atomic_file.h"

#include <QFile>

#include "core/base/error.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

class AtomicFileTest : public QObject {
  Q_OBJECT

  static QByteArray contents(const std::filesystem::path& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
  }

 private slots:
  void giving_up_leaves_the_old_file_and_nothing_else() {
    const test::Folder folder;
    write_file(folder / "a.txt", "old");
    const auto give_up = [](const std::filesystem::path& temporary) {
      write_file(temporary, "half");
      throw Cancelled();
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled, write_atomically(folder / "a.txt", give_up));
    QCOMPARE(contents(folder / "a.txt"), "old");
    QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  }

  void links_and_permissions_survive() {
    const test::Folder folder;
    write_file(folder / "a.txt", "old");
    const auto mine = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
    permissions(folder / "a.txt", mine);
    create_symlink(folder / "a.txt", folder / "link.txt");
    write_file(folder / "link.txt", "new");
    QCOMPARE(contents(folder / "a.txt"), "new");
    QVERIFY(status(folder / "a.txt").permissions() == mine);
  }

  void a_writer_may_replace_the_temporary_file() {
    const test::Folder folder;
    write_file(folder / "a.txt", "old");
    const auto mine = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
    permissions(folder / "a.txt", mine);
    write_atomically(folder / "a.txt", [&](const std::filesystem::path& temporary) {
      write_file(folder / "other", "new");
      rename(folder / "other", temporary);
    });
    QCOMPARE(contents(folder / "a.txt"), "new");
    QVERIFY(status(folder / "a.txt").permissions() == mine);
  }

  void the_cause_is_named() {
    const test::Folder folder;
    QVERIFY(test::refusal([&] { require_writable(folder.path()); }).contains("it is a folder"));
    QVERIFY(test::refusal([&] { write_file(folder.path() / "no" / "a", ""); }).contains("No such"));
  }
};

PATCHSCOPE_TEST(AtomicFileTest)

}  // namespace patchscope

#include "atomic_file_test.moc"
