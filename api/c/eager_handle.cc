#include "absl/strings/match.h"
#include "api/c/c_devices.h"
#include "api/c/c_status.h"
#include "api/c/eager_types.h"
#include "framework/errors.h"

namespace runnel {

namespace {

template <typename T>
T Ask(const TFE_TensorHandle* handle, TF_Status* status, T on_failure,
      absl::FunctionRef<absl::StatusOr<T>(const TF_Tensor&)> question) {
  return Report<T>(status, on_failure, [&]() -> absl::StatusOr<T> {
    if (handle == nullptr) return InvalidArgument("the handle is null");
    return question(handle->tensor);
  });
}

}  // namespace

}  // namespace runnel

using runnel::Ask;

TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status) {
  return runnel::ReportNew<TFE_TensorHandle>(status, [&]() -> absl::StatusOr<TFE_TensorHandle> {
    if (tensor == nullptr) return runnel::InvalidArgument("the tensor is null");
    return TFE_TensorHandle{*tensor};
  });
}

TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<TF_Tensor*>(handle, status, nullptr,
                         [](const TF_Tensor& tensor) { return new TF_Tensor(tensor); });
}

TFE_TensorHandle* TFE_TensorHandleCopySharingTensor(TFE_TensorHandle* handle, TF_Status* status) {
  return TFE_NewTensorHandle(handle == nullptr ? nullptr : &handle->tensor, status);
}

TFE_TensorHandle* TFE_TensorHandleCopyToDevice(TFE_TensorHandle* handle, TFE_Context* context,
                                               const char* device, TF_Status* status) {
  return Ask<TFE_TensorHandle*>(
      handle, status, nullptr, [&](const TF_Tensor& tensor) -> absl::StatusOr<TFE_TensorHandle*> {
        const bool has_gpu = TF_DeviceList(context->context.options()).count > 1;
        const auto is = [&](std::string_view name) {
          return absl::EndsWithIgnoreCase(device, name);
        };
        if (*device != '\0' && !is("CPU:0") && !(has_gpu && is("GPU:0")))
          return runnel::InvalidArgument("there is no device '%s'", device);
        return new TFE_TensorHandle{tensor};
      });
}

void TFE_DeleteTensorHandle(TFE_TensorHandle* handle) { delete handle; }

TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle) {
  return TF_TensorType(&handle->tensor);
}

int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<int>(handle, status, -1, [](const TF_Tensor& tensor) { return tensor.shape.rank(); });
}

int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int axis, TF_Status* status) {
  return Ask<int64_t>(handle, status, -1, [&](const TF_Tensor& tensor) -> absl::StatusOr<int64_t> {
    if (axis < 0 || axis >= tensor.shape.rank())
      return runnel::InvalidArgument("the shape %v has no axis %d", tensor.shape, axis);
    return tensor.shape.dim(axis);
  });
}

int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<int64_t>(handle, status, -1,
                      [](const TF_Tensor& tensor) { return tensor.shape.num_elements(); });
}

const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return Ask<const char*>(handle, status, nullptr,
                          [](const TF_Tensor&) { return runnel::kCpuName; });
}

const char* TFE_TensorHandleBackingDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return TFE_TensorHandleDeviceName(handle, status);
}
