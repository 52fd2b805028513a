#ifndef RUNNEL_FRAMEWORK_WEIGHTS_DEVICE_FORM_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_DEVICE_FORM_H_

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

class Stream;
class Weight;

// Returns the copy of a weight in the memory of the stream's device. Any stream of the session may
// use it. The weight must be in the session's store.
absl::StatusOr<Tensor> GetDeviceForm(Weight& weight, Stream& stream);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_DEVICE_FORM_H_
