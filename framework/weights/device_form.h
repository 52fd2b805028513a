#ifndef RUNNEL_FRAMEWORK_WEIGHTS_DEVICE_FORM_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_DEVICE_FORM_H_

#include "absl/status/statusor.h"
#include "framework/tensor.h"

namespace runnel {

class Stream;
class WeightStore;

// Returns the copy of a plain weight in the memory of the stream's device. Any stream may use it.
absl::StatusOr<Tensor> GetDeviceForm(const Tensor& weight, WeightStore& store, Stream& stream);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_DEVICE_FORM_H_
