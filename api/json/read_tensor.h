#ifndef RUNNEL_API_JSON_READ_TENSOR_H_
#define RUNNEL_API_JSON_READ_TENSOR_H_

#include <span>

#include "absl/status/statusor.h"
#include "api/json/json.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A tensor in JSON is a value, or lists of lists of values. A string may be {"b64": "..."}. A value
// that `dtype` cannot hold is an error.
absl::StatusOr<Tensor> ReadJsonTensor(const Json& json, DataType dtype, JsonDialect dialect);

// As ReadJsonTensor for a list of `rows`, of which there is at least one.
absl::StatusOr<Tensor> StackJsonTensors(std::span<const Json* const> rows, DataType dtype,
                                        JsonDialect dialect);

// Decodes a string or a {"b64": "..."}. Returns false for anything else.
bool ReadJsonBytes(const Json& json, std::string& bytes);

// TensorFlow's name for a dtype, as its messages have it: "float" for float32.
std::string TensorFlowName(DataType dtype);

}  // namespace runnel

#endif  // RUNNEL_API_JSON_READ_TENSOR_H_
