#include "framework/tensor/tensor_text.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "framework/tensor/narrow_float.h"

namespace runnel {
namespace {

template <typename T>
std::string FormatComplex(const T* parts) {
  return absl::StrCat("(", parts[0], ",", parts[1], ")");
}

}  // namespace

std::string FormatElement(const Tensor& tensor, int64_t index) {
  switch (tensor.dtype()) {
    case DataType::kFloat32:
      return absl::StrCat(tensor.data<float>()[index]);
    case DataType::kFloat64:
      return absl::StrCat(tensor.data<double>()[index]);
    case DataType::kFloat16:
    case DataType::kBfloat16: {
      float value = 0;
      WidenToFloat(tensor.dtype(), tensor.data<uint16_t>() + index, &value, 1);
      return absl::StrCat(value);
    }
    case DataType::kComplex64:
      return FormatComplex(tensor.data<float>() + 2 * index);
    case DataType::kComplex128:
      return FormatComplex(tensor.data<double>() + 2 * index);
    case DataType::kBool:
      return tensor.data<uint8_t>()[index] != 0 ? "true" : "false";
    case DataType::kUint64:
      return absl::StrCat(tensor.data<uint64_t>()[index]);
    case DataType::kString:
      return absl::StrCat("\"", absl::Utf8SafeCEscape(tensor.data<std::string>()[index]), "\"");
    default:
      if (kIntegerTypes.contains(LevelType(tensor.dtype())))
        return absl::StrCat(tensor.IntAt(index));
      return absl::StrCat("<", tensor.dtype(), ">");
  }
}

std::string SummarizeElements(const Tensor& tensor, int64_t limit) {
  std::string text;
  for (int64_t i = 0; i < std::min(limit, tensor.size()); ++i) {
    absl::StrAppend(&text, i > 0 ? " " : "", FormatElement(tensor, i));
  }
  if (tensor.size() > limit) text += " ...";
  return text;
}

}  // namespace runnel
