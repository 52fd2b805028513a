#include "api/c/eager_custom_device.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "api/c/c_devices.h"
#include "api/c/c_status.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

absl::Status Register(std::shared_ptr<CustomDevice> device) {
  const std::vector<std::string_view> parts = absl::StrSplit(device->name, absl::ByAnyChar("/:"));
  if (parts.size() != 10 || parts[7] != "device" || !absl::SimpleAtoi(parts[9], &device->id)) {
    return InvalidArgument("'%s' must be like /job:localhost/replica:0/task:0/device:CUSTOM:0",
                           device->name);
  }
  device->type = parts[8];
  TFE_Context& context = *device->context;
  const absl::MutexLock lock(context.mutex);
  if (device->name == kCpuName || device->name == kGpuName ||
      !context.custom_devices.emplace(device->name, device).second)
    return AlreadyExists("there is a device '%s' already", device->name);
  context.has_custom_devices = true;
  return absl::OkStatus();
}

}  // namespace

std::shared_ptr<const CustomDevice> FindCustomDevice(TFE_Context& context, std::string_view name) {
  if (!context.has_custom_devices) return nullptr;
  const absl::MutexLock lock(context.mutex);
  const auto found = context.custom_devices.find(name);
  return found == context.custom_devices.end() ? nullptr : found->second;
}

absl::StatusOr<std::shared_ptr<const CustomDevice>> CustomDeviceFor(const TFE_Op& op) {
  std::shared_ptr<const CustomDevice> device = FindCustomDevice(*op.context, op.device);
  if (device != nullptr) return device;
  for (const std::unique_ptr<TFE_TensorHandle>& input : op.inputs) {
    if (input->custom == nullptr) continue;
    if (device != nullptr && device != input->custom->device) {
      return InvalidArgument("%s has inputs on both '%s' and '%s'", op.def->name, device->name,
                             input->custom->device->name);
    }
    device = input->custom->device;
  }
  if (device == nullptr || device->callbacks.shall_pin_to_this_device == nullptr) return device;
  TF_Status status;
  const bool is_pinned = device->callbacks.shall_pin_to_this_device(&op, &status);
  RETURN_IF_ERROR(OutcomeOf(status));
  return is_pinned ? device : nullptr;
}

absl::StatusOr<TF_Tensor> HostTensorOf(TFE_TensorHandle& handle) {
  if (handle.custom == nullptr) return handle.tensor;
  const CustomDevice& device = *handle.custom->device;
  TF_Status status;
  const std::unique_ptr<TFE_TensorHandle> copy(device.callbacks.copy_tensor_from_device(
      device.context, &handle, kCpuName, &status, device.info));
  RETURN_IF_ERROR(OutcomeOf(status));
  if (copy == nullptr || copy->custom != nullptr)
    return Internal("device '%s' gave no copy on the CPU", device.name);
  return copy->tensor;
}

absl::StatusOr<Shape> ShapeOf(const TFE_TensorHandle& handle) {
  if (handle.custom == nullptr) return handle.tensor.shape;
  const CustomTensor& tensor = *handle.custom;
  TF_Status status;
  const int rank = tensor.methods.num_dims(tensor.data, &status);
  Shape shape;
  while (status.code == TF_OK && shape.rank() < rank)
    shape.Append(tensor.methods.dim(tensor.data, shape.rank(), &status));
  RETURN_IF_ERROR(OutcomeOf(status));
  return shape;
}

}  // namespace runnel

void TFE_RegisterCustomDevice(TFE_Context* context, TFE_CustomDevice device, const char* name,
                              void* device_info, TF_Status* status) {
  runnel::Report(status, [&] {
    return runnel::Register(
        std::make_shared<runnel::CustomDevice>(device, device_info, context, name));
  });
}

bool TFE_IsCustomDevice(TFE_Context* context, const char* name) {
  return runnel::FindCustomDevice(*context, name) != nullptr;
}

TFE_TensorHandle* TFE_NewCustomDeviceTensorHandle(TFE_Context* context, const char* device,
                                                  TF_DataType dtype, void* data,
                                                  TFE_CustomDeviceTensorHandle methods,
                                                  TF_Status* status) {
  return runnel::ReportNew<TFE_TensorHandle>(status, [&]() -> absl::StatusOr<TFE_TensorHandle> {
    auto tensor = std::make_shared<runnel::CustomTensor>(
        methods, data, runnel::FindCustomDevice(*context, device));
    if (tensor->device == nullptr)
      return runnel::InvalidArgument("there is no custom device '%s'", device);
    return TFE_TensorHandle{{.dtype = static_cast<runnel::DataType>(dtype), .shape = {}},
                            std::move(tensor)};
  });
}
