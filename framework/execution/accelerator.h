#ifndef RUNNEL_FRAMEWORK_EXECUTION_ACCELERATOR_H_
#define RUNNEL_FRAMEWORK_EXECUTION_ACCELERATOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/kernel_registry.h"
#include "framework/memory/allocator.h"

namespace runnel {

class DeviceMemory;
class Stream;
struct DeviceCode;

// The side of the machine that holds a tensor. A variant in device memory has its handle on the
// host and its plain elements on the device. Strings and resources are always on the host.
enum class Memory : uint8_t { kHost, kDevice, kEither };

// A Residence says in which memory a kernel wants each input and leaves each output.
struct Residence {
  std::vector<Memory> inputs;
  std::vector<Memory> outputs;
  bool is_required = false;  // The node may not stay on the host, however small its work.
};

// AcceleratorTraits are the facts about an accelerator that the compiler and a session plan by.
struct AcceleratorTraits {
  int processors = 1;  // How many blocks of generated code can surely run at once.
  int block_threads = 512;
  // How many blocks can form a cluster, whose barrier is faster than that of a whole grid.
  int cluster_blocks = 1;
  size_t memory_bytes = 0;
};

// An Accelerator is a processor beside the CPU, such as a GPU, with memory that the host cannot
// read. All methods are thread-safe.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  // Returns where the node's kernel wants its tensors, or nothing if the accelerator has no kernel
  // for the node.
  virtual std::optional<Residence> Accept(const Node& node) const = 0;
  virtual const KernelRegistry& kernels() const = 0;
  virtual const AcceleratorTraits& traits() const = 0;
  // Returns false in the child of a fork, which does not inherit the driver's state. The child may
  // still destroy objects that were made before the fork.
  virtual bool is_usable() const = 0;

  // Returns the allocator from which a DeviceMemory takes memory that outlives a run.
  virtual Allocator& lasting_memory() const = 0;
  virtual absl::StatusOr<std::shared_ptr<Stream>> OpenStream(
      std::shared_ptr<DeviceMemory> memory) const = 0;

  // Returns the handle of the named kernel, which lasts as long as the pointer does.
  virtual absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& ptx,
                                                           const std::string& name) const = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_ACCELERATOR_H_
