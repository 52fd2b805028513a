#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

#include "absl/strings/match.h"
#include "api/c/c_devices.h"
#include "api/c/c_status.h"
#include "api/c/eager_custom_device.h"
#include "api/c/eager_types.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api_experimental.h"
#include "tensorflow/c/eager/c_api_experimental.h"

struct TFE_TensorDebugInfo {
  runnel::Shape shape;
};

namespace runnel {
namespace {

template <typename T>
T Ask(const TFE_TensorHandle* handle, TF_Status* status, T on_failure,
      absl::FunctionRef<absl::StatusOr<T>()> question) {
  return Report<T>(status, on_failure, [&]() -> absl::StatusOr<T> {
    if (handle == nullptr) return InvalidArgument("the handle is null");
    return question();
  });
}

template <typename T>
T AskShape(const TFE_TensorHandle* handle, TF_Status* status, T on_failure,
           absl::FunctionRef<absl::StatusOr<T>(const Shape&)> question) {
  return Ask<T>(handle, status, on_failure, [&]() -> absl::StatusOr<T> {
    ASSIGN_OR_RETURN(const Shape shape, ShapeOf(*handle));
    return question(shape);
  });
}

// The type of the real device that `name` is, or is short for.
absl::StatusOr<std::string> TypeOfDevice(const TFE_Context& context, std::string_view name) {
  const TF_DeviceList list(context.context.options(), context.logical_cpus);
  for (const TF_DeviceList::Entry& device : list.devices) {
    const std::string_view last_part =
        std::string_view(device.name).substr(device.name.rfind(device.type));
    if (name.empty() || absl::EndsWithIgnoreCase(name, last_part)) return device.type;
  }
  return InvalidArgument("there is no device '%s'", name);
}

// Takes over what a host's callback has made.
absl::StatusOr<TFE_TensorHandle*> FromCallback(
    absl::FunctionRef<TFE_TensorHandle*(TF_Status*)> call) {
  TF_Status status;
  std::unique_ptr<TFE_TensorHandle> handle(call(&status));
  RETURN_IF_ERROR(OutcomeOf(status));
  return handle.release();
}

absl::StatusOr<TFE_TensorHandle*> Pack(TFE_Context* context, std::span<TFE_TensorHandle*> handles) {
  if (handles.empty() || std::ranges::count(handles, nullptr) > 0)
    return InvalidArgument("there must be handles to pack, and none may be null");
  const TF_Tensor& first = handles[0]->tensor;
  for (const TFE_TensorHandle* handle : handles) {
    if (handle->custom == nullptr) continue;
    const CustomDevice& device = *handle->custom->device;
    if (device.callbacks.pack == nullptr)
      return Unimplemented("device '%s' does not pack", device.name);
    return FromCallback([&](TF_Status* status) {
      return device.callbacks.pack(context, handles.data(), static_cast<int>(handles.size()),
                                   status, device.info);
    });
  }
  for (const TFE_TensorHandle* handle : handles) {
    if (handle->tensor.dtype != first.dtype || handle->tensor.shape != first.shape) {
      return InvalidArgument("cannot pack %v%v with %v%v", first.dtype, first.shape,
                             handle->tensor.dtype, handle->tensor.shape);
    }
  }
  return new TFE_TensorHandle{first};
}

absl::StatusOr<std::unique_ptr<TF_Tensor>> AllocateHostTensor(TF_DataType dtype,
                                                              const int64_t* dims, int num_dims) {
  if (num_dims < 0 || num_dims > kMaxRank) return InvalidArgument("a rank cannot be %d", num_dims);
  const Shape shape(std::span(dims, num_dims));
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(static_cast<DataType>(dtype), shape));
  ASSIGN_OR_RETURN(TF_Tensor* const made, NewCTensor(std::move(tensor)));
  return std::unique_ptr<TF_Tensor>(made);
}

}  // namespace
}  // namespace runnel

using runnel::Ask;
using runnel::AskShape;
using runnel::Shape;

TF_Tensor* TFE_AllocateHostTensor(TFE_Context* /*context*/, TF_DataType dtype, const int64_t* dims,
                                  int num_dims, TF_Status* status) {
  return runnel::Report<TF_Tensor*>(status, nullptr, [&]() -> absl::StatusOr<TF_Tensor*> {
    ASSIGN_OR_RETURN(auto tensor, runnel::AllocateHostTensor(dtype, dims, num_dims));
    return tensor.release();
  });
}

TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status) {
  return runnel::ReportNew<TFE_TensorHandle>(status, [&]() -> absl::StatusOr<TFE_TensorHandle> {
    if (tensor == nullptr) return runnel::InvalidArgument("the tensor is null");
    return TFE_TensorHandle{*tensor};
  });
}

TFE_TensorHandle* TFE_NewTensorHandleFromTensor(TFE_Context* /*context*/, TF_Tensor* tensor,
                                                TF_Status* status) {
  return TFE_NewTensorHandle(tensor, status);
}

TFE_TensorHandle* TFE_NewTensorHandleFromScalar(TF_DataType dtype, void* data, size_t length,
                                                TF_Status* status) {
  return runnel::ReportNew<TFE_TensorHandle>(status, [&]() -> absl::StatusOr<TFE_TensorHandle> {
    if (length == 0 || length != TF_DataTypeSize(dtype))
      return runnel::InvalidArgument("%d bytes are not one number of that dtype", length);
    ASSIGN_OR_RETURN(const auto tensor, runnel::AllocateHostTensor(dtype, nullptr, 0));
    std::memcpy(tensor->data, data, length);
    return TFE_TensorHandle{*tensor};
  });
}

TFE_TensorHandle* TFE_NewTensorHandleFromDeviceMemory(TFE_Context* context, const char* device,
                                                      TF_DataType dtype, const int64_t* dims,
                                                      int num_dims, void* data, size_t length,
                                                      void (*deallocator)(void*, size_t, void*),
                                                      void* argument, TF_Status* status) {
  return runnel::ReportNew<TFE_TensorHandle>(status, [&]() -> absl::StatusOr<TFE_TensorHandle> {
    std::shared_ptr<void> keeper(data, [=](void* memory) {
      if (deallocator != nullptr) deallocator(memory, length, argument);
    });
    ASSIGN_OR_RETURN(const std::string type, runnel::TypeOfDevice(*context, device));
    if (type != "CPU") return runnel::InvalidArgument("a handle's memory must be the CPU's");
    // Without a deallocator, this borrows the memory at any alignment.
    const std::unique_ptr<TF_Tensor> tensor(
        TF_NewTensor(dtype, dims, num_dims, data, length, nullptr, nullptr));
    if (tensor == nullptr)
      return runnel::InvalidArgument("%d bytes cannot hold a tensor of that dtype and shape",
                                     length);
    tensor->keeper = std::move(keeper);
    return TFE_TensorHandle{*tensor};
  });
}

TFE_TensorHandle* TFE_CreatePackedTensorHandle(TFE_Context* context, TFE_TensorHandle** handles,
                                               int* count, TF_Status* status) {
  return runnel::Report<TFE_TensorHandle*>(status, nullptr, [&] {
    return runnel::Pack(context, {handles, handles + std::max(*count, 0)});
  });
}

TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<TF_Tensor*>(handle, status, nullptr, [&]() -> absl::StatusOr<TF_Tensor*> {
    ASSIGN_OR_RETURN(TF_Tensor tensor, runnel::HostTensorOf(*handle));
    return new TF_Tensor(std::move(tensor));
  });
}

TFE_TensorHandle* TFE_TensorHandleCopySharingTensor(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<TFE_TensorHandle*>(handle, status, nullptr,
                                [&] { return new TFE_TensorHandle(*handle); });
}

TFE_TensorHandle* TFE_TensorHandleCopyToDevice(TFE_TensorHandle* handle, TFE_Context* context,
                                               const char* device, TF_Status* status) {
  return Ask<TFE_TensorHandle*>(
      handle, status, nullptr, [&]() -> absl::StatusOr<TFE_TensorHandle*> {
        if (const auto custom = runnel::FindCustomDevice(*context, device)) {
          return runnel::FromCallback([&](TF_Status* outcome) {
            return custom->callbacks.copy_tensor_to_device(context, handle, outcome, custom->info);
          });
        }
        RETURN_IF_ERROR(runnel::TypeOfDevice(*context, device).status());
        ASSIGN_OR_RETURN(TF_Tensor tensor, runnel::HostTensorOf(*handle));
        return new TFE_TensorHandle{std::move(tensor)};
      });
}

void TFE_DeleteTensorHandle(TFE_TensorHandle* handle) { delete handle; }

TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle) {
  return TF_TensorType(&handle->tensor);
}

int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status) {
  return AskShape<int>(handle, status, -1, [](const Shape& shape) { return shape.rank(); });
}

int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int axis, TF_Status* status) {
  return AskShape<int64_t>(handle, status, -1, [&](const Shape& shape) -> absl::StatusOr<int64_t> {
    if (axis < 0 || axis >= shape.rank())
      return runnel::InvalidArgument("the shape %v has no axis %d", shape, axis);
    return shape.dim(axis);
  });
}

int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status) {
  return AskShape<int64_t>(handle, status, -1,
                           [](const Shape& shape) { return shape.num_elements(); });
}

const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<const char*>(handle, status, nullptr, [&] {
    return handle->custom == nullptr ? runnel::kCpuName : handle->custom->device->name.c_str();
  });
}

const char* TFE_TensorHandleBackingDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return TFE_TensorHandleDeviceName(handle, status);
}

const char* TFE_TensorHandleDeviceType(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<const char*>(handle, status, nullptr, [&] {
    return handle->custom == nullptr ? "CPU" : handle->custom->device->type.c_str();
  });
}

int TFE_TensorHandleDeviceID(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<int>(handle, status, -1,
                  [&] { return handle->custom == nullptr ? 0 : handle->custom->device->id; });
}

void* TFE_TensorHandleDevicePointer(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<void*>(handle, status, nullptr, [&] {
    return handle->custom == nullptr ? handle->tensor.data : handle->custom->data;
  });
}

size_t TFE_TensorHandleDeviceMemorySize(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<size_t>(handle, status, 0, [&]() -> absl::StatusOr<size_t> {
    if (handle->custom == nullptr) return handle->tensor.bytes;
    return runnel::InvalidArgument("only its custom device knows the size of this handle");
  });
}

void TFE_TensorHandleGetStatus(TFE_TensorHandle* handle, TF_Status* status) {
  Ask<bool>(handle, status, false, [] { return true; });
}

TFE_TensorDebugInfo* TFE_TensorHandleTensorDebugInfo(TFE_TensorHandle* handle, TF_Status* status) {
  return AskShape<TFE_TensorDebugInfo*>(
      handle, status, nullptr, [](const Shape& shape) { return new TFE_TensorDebugInfo{shape}; });
}

void TFE_DeleteTensorDebugInfo(TFE_TensorDebugInfo* info) { delete info; }
int TFE_TensorDebugInfoOnDeviceNumDims(TFE_TensorDebugInfo* info) { return info->shape.rank(); }

int64_t TFE_TensorDebugInfoOnDeviceDim(TFE_TensorDebugInfo* info, int axis) {
  return axis >= 0 && axis < info->shape.rank() ? info->shape.dim(axis) : -1;
}
