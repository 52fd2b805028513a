#ifndef RUNNEL_TOOLS_COMMAND_CONVERT_INPUT_H_
#define RUNNEL_TOOLS_COMMAND_CONVERT_INPUT_H_

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Gives an array of real numbers the real dtype that its input takes, since NumPy makes float64 and
// int64 unless told otherwise. A float may round to a narrower one. Any other change of value is an
// error. Other dtypes stay as they are.
absl::StatusOr<Tensor> ConvertInput(const Tensor& given, DataType dtype);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_CONVERT_INPUT_H_
