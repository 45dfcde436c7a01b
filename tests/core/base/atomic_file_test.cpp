#include "core/base/atomic_file.h"

#include <unistd.h>

#include <QFile>

#include "core/base/error.h"
#include "core/base/file_claim.h"
#include "core/base/protected_files.h"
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

  void a_claim_keeps_others_off_its_parts_only() {
    const test::Folder folder;
    const std::filesystem::path path = folder / std::string(255, 'a');
    const FileClaim first(path, 0b01, "at work");
    const FileClaim second(path, 0b10);
    const QString holder = QString("at work (process %1 on").arg(getpid());
    QVERIFY(test::refusal([&] { write_file(path, ""); }).contains(holder));
    first.release(0b01);
    const FileClaim third(path, 0b01);
  }

  // As in two containers, where the processes have the same number.
  void drafts_are_not_named_after_the_process() {
    const test::Folder folder;
    const FileClaim claim(folder / "a.txt");
    const std::filesystem::path first = Draft(claim).path();
    QVERIFY(first != Draft(claim).path());
    QVERIFY(
        !first.filename().string().starts_with(".patchscope-" + std::to_string(getpid()) + "-"));
  }

  void a_file_is_protected_for_as_long_as_it_is_in_use() {
    const test::Folder folder;
    write_file(folder / "a.txt", "data");
    {
      const ProtectedFiles in_use({{folder / "a.txt"}, {folder / "absent.txt"}}, "it is in use");
      for (const char* name : {"a.txt", "absent.txt"})
        QVERIFY(test::refusal([&] { write_file(folder / name, ""); }).contains("it is in use"));
      write_file(folder / "b.txt", "");
      QCOMPARE(contents(folder / "a.txt"), "data");
    }
    write_file(folder / "a.txt", "new");
    QCOMPARE(contents(folder / "a.txt"), "new");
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
