#ifndef RUNNEL_API_SERVING_PROTOCOL_TENSOR_MESSAGE_H_
#define RUNNEL_API_SERVING_PROTOCOL_TENSOR_MESSAGE_H_

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace tensorflow {
class TensorProto;
}  // namespace tensorflow

namespace runnel::serving {

// A list of values that is too short repeats its last. What that adds is taken from `spare_bytes`,
// and is an error if it is more.
absl::StatusOr<Tensor> TensorFromMessage(const tensorflow::TensorProto& message,
                                         size_t& spare_bytes);

// Uses the typed fields, or with `as_content` the bytes of `tensor_content`.
absl::Status TensorToMessage(const Tensor& tensor, bool as_content,
                             tensorflow::TensorProto& message);

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_PROTOCOL_TENSOR_MESSAGE_H_
