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
    std::atomic<int64_t> issues = 0, replays = 0;  // Of batches.
    std::atomic<int64_t> generated_launches = 0, narrow_matmuls = 0;
  };

  // The default GPU is tiny, since generated code runs on it a thread at a time.
  explicit SimulatedPlatform(const AcceleratorTraits& traits = {.processors = 3,
                                                                .block_threads = 64,
                                                                .cluster_blocks = 2,
                                                                .memory_bytes = size_t{4} << 30})
      : traits_(traits), memory_(traits.memory_bytes) {}

  absl::StatusOr<std::unique_ptr<Queue>> OpenQueue() override;
  Allocator& lasting_memory() override { return memory_; }
  const AcceleratorTraits& traits() const override { return traits_; }
  absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& /*ptx*/,
                                                   const std::string& /*name*/) override {
    return absl::UnimplementedError("the simulated GPU runs no PTX");
  }

  GuardedMemory& memory() { return memory_; }
  Counters& counters() { return counters_; }
  // The copy to the host that brings the count to `count` fails.
  void FailCopyToHost(int64_t count) { failing_copy_ = count; }
  // The next `count` recordings fail, as when another thread synchronizes the GPU during one.
  void FailRecordings(int64_t count) { failing_recordings_ = count; }

 private:
  class SimulatedQueue;

  const AcceleratorTraits traits_;
  GuardedMemory memory_;
  Counters counters_;
  std::atomic<int64_t> failing_copy_ = 0, failing_recordings_ = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_SIMULATOR_SIMULATED_PLATFORM_H_
