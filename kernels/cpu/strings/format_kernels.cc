#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/narrow_float.h"
#include "framework/tensor/tensor_text.h"
#include "kernels/cpu/strings/family.h"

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

// An element of a floating tensor, or one of the parts of a complex one.
double RealAt(const Tensor& tensor, int64_t index) {
  const DataType dtype = tensor.dtype();
  if (dtype == DataType::kFloat64 || dtype == DataType::kComplex128)
    return tensor.data<double>()[index];
  if (dtype == DataType::kFloat32 || dtype == DataType::kComplex64)
    return tensor.data<float>()[index];
  float value = 0;
  WidenToFloat(dtype, tensor.data<uint16_t>() + index, &value, 1);
  return value;
}

std::string ElementText(const Tensor& tensor, int64_t index) {
  switch (tensor.dtype()) {
    case DataType::kFloat64:
      return FormatExactly(RealAt(tensor, index));
    case DataType::kFloat32:
    case DataType::kFloat16:
    case DataType::kBfloat16:
      return FormatExactly(static_cast<float>(RealAt(tensor, index)));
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

// One conversion of printf's, as AsString's attributes describe it.
struct Conversion {
  template <typename T>
  std::string operator()(const T& value) const {
    std::string text;
    const std::array arguments = {absl::FormatArg(width), absl::FormatArg(precision),
                                  absl::FormatArg(value)};
    std::ignore = absl::FormatUntyped(&text, absl::UntypedFormatSpec(spec), arguments);
    return text;
  }

  std::string spec;
  int width;
  int precision;
};

absl::StatusOr<Conversion> ConversionOf(const KernelContext& c) {
  constexpr int64_t kMaxWidth = 1'000'000;
  constexpr TypeSet kUnsignedTypes = {DataType::kUint8, DataType::kUint16, DataType::kUint32,
                                      DataType::kUint64};
  const DataType dtype = c.input(0).dtype();
  const std::string& fill = c.attr("fill").text();
  const int64_t width = std::max<int64_t>(c.attr("width").integer(), 0);
  const int64_t precision = std::max<int64_t>(c.attr("precision").integer(), -1);
  const bool scientific = c.attr("scientific").boolean(), shortest = c.attr("shortest").boolean();
  const bool is_whole = kIntegerTypes.contains(dtype) || dtype == DataType::kBool;
  if (is_whole && (scientific || shortest || precision >= 0))
    return InvalidArgument("precision, scientific and shortest do not apply to %v", dtype);
  if (scientific && shortest) return InvalidArgument("scientific and shortest are both set");
  if (fill.size() > 1 || !absl::StrContains(" +-0#", fill))
    return InvalidArgument("fill is '%s', but must be empty or one of ' +-0#'", fill);
  if (std::max(width, precision) > kMaxWidth)
    return InvalidArgument("width %d and precision %d are limited to %d", width, precision,
                           kMaxWidth);
  const char* letter = dtype == DataType::kString       ? "s"
                       : kUnsignedTypes.contains(dtype) ? "u"
                       : is_whole                       ? "d"
                       : shortest                       ? "g"
                       : scientific                     ? "e"
                                                        : "f";
  return Conversion{absl::StrCat("%", fill, "*.*", letter), static_cast<int>(width),
                    static_cast<int>(precision)};
}

std::string Convert(const Conversion& convert, const Tensor& tensor, int64_t index) {
  const DataType dtype = tensor.dtype();
  if (kFloatTypes.contains(dtype)) return convert(RealAt(tensor, index));
  if (kComplexTypes.contains(dtype)) {
    return absl::StrCat("(", convert(RealAt(tensor, 2 * index)), ",",
                        convert(RealAt(tensor, 2 * index + 1)), ")");
  }
  if (dtype == DataType::kString) {
    const std::string& text = tensor.data<std::string>()[index];
    return convert.width == 0 ? text : convert(text);
  }
  // Feature columns print integers plainly, to hash them.
  const bool is_plain = convert.width == 0 && convert.spec.starts_with("%*");
  return is_plain || dtype == DataType::kBool ? FormatElement(tensor, index)
                                              : convert(tensor.IntAt(index));
}

absl::Status AsString(KernelContext& c) {
  ASSIGN_OR_RETURN(const Conversion conversion, ConversionOf(c));
  for (int64_t i = 0; i < c.input(0).size(); ++i)
    c.output(0).data<std::string>()[i] = Convert(conversion, c.input(0), i);
  return absl::OkStatus();
}

absl::Status ShardName(KernelContext& c) {
  const auto number = [&](int input) { return absl::StrFormat("%05d", c.input(input).IntAt(0)); };
  *c.output(0).data<std::string>() =
      absl::StrCat(c.input(0).scalar<std::string>(), "-", c.num_inputs() == 3 ? number(1) : "?????",
                   "-of-", number(c.num_inputs() - 1));
  return absl::OkStatus();
}

}  // namespace

void RegisterFormatKernels(KernelRegistry& kernels) {
  kernels.Add("AsString", AsString, Outputs::kAllocated,
              kNumericTypes | TypeSet{DataType::kBool, DataType::kString});
  kernels.Add("ShardedFilename", ShardName);
  kernels.Add("ShardedFilespec", ShardName);
  kernels.Add("StringFormat", Format, Outputs::kAllocated,
              kRealTypes | TypeSet{DataType::kBool, DataType::kString});
}

}  // namespace runnel
