#ifndef RUNNEL_FRAMEWORK_ACCELERATOR_H_
#define RUNNEL_FRAMEWORK_ACCELERATOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/allocator.h"
#include "framework/kernel_registry.h"

namespace runnel {

class DeviceMemory;
class Stream;
struct DeviceCode;

// A variant in device memory has its handle on the host and its plain elements on the device.
// Strings and resources are always on the host.
enum class Memory : uint8_t { kHost, kDevice, kEither };

// Where a kernel wants each input, and leaves each output.
struct Residence {
  std::vector<Memory> inputs;
  std::vector<Memory> outputs;
  bool is_required = false;  // The node may not stay on the host, however small its work.
};

// What a compiler and a session must know of an accelerator.
struct AcceleratorTraits {
  int processors = 1;  // How many blocks of generated code can surely run at once.
  int block_threads = 512;
  // How many blocks can form a cluster, whose barrier is faster than that of a whole grid.
  int cluster_blocks = 1;
  size_t memory_bytes = 0;
};

// A processor beside the CPU, with memory that the host cannot read. Thread-safe.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  // Nothing if the node has no kernel here.
  virtual std::optional<Residence> Accept(const Node& node) const = 0;
  virtual const KernelRegistry& kernels() const = 0;
  virtual const AcceleratorTraits& traits() const = 0;
  // False in the child of a fork, to which the driver's state does not pass. What was made before
  // the fork may still be destroyed there.
  virtual bool is_usable() const = 0;

  // The source for a DeviceMemory.
  virtual Allocator& lasting_memory() const = 0;
  virtual absl::StatusOr<std::shared_ptr<Stream>> OpenStream(
      std::shared_ptr<DeviceMemory> memory) const = 0;

  // Returns the handle of the named kernel, which lasts as long as the pointer does.
  virtual absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& ptx,
                                                           const std::string& name) const = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_ACCELERATOR_H_
