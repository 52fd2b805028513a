#include "api/json/read_tensor.h"

#include <cmath>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "framework/base/errors.h"
#include "framework/tensor/narrow_float.h"

namespace runnel {
namespace {

using enum JsonDialect;

template <typename T>
bool Convert(const Json& json, JsonDialect dialect, T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return ReadJsonBytes(json, value);
  } else if constexpr (std::is_same_v<T, bool>) {
    const double number = dialect == kCommand && json.IsNumber() ? json.GetDouble() : -1;
    value = json.IsTrue() || number == 1;
    return value || json.IsFalse() || number == 0;
  } else if constexpr (std::is_floating_point_v<T>) {
    double wide = json.IsNumber() ? json.GetDouble() : 0;
    const bool is_special = dialect == kCommand && json.IsString() &&
                            absl::SimpleAtod(TextOf(json), &wide) && !std::isfinite(wide);
    value = static_cast<T>(wide);
    return is_special || (json.IsNumber() &&
                          (dialect == kServing || std::isfinite(value) == std::isfinite(wide)));
  } else {
    const auto fits = [&](auto wide) {
      value = static_cast<T>(wide);
      return std::in_range<T>(wide);
    };
    if (json.IsInt64()) return fits(json.GetInt64());
    if (json.IsUint64()) return fits(json.GetUint64());
    return dialect == kCommand && json.IsDouble() && std::abs(json.GetDouble()) <= 0x1p53 &&
           std::trunc(json.GetDouble()) == json.GetDouble() &&
           fits(static_cast<int64_t>(json.GetDouble()));
  }
}

// Reads values of one shape, which the first lists of the first value set.
class Reader {
 public:
  Reader(const Json& first, DataType dtype, JsonDialect dialect)
      : dtype_(dtype), dialect_(dialect) {
    for (const Json* list = &first; list != nullptr && list->IsArray();
         list = list->Empty() ? nullptr : list->Begin())
      shape_.Append(list->Size());
  }

  // The result has the axes of `outer`, which has a place for each value, before the values' own.
  absl::StatusOr<Tensor> Read(std::span<const Json* const> values, const Shape& outer) const {
    // Ragged lists can suggest a shape far larger than their text, so the check comes first.
    for (const Json* value : values) RETURN_IF_ERROR(CheckLists(*value, 0));
    ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(dtype_, outer.Concat(shape_)));
    const Json* misfit = nullptr;
    const auto fill = [&]<typename T>(T* next, auto convert) {
      for (size_t i = 0; i < values.size() && misfit == nullptr; ++i)
        misfit = Fill(*values[i], 0, next, convert);
    };
    const auto fill_plain = [&]<typename T>() {
      fill(tensor.data<T>(),
           [dialect = dialect_](const Json& json, T& to) { return Convert(json, dialect, to); });
    };
    if (dtype_ == DataType::kFloat16 || dtype_ == DataType::kBfloat16) {
      fill(tensor.data<uint16_t>(),
           [&](const Json& json, uint16_t& to) { return Narrow(json, to); });
    } else if (!VisitType<float, double, bool, std::string>(dtype_, fill_plain) &&
               !VisitIntegerType(dtype_, fill_plain)) {
      return dialect_ == kCommand
                 ? InvalidArgument("JSON cannot give %v; use a .npy file", dtype_)
                 : Unimplemented("Conversion of JSON Value to type: %v; use gRPC", dtype_);
    }
    if (misfit != nullptr) return Misfit(*misfit);
    return tensor;
  }

 private:
  absl::Status CheckLists(const Json& json, int axis) const {
    if (axis == shape_.rank()) return absl::OkStatus();
    if (!json.IsArray() || json.Size() != shape_.dim(axis)) return Ragged(json, axis);
    if (axis + 1 == shape_.rank()) return absl::OkStatus();
    for (const Json& item : json.GetArray()) RETURN_IF_ERROR(CheckLists(item, axis + 1));
    return absl::OkStatus();
  }

  // Returns the first value that does not convert, or null.
  template <typename T, typename Converter>
  const Json* Fill(const Json& json, int axis, T*& next, Converter convert) const {
    if (axis == shape_.rank()) return convert(json, *next++) ? nullptr : &json;
    const bool is_last = axis + 1 == shape_.rank();
    for (const Json& item : json.GetArray()) {
      if (is_last) {
        if (!convert(item, *next++)) return &item;
      } else if (const Json* misfit = Fill(item, axis + 1, next, convert)) {
        return misfit;
      }
    }
    return nullptr;
  }

  bool Narrow(const Json& json, uint16_t& bits) const {
    float value = 0, rounded = 0;
    if (!Convert(json, dialect_, value)) return false;
    NarrowFromFloat(dtype_, &value, &bits, 1);
    WidenToFloat(dtype_, &bits, &rounded, 1);
    return dialect_ == kServing || std::isfinite(rounded) == std::isfinite(value);
  }

  absl::Status Ragged(const Json& json, int axis) const {
    if (dialect_ == kCommand) {
      return InvalidArgument(
          "the lists are ragged: the first ones make the shape %v, but another differs at depth %d",
          shape_, axis);
    }
    if (!json.IsArray()) {
      return InvalidArgument(
          "JSON Value: %s found at incorrect level: %d in the JSON DOM. Expected at level: %d",
          Excerpt(json), axis + 1, shape_.rank());
    }
    if (axis == shape_.rank())
      return InvalidArgument("Encountered list at unexpected level: %d expected < %d", axis, axis);
    return InvalidArgument("Encountered list at unexpected size: %d at level: %d expected size: %d",
                           json.Size(), axis, shape_.dim(axis));
  }

  absl::Status Misfit(const Json& json) const {
    if (json.IsArray()) return Ragged(json, shape_.rank());
    if (dialect_ == kCommand)
      return InvalidArgument("%s is not a value of %v", Excerpt(json), dtype_);
    if (dtype_ == DataType::kString && IsBase64Object(json))
      return InvalidArgument("Unable to base64 decode");
    return InvalidArgument("JSON Value: %s Type: %s is not of expected type: %s", Excerpt(json),
                           TypeNameOf(json), TensorFlowName(dtype_));
  }

  const DataType dtype_;
  const JsonDialect dialect_;
  Shape shape_;
};

}  // namespace

absl::StatusOr<Tensor> ReadJsonTensor(const Json& json, DataType dtype, JsonDialect dialect) {
  const Json* const only = &json;
  return Reader(json, dtype, dialect).Read({&only, 1}, {});
}

absl::StatusOr<Tensor> StackJsonTensors(std::span<const Json* const> rows, DataType dtype,
                                        JsonDialect dialect) {
  return Reader(*rows.front(), dtype, dialect).Read(rows, {std::ssize(rows)});
}

bool ReadJsonBytes(const Json& json, std::string& bytes) {
  if (json.IsString()) bytes = TextOf(json);
  return json.IsString() ||
         (IsBase64Object(json) && absl::Base64Unescape(TextOf(json.MemberBegin()->value), &bytes));
}

std::string TensorFlowName(DataType dtype) {
  switch (dtype) {
    case DataType::kFloat16:
      return "half";
    case DataType::kFloat32:
      return "float";
    case DataType::kFloat64:
      return "double";
    default:
      return DataTypeName(dtype);
  }
}

}  // namespace runnel
