#include "core/base/cgroup.h"

#include <QTemporaryDir>
#include <fstream>
#include <map>

#include "tests/support/suite.h"

namespace patchscope {

class CgroupTest : public QObject {
  Q_OBJECT

  static CgroupLimits limits_with(const std::map<std::string, std::string>& files) {
    const QTemporaryDir folder;
    const std::filesystem::path root = folder.path().toStdString();
    for (const auto& [name, text] : files) {
      create_directories((root / name).parent_path());
      std::ofstream(root / name) << text;
    }
    return cgroup_limits(root);
  }

 private slots:
  void version_2_takes_the_tightest_limit_above_the_process() {
    const CgroupLimits limits = limits_with({{"proc/self/cgroup", "0::/job/step\n"},
                                             {"sys/fs/cgroup/job/cpu.max", "250000 100000\n"},
                                             {"sys/fs/cgroup/job/memory.max", "4096\n"},
                                             {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
                                             {"sys/fs/cgroup/job/step/memory.max", "8192\n"}});
    QCOMPARE(limits.cpus, 2.5);
    QCOMPARE(limits.memory_bytes, 4096.0);
  }

  void version_1_has_a_folder_for_each_controller() {
    const CgroupLimits limits =
        limits_with({{"proc/self/cgroup", "4:memory:/job\n2:cpu,cpuacct:/hidden\n"},
                     {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                     {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                     {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1024\n"}});
    QCOMPARE(limits.cpus, 3.0);
    QCOMPARE(limits.memory_bytes, 1024.0);
  }

  void no_limit_is_infinite() {
    const CgroupLimits limits = limits_with({{"proc/self/cgroup", "1:cpu:/\n0::/\n"},
                                             {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                             {"sys/fs/cgroup/memory.max", "max\n"}});
    QVERIFY(qIsInf(limits.cpus) && qIsInf(limits.memory_bytes));
  }
};

PATCHSCOPE_TEST(CgroupTest)

}  // namespace patchscope

#include "cgroup_test.moc"
