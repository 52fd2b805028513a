#include "framework/weights/device_form.h"

#include "absl/strings/str_cat.h"
#include "framework/device_memory.h"
#include "framework/errors.h"
#include "framework/stream.h"
#include "framework/weights/weight_store.h"

namespace runnel {

absl::StatusOr<Tensor> GetDeviceForm(const Tensor& weight, WeightStore& store, Stream& stream) {
  const auto upload = [&]() -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(Tensor copy,
                     Tensor::Allocate(weight.dtype(), weight.shape(), stream.memory()->lasting()));
    RETURN_IF_ERROR(stream.CopyToDevice(weight.data(), copy.data(), weight.byte_size()));
    RETURN_IF_ERROR(stream.Wait());
    return copy;
  };
  ASSIGN_OR_RETURN(const Tensor copy,
                   store.GetForm(weight, absl::StrCat(weight.size(), " on the device"), upload));
  return copy.View(weight.shape());
}

}  // namespace runnel
