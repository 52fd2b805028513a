#ifndef RUNNEL_KERNELS_GPU_RUNTIME_PLATFORM_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_PLATFORM_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/execution/accelerator.h"
#include "framework/memory/allocator.h"

namespace runnel::gpu {

class CommandList;
struct LibraryConvolution;

// What a driver has made of a batch of commands, so that it can run them again cheaply.
using Recording = std::shared_ptr<void>;

// A driver's queue of commands. One thread uses it at a time.
class Queue {
 public:
  static constexpr size_t kStagingBytes = size_t{8} << 20;

  virtual ~Queue() = default;

  // Device memory, got and given back in the queue's order.
  virtual Allocator& device_memory() = 0;
  // The host memory that a Transfer may use. Kernels reach it at the same address as the host.
  virtual char* staging() = 0;

  virtual bool Takes(const LibraryConvolution& convolution) = 0;

  // Queues the commands from `begin` up to `end`, of which none is a Guard.
  virtual absl::Status Issue(const CommandList& commands, int begin, int end) = 0;
  // Queues nothing. It may fail for what another thread does meanwhile, and the queue is then as it
  // was before.
  virtual absl::StatusOr<Recording> Record(const CommandList& commands) = 0;
  // The recording may end as soon as this returns.
  virtual absl::Status Replay(const Recording& recording) = 0;
  // Calls `poll` again and again while the device works.
  virtual absl::Status Wait(absl::FunctionRef<void()> poll) = 0;
};

// A GPU's driver, or a simulation of one. Thread-safe.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual absl::StatusOr<std::unique_ptr<Queue>> OpenQueue() = 0;
  // Giving memory back waits for all queues.
  virtual Allocator& lasting_memory() = 0;

  // These two mean what Accelerator's functions of the same names do.
  virtual const AcceleratorTraits& traits() const = 0;
  virtual absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& ptx,
                                                           const std::string& name) = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_PLATFORM_H_
