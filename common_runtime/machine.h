#ifndef RUNNEL_COMMON_RUNTIME_MACHINE_H_
#define RUNNEL_COMMON_RUNTIME_MACHINE_H_

#include <cstddef>
#include <optional>
#include <string>

namespace runnel {

// The tightest limits of the process's control group and its ancestors, in version 1 or 2.
struct GroupLimits {
  // `root` is what holds /proc and /sys.
  static GroupLimits Read(const std::string& root);

  std::optional<double> cpus;
  std::optional<double> memory_bytes;
};

// What the affinity mask and the control group allow. The group is read once.
int UsableCpus();
size_t UsableMemory();

// The bytes below the caller in its thread's stack. On another stack, such as a fiber's, it cannot
// tell, and gives the largest size.
size_t StackLeft();

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_MACHINE_H_
