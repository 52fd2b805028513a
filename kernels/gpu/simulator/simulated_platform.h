#ifndef RUNNEL_KERNELS_GPU_SIMULATOR_SIMULATED_PLATFORM_H_
#define RUNNEL_KERNELS_GPU_SIMULATOR_SIMULATED_PLATFORM_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "kernels/gpu/runtime/platform.h"
#include "kernels/gpu/simulator/guarded_memory.h"

namespace runnel::gpu {

// A GPU for tests. The host faults if it touches its memory, and nothing runs until a wait.
class SimulatedPlatform final : public Platform {
 public:
  struct Counters {
    std::atomic<int64_t> to_device = 0, to_host = 0, bytes_to_device = 0, launches = 0, waits = 0;
    // The batches that a queue had been given before, word for word, and so could have replayed.
    std::atomic<int64_t> batches = 0, repeated_batches = 0;
  };

  explicit SimulatedPlatform(size_t capacity = size_t{4} << 30) : memory_(capacity) {}

  absl::StatusOr<std::unique_ptr<Queue>> OpenQueue() override;
  Allocator& lasting_memory() override { return memory_; }

  GuardedMemory& memory() { return memory_; }
  Counters& counters() { return counters_; }
  // The copy to the host that brings the count to `count` fails.
  void FailCopyToHost(int64_t count) { failing_copy_ = count; }

 private:
  class SimulatedQueue;

  GuardedMemory memory_;
  Counters counters_;
  std::atomic<int64_t> failing_copy_ = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_SIMULATOR_SIMULATED_PLATFORM_H_
