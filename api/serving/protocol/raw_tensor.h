#ifndef RUNNEL_API_SERVING_PROTOCOL_RAW_TENSOR_H_
#define RUNNEL_API_SERVING_PROTOCOL_RAW_TENSOR_H_

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "framework/base/errors.h"
#include "framework/tensor/tensor.h"

namespace runnel::serving {

// Fails unless a tensor can have these sizes.
absl::StatusOr<Shape> ConcreteShape(std::span<const int64_t> sizes);

// Elements as they lie in memory. A string is a little-endian length of four bytes, then its bytes.
absl::StatusOr<Tensor> TensorFromRaw(DataType dtype, const Shape& shape, std::string_view bytes);
void AppendRaw(const Tensor& tensor, std::string& out);

// A vector of the values in a repeated field of a message. T is a complex element's part.
template <typename T, typename Field>
absl::StatusOr<Tensor> VectorOf(DataType dtype, const Field& field) {
  const auto parts = static_cast<int>(ElementSize(dtype) / sizeof(T));
  if (field.size() % parts != 0) return InvalidArgument("a complex value lacks its second part");
  if constexpr (std::is_integral_v<T> && sizeof(T) < sizeof(field[0])) {
    for (const auto value : field) {
      if (!std::in_range<T>(value)) return InvalidArgument("%d is not a value of %v", value, dtype);
    }
  }
  ASSIGN_OR_RETURN(Tensor values, Tensor::Allocate(dtype, {field.size() / parts}));
  std::copy(field.begin(), field.end(), values.data<T>());
  return values;
}

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_PROTOCOL_RAW_TENSOR_H_
