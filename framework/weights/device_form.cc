#include "framework/weights/device_form.h"

#include "absl/strings/str_format.h"
#include "framework/base/errors.h"
#include "framework/execution/stream.h"
#include "framework/memory/device_memory.h"
#include "framework/weights/weight.h"

namespace runnel {

absl::StatusOr<Tensor> GetDeviceForm(Weight& weight, Stream& stream) {
  Allocator& memory = stream.memory()->lasting();
  const auto upload = [&](const Tensor& plain) -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(Tensor copy, Tensor::Allocate(plain.dtype(), plain.shape(), memory));
    RETURN_IF_ERROR(stream.CopyToDevice(plain.data(), copy.data(), plain.byte_size()));
    RETURN_IF_ERROR(stream.Wait());
    return copy;
  };
  // Sessions that share a graph share its weights, but each has device memory of its own.
  return weight.Form(absl::StrFormat("in device memory %p", &memory), upload);
}

}  // namespace runnel
