#include "common_runtime/threads/machine.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <limits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace runnel {
namespace {

// Returns the numbers in a file. A missing file has none, and neither has one that says "max".
std::vector<double> NumbersIn(const std::string& path) {
  std::vector<double> numbers;
  std::ifstream file(path);
  for (double number = 0; file >> number;) numbers.push_back(number);
  return numbers;
}

void Tighten(std::optional<double>& limit, double value) {
  if (value > 0) limit = std::min(limit.value_or(value), value);
}

void ReadGroup(const std::string& folder, GroupLimits& limits) {
  std::vector<double> quota_and_period;
  for (const char* name : {"/cpu.max", "/cpu.cfs_quota_us", "/cpu.cfs_period_us"}) {
    for (const double number : NumbersIn(folder + name)) quota_and_period.push_back(number);
  }
  if (quota_and_period.size() == 2) Tighten(limits.cpus, quota_and_period[0] / quota_and_period[1]);
  for (const char* name : {"/memory.max", "/memory.limit_in_bytes"}) {
    for (const double bytes : NumbersIn(folder + name)) Tighten(limits.memory_bytes, bytes);
  }
}

const GroupLimits& OwnLimits() {
  static const GroupLimits limits = GroupLimits::Read("");
  return limits;
}

struct Stack {
  Stack() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }

  void* lowest = nullptr;
  size_t size = 0;
};

}  // namespace

GroupLimits GroupLimits::Read(const std::string& root) {
  GroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::string& controllers = fields[1];
    if (!controllers.empty() && controllers.find("cpu") == std::string::npos &&
        controllers != "memory")
      continue;
    // A container may see its own group mounted at the top, under a path that it cannot see.
    for (std::string path = fields[2] + "/"; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      ReadGroup(absl::StrCat(root, "/sys/fs/cgroup/", controllers, path), limits);
    }
  }
  return limits;
}

int UsableCpus() {
  cpu_set_t mask;
  const double cpus = sched_getaffinity(0, sizeof(mask), &mask) == 0 ? CPU_COUNT(&mask) : 1;
  return static_cast<int>(std::min(cpus, std::ceil(OwnLimits().cpus.value_or(cpus))));
}

size_t UsableMemory() {
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return static_cast<size_t>(std::min(installed, OwnLimits().memory_bytes.value_or(installed)));
}

size_t StackLeft() {
  thread_local const Stack stack;
  const size_t left = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                      reinterpret_cast<uintptr_t>(stack.lowest);
  return left < stack.size ? left : std::numeric_limits<size_t>::max();
}

}  // namespace runnel
