#ifndef RUNNEL_KERNELS_GPU_RUNTIME_PLATFORM_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_PLATFORM_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "framework/allocator.h"

namespace runnel {
struct DeviceCode;
}  // namespace runnel

namespace runnel::gpu {

class CommandList;
struct LibraryConvolution;

// A driver's queue of commands. One thread uses it at a time.
class Queue {
 public:
  virtual ~Queue() = default;

  // Device memory, got and given back in the queue's order.
  virtual Allocator& device_memory() = 0;
  // Host memory that a Transfer may use.
  virtual Allocator& pinned_memory() = 0;

  // Without the libraries, programs do their work.
  virtual bool TakesGemm() const = 0;
  virtual bool Takes(const LibraryConvolution& convolution) = 0;

  virtual absl::Status Submit(const CommandList& commands) = 0;
  virtual absl::Status Wait() = 0;
  // Marks the end of a run, so that what is kept for later runs can age.
  virtual void Trim() {}
};

// A GPU's driver, or a simulation of one. Thread-safe.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual absl::StatusOr<std::unique_ptr<Queue>> OpenQueue() = 0;
  // Giving memory back waits for all queues.
  virtual Allocator& lasting_memory() = 0;

  // As Accelerator's.
  virtual int processors() const { return 0; }
  virtual absl::StatusOr<std::shared_ptr<const DeviceCode>> Load(const std::string& /*ptx*/,
                                                                 const std::string& /*name*/) {
    return absl::UnimplementedError("this GPU runs no PTX");
  }
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_PLATFORM_H_
