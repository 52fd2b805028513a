#ifndef RUNNEL_API_C_EAGER_CUSTOM_DEVICE_H_
#define RUNNEL_API_C_EAGER_CUSTOM_DEVICE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "api/c/eager_types.h"
#include "tensorflow/c/eager/c_api_experimental.h"

namespace runnel {

// A device that is a host's callbacks.
struct CustomDevice {
  ~CustomDevice() { callbacks.delete_device(info); }

  TFE_CustomDevice callbacks;
  void* info;
  TFE_Context* context;
  std::string name, type = {};
  int id = 0;
};

struct CustomTensor {
  ~CustomTensor() { methods.deallocator(data); }

  TFE_CustomDeviceTensorHandle methods;
  void* data;
  std::shared_ptr<const CustomDevice> device = nullptr;
};

// Null if there is none of that name.
std::shared_ptr<const CustomDevice> FindCustomDevice(TFE_Context& context, std::string_view name);
// Null if the op is to run on a real device.
absl::StatusOr<std::shared_ptr<const CustomDevice>> CustomDeviceFor(const TFE_Op& op);

// These two take any handle, and ask its custom device if it has one.
absl::StatusOr<TF_Tensor> HostTensorOf(TFE_TensorHandle& handle);
absl::StatusOr<Shape> ShapeOf(const TFE_TensorHandle& handle);

}  // namespace runnel

#endif  // RUNNEL_API_C_EAGER_CUSTOM_DEVICE_H_
