#include "kernels/cpu/strings/parse_element.h"

#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "framework/base/errors.h"

namespace runnel {

absl::Status ParseElement(std::string_view text, Tensor& tensor, int64_t index) {
  bool parsed = true;
  if (tensor.dtype() == DataType::kString) {
    tensor.data<std::string>()[index] = text;
  } else if (tensor.dtype() == DataType::kFloat32) {
    parsed = absl::SimpleAtof(text, tensor.data<float>() + index);
  } else if (tensor.dtype() == DataType::kFloat64) {
    parsed = absl::SimpleAtod(text, tensor.data<double>() + index);
  } else if (!VisitType<int32_t, int64_t, uint32_t, uint64_t>(tensor.dtype(), [&]<typename T>() {
               parsed = absl::SimpleAtoi(text, tensor.data<T>() + index);
             })) {
    return InvalidArgument("text cannot be read as %v", tensor.dtype());
  }
  if (parsed) return absl::OkStatus();
  return InvalidArgument("'%s' is not a valid %v", absl::Utf8SafeCEscape(text.substr(0, 100)),
                         tensor.dtype());
}

}  // namespace runnel
