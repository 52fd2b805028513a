#include "tools/command/convert_input.h"

#include <cmath>
#include <limits>
#include <type_traits>

#include "framework/base/errors.h"
#include "framework/tensor/narrow_float.h"
#include "framework/tensor/tensor_text.h"

namespace runnel {
namespace {

using Exact = long double;  // Holds any value of every real dtype.

template <typename Visitor>
bool VisitNativeType(DataType dtype, Visitor visit) {
  return VisitType<float, double>(dtype, visit) || VisitIntegerType(dtype, visit);
}

Exact Load(const Tensor& tensor, int64_t index) {
  Exact value = 0;
  if (VisitNativeType(tensor.dtype(), [&]<typename T>() { value = tensor.data<T>()[index]; }))
    return value;
  float wide = 0;
  WidenToFloat(tensor.dtype(), tensor.data<uint16_t>() + index, &wide, 1);
  return wide;
}

void Store(Exact value, Tensor& tensor, int64_t index) {
  const auto store = [&]<typename T>() {
    using Limits = std::numeric_limits<T>;
    const bool is_defined =
        std::is_floating_point_v<T> || (value >= Limits::lowest() && value <= Limits::max());
    tensor.data<T>()[index] = is_defined ? static_cast<T>(value) : T{};
  };
  if (VisitNativeType(tensor.dtype(), store)) return;
  const auto wide = static_cast<float>(value);
  NarrowFromFloat(tensor.dtype(), &wide, tensor.data<uint16_t>() + index, 1);
}

}  // namespace

absl::StatusOr<Tensor> ConvertInput(const Tensor& given, DataType dtype) {
  if (given.dtype() == dtype || !kRealTypes.contains(given.dtype()) || !kRealTypes.contains(dtype))
    return given;
  const bool may_round = kFloatTypes.contains(given.dtype()) && kFloatTypes.contains(dtype);
  ASSIGN_OR_RETURN(Tensor converted, Tensor::Allocate(dtype, given.shape()));
  for (int64_t i = 0; i < given.size(); ++i) {
    const Exact value = Load(given, i);
    Store(value, converted, i);
    const Exact stored = Load(converted, i);
    if (may_round ? std::isfinite(stored) != std::isfinite(value) : stored != value) {
      return InvalidArgument(
          "element %d is %s, which the model's %v cannot hold; if a change is meant, make it with "
          "astype",
          i, FormatElement(given, i), dtype);
    }
  }
  return converted;
}

}  // namespace runnel
