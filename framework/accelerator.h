#ifndef RUNNEL_FRAMEWORK_ACCELERATOR_H_
#define RUNNEL_FRAMEWORK_ACCELERATOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/kernel_registry.h"

namespace runnel {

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

// A processor beside the CPU, with memory that the host cannot read. Thread-safe.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  // Nothing if the node has no kernel here.
  virtual std::optional<Residence> Accept(const Node& node) const = 0;
  virtual const KernelRegistry& kernels() const = 0;
  virtual absl::StatusOr<std::shared_ptr<Stream>> OpenStream() const = 0;

  // How many blocks of generated code can surely run at once; 0 if none can be loaded.
  virtual int processors() const = 0;
  virtual absl::StatusOr<std::shared_ptr<const DeviceCode>> Load(const std::string& ptx,
                                                                 const std::string& name) const = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_ACCELERATOR_H_
