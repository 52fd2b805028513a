#ifndef RUNNEL_TOOLS_COMMAND_JSON_TENSOR_H_
#define RUNNEL_TOOLS_COMMAND_JSON_TENSOR_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common_runtime/formats/saved_model.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A tensor in JSON is a value, or lists of lists of values. Floats that are not finite are the
// strings "NaN", "Infinity" and "-Infinity", which are read without their quotes too. Bytes that
// are not UTF-8 are {"b64": "..."}.

// A value that `dtype` cannot hold is an error.
absl::StatusOr<Tensor> ParseJsonTensor(std::string_view text, DataType dtype);

// An object with a member for each input that it gives, or a request to TensorFlow Serving in its
// `inputs` or `instances` form.
absl::StatusOr<std::map<std::string, Tensor>> ParseJsonInputs(std::string_view text,
                                                              const Signature& signature);

// The `signature_name` of such a request, or nothing.
std::string RequestedSignature(std::string_view text);

absl::StatusOr<std::string> FormatJsonTensors(const std::map<std::string, Tensor>& tensors);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_JSON_TENSOR_H_
