#ifndef RUNNEL_API_JSON_WRITE_TENSOR_H_
#define RUNNEL_API_JSON_WRITE_TENSOR_H_

#include <string>

#include "absl/status/status.h"
#include "api/json/json.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Whether JSON can hold the elements of `dtype`.
bool HasJsonForm(DataType dtype);

// Appends `tensor` as a value, or as lists of lists. A string is written as {"b64": "..."} if it is
// not UTF-8, or with `prefers_base64`.
absl::Status AppendJsonTensor(const Tensor& tensor, JsonDialect dialect, std::string& out,
                              bool prefers_base64 = false);

}  // namespace runnel

#endif  // RUNNEL_API_JSON_WRITE_TENSOR_H_
