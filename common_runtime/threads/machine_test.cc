#include "common_runtime/threads/machine.h"

#include <sched.h>

#include <thread>

#include "gtest/gtest.h"
#include "testing/model_files.h"

namespace runnel {
namespace {

TEST(GroupLimitsTest, TakesTheTightestOfAGroupAndItsAncestors) {
  const std::string root = NewFolder();
  WriteTestFile(root + "/proc/self/cgroup", "0::/pods/a:b\n");
  WriteTestFile(root + "/sys/fs/cgroup/pods/a:b/cpu.max", "max 100000\n");
  WriteTestFile(root + "/sys/fs/cgroup/pods/a:b/memory.max", "1000\n");
  WriteTestFile(root + "/sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
  WriteTestFile(root + "/sys/fs/cgroup/pods/memory.max", "2000\n");
  WriteTestFile(root + "/sys/fs/cgroup/memory.max", "max\n");
  EXPECT_EQ(GroupLimits::Read(root).cpus, 1.5);
  EXPECT_EQ(GroupLimits::Read(root).memory_bytes, 1000);
}

TEST(GroupLimitsTest, ReadsVersionOneAsAContainerSeesIt) {
  const std::string root = NewFolder(), cpu = root + "/sys/fs/cgroup/cpu,cpuacct";
  WriteTestFile(root + "/proc/self/cgroup", "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n");
  WriteTestFile(cpu + "/cpu.cfs_period_us", "50000\n");
  WriteTestFile(cpu + "/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(GroupLimits::Read(root).cpus, std::nullopt);
  WriteTestFile(cpu + "/cpu.cfs_quota_us", "200000\n");
  WriteTestFile(root + "/sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(GroupLimits::Read(root).cpus, 4);
  EXPECT_EQ(GroupLimits::Read(root).memory_bytes, 4096);
}

TEST(MachineTest, CountsOnlyTheCpusOfTheAffinityMask) {
  const std::jthread pinned([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(UsableCpus(), 1);
  });
}

}  // namespace

}  // namespace runnel
