#ifndef RUNNEL_COMMON_RUNTIME_THREADS_MACHINE_H_
#define RUNNEL_COMMON_RUNTIME_THREADS_MACHINE_H_

#include <cstddef>
#include <optional>
#include <string>

namespace runnel {

// The tightest limits of the process's control group and its ancestors, in version 1 or 2.
struct GroupLimits {
  // Reads the limits from the /proc and /sys under `root`, which a test may point at its own files.
  static GroupLimits Read(const std::string& root);

  std::optional<double> cpus;
  std::optional<double> memory_bytes;
};

// These two functions return what the affinity mask and the control group allow the process. The
// group is read only once.
int UsableCpus();
size_t UsableMemory();

// Returns the bytes that are left on the calling thread's stack. On another stack, such as a
// fiber's, the amount is unknown and the result is the largest size_t.
size_t StackLeft();

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_THREADS_MACHINE_H_
