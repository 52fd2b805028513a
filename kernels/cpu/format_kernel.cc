#include "kernels/cpu/format_kernel.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framework/errors.h"
#include "framework/narrow_float.h"
#include "framework/tensor_text.h"

namespace runnel {

namespace {

// The usual number of digits if that gives the value back, and otherwise enough to be sure.
std::string FormatExactly(float value) {
  const std::string text = absl::StrFormat("%.6g", value);
  float parsed = 0;
  return absl::SimpleAtof(text, &parsed) && parsed == value ? text : absl::StrFormat("%.9g", value);
}

std::string FormatExactly(double value) {
  const std::string text = absl::StrFormat("%.15g", value);
  double parsed = 0;
  return absl::SimpleAtod(text, &parsed) && parsed == value ? text
                                                            : absl::StrFormat("%.17g", value);
}

std::string ElementText(const Tensor& tensor, int64_t index) {
  switch (tensor.dtype()) {
    case DataType::kFloat32:
      return FormatExactly(tensor.data<float>()[index]);
    case DataType::kFloat64:
      return FormatExactly(tensor.data<double>()[index]);
    case DataType::kFloat16:
    case DataType::kBfloat16: {
      float value = 0;
      WidenToFloat(tensor.dtype(), tensor.data<uint16_t>() + index, &value, 1);
      return FormatExactly(value);
    }
    case DataType::kBool:
      return tensor.data<bool>()[index] ? "1" : "0";
    default:
      return FormatElement(tensor, index);
  }
}

// As NumPy prints, with at most `edge` entries at each end of an axis.
void AppendRows(const Tensor& tensor, int axis, int64_t first, int64_t edge, std::string& out) {
  if (axis == tensor.rank()) {
    out += edge == 0 ? "..." : ElementText(tensor, first);
    return;
  }
  const int inner_axes = tensor.rank() - axis - 1;
  const std::string separator =
      inner_axes == 0 ? " " : std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
  const int64_t size = tensor.dim(axis), stride = tensor.shape().ElementsFrom(axis + 1);
  out += '[';
  for (int64_t i = 0; i < size; ++i) {
    const bool skips = i == edge && size > 2 * edge;
    if (i > 0 || skips) out += separator;
    if (skips) {
      out += "...";
      i = size - edge - 1;
    } else {
      AppendRows(tensor, axis + 1, first + i * stride, edge, out);
    }
  }
  out += ']';
}

absl::Status Format(KernelContext& c) {
  const std::vector<std::string_view> parts =
      absl::StrSplit(c.attr("template").text(), c.attr("placeholder").text());
  if (std::ssize(parts) != c.num_inputs() + 1)
    return InvalidArgument("the template has %d placeholders, for %d inputs", parts.size() - 1,
                           c.num_inputs());
  const int64_t edge = c.attr("summarize").integer();
  std::string out(parts.front());
  for (int i = 0; i < c.num_inputs(); ++i) {
    const Tensor& input = c.input(i);
    // TensorFlow prints nothing at all for no bools.
    if (input.size() > 0 || input.dtype() != DataType::kBool)
      AppendRows(input, 0, 0, edge < 0 ? input.size() : std::min(edge, input.size()), out);
    out += parts[i + 1];
  }
  *c.output(0).data<std::string>() = std::move(out);
  return absl::OkStatus();
}

}  // namespace

void RegisterFormatKernel(KernelRegistry& kernels) {
  kernels.Add("StringFormat", Format, Outputs::kAllocated,
              kRealTypes | TypeSet{DataType::kBool, DataType::kString});
}

}  // namespace runnel
