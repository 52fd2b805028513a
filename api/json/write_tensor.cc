#include "api/json/write_tensor.h"

#include <charconv>
#include <cmath>
#include <span>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "api/json/quote.h"
#include "api/json/write_float.h"
#include "framework/base/errors.h"
#include "framework/tensor/narrow_float.h"

namespace runnel {
namespace {

// A tensor with no elements takes no memory, whatever its other axes, but its empty lists do.
constexpr int64_t kMaxEmptyLists = int64_t{1} << 24;

char* Copy(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

template <typename T>
char* WriteNumber(T value, JsonDialect dialect, char* out) {
  if constexpr (std::is_same_v<T, bool>) {
    return Copy(value ? "true" : "false", out);
  } else {
    if constexpr (std::is_floating_point_v<T>) {
      if (dialect == JsonDialect::kServing) return WriteServingFloat(value, out);
      if (std::isnan(value)) return Copy("\"NaN\"", out);
      if (std::isinf(value)) return Copy(value > 0 ? "\"Infinity\"" : "\"-Infinity\"", out);
      // Parsers take -0 for the integer 0.
      if (value == 0 && std::signbit(value)) return Copy("-0.0", out);
    }
    return std::to_chars(out, out + kMaxFloatChars, value).ptr;
  }
}

struct Writer {
  template <typename T>
  void AppendLists(int axis, const T*& next) {
    if (axis == shape.rank()) return AppendValues(std::span(next++, 1));
    out += '[';
    if (axis + 1 == shape.rank()) {
      AppendValues(std::span(next, shape.back()));
      next += shape.back();
    } else {
      for (int64_t i = 0; i < shape.dim(axis); ++i) {
        if (i > 0) out += ", ";
        AppendLists(axis + 1, next);
      }
    }
    out += ']';
  }

  template <typename T>
  void AppendValues(std::span<const T> values) {
    char buffer[2048];
    char* end = buffer;
    for (const T value : values) {
      if (std::end(buffer) - end < kMaxFloatChars + 2)
        out.append(buffer, std::exchange(end, buffer));
      end = Copy(", ", WriteNumber(value, dialect, end));
    }
    if (end != buffer) out.append(buffer, end - 2);
  }

  void AppendValues(std::span<const std::string> values) {
    for (const std::string& value : values) {
      if (&value != values.data()) out += ", ";
      out += !prefers_base64 && IsUtf8(value)
                 ? QuoteJson(value)
                 : absl::StrCat(R"({"b64":")", absl::Base64Escape(value), "\"}");
    }
  }

  const Shape& shape;
  JsonDialect dialect;
  bool prefers_base64;
  std::string& out;
};

}  // namespace

bool HasJsonForm(DataType dtype) {
  return (kRealTypes | TypeSet{DataType::kBool, DataType::kString}).contains(dtype);
}

absl::Status AppendJsonTensor(const Tensor& tensor, JsonDialect dialect, std::string& out,
                              bool prefers_base64) {
  if (!HasJsonForm(tensor.dtype()))
    return InvalidArgument("Failed to write JSON value for tensor type: %v", tensor.dtype());
  if (tensor.size() == 0) {
    const std::span<const int64_t> dims = tensor.shape().dims();
    const auto empty_axis = static_cast<int>(std::ranges::find(dims, 0) - dims.begin());
    if (tensor.shape().Elements(0, empty_axis) > kMaxEmptyLists / (empty_axis + 1))
      return InvalidArgument("%s has too many empty lists for JSON", tensor.Describe());
  }
  if (tensor.dtype() == DataType::kFloat16 || tensor.dtype() == DataType::kBfloat16) {
    ASSIGN_OR_RETURN(Tensor wide, Tensor::Allocate(DataType::kFloat32, tensor.shape()));
    WidenToFloat(tensor.dtype(), tensor.data<uint16_t>(), wide.data<float>(), wide.size());
    return AppendJsonTensor(wide, dialect, out);
  }
  const auto append = [&]<typename T>() {
    const T* next = tensor.data<T>();
    Writer{tensor.shape(), dialect, prefers_base64, out}.AppendLists(0, next);
  };
  if (!VisitType<float, double, bool, std::string>(tensor.dtype(), append))
    VisitIntegerType(tensor.dtype(), append);
  return absl::OkStatus();
}

}  // namespace runnel
