#include "tools/command/json_tensor.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "api/engine/model.h"
#include "framework/errors.h"
#include "framework/narrow_float.h"
#include "nlohmann/json.hpp"
#include "tools/command/parse_json.h"

namespace runnel {
namespace {

using Json = nlohmann::json;

std::string Dump(const Json& json) {
  if (json.is_number_float() && !std::isfinite(json.get<double>()))
    return absl::StrCat(json.get<double>());
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename T>
bool Convert(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    if (json.is_string()) value = json.get<std::string>();
    return json.is_string() || (json.contains("b64") && json["b64"].is_string() &&
                                absl::Base64Unescape(json["b64"].get<std::string>(), &value));
  } else if constexpr (std::is_same_v<T, bool>) {
    value = json == true || json == 1;
    return value || json == false || json == 0;
  } else if constexpr (std::is_floating_point_v<T>) {
    double wide = json.is_number() ? json.get<double>() : 0;
    const bool is_special = json.is_string() && absl::SimpleAtod(json.get<std::string>(), &wide) &&
                            !std::isfinite(wide);
    value = static_cast<T>(wide);
    return is_special || (json.is_number() && std::isfinite(value) == std::isfinite(wide));
  } else {
    const auto fits = [&](auto wide) {
      value = static_cast<T>(wide);
      return std::in_range<T>(wide);
    };
    if (json.is_number_unsigned()) return fits(json.get<uint64_t>());
    const bool is_whole = json.is_number_float() && std::abs(json.get<double>()) <= 0x1p53 &&
                          std::trunc(json.get<double>()) == json.get<double>();
    return (json.is_number_integer() || is_whole) && fits(json.get<int64_t>());
  }
}

template <typename Visitor>
bool VisitJsonType(DataType dtype, Visitor visit) {
  return VisitType<float, double, bool, std::string>(dtype, visit) ||
         VisitIntegerType(dtype, visit);
}

absl::Status Flatten(const Json& json, const Shape& shape, int axis,
                     std::vector<const Json*>& leaves) {
  if (axis == shape.rank() ? json.is_array()
                           : !json.is_array() || std::ssize(json) != shape.dim(axis)) {
    return InvalidArgument(
        "the lists are ragged: the first ones make the shape %v, but another differs at depth %d",
        shape, axis);
  }
  if (axis == shape.rank()) leaves.push_back(&json);
  for (size_t i = 0; axis < shape.rank() && i < json.size(); ++i)
    RETURN_IF_ERROR(Flatten(json[i], shape, axis + 1, leaves));
  return absl::OkStatus();
}

bool IsNarrowFloat(DataType dtype) {
  return dtype == DataType::kFloat16 || dtype == DataType::kBfloat16;
}

absl::StatusOr<Tensor> ToTensor(const Json& json, DataType dtype) {
  Shape shape;
  for (const Json* first = &json; first != nullptr && first->is_array();
       first = first->empty() ? nullptr : &first->front())
    shape.Append(std::ssize(*first));
  std::vector<const Json*> leaves;
  RETURN_IF_ERROR(Flatten(json, shape, 0, leaves));
  ASSIGN_OR_RETURN(Tensor tensor,
                   Tensor::Allocate(IsNarrowFloat(dtype) ? DataType::kFloat32 : dtype, shape));
  const Json* misfit = nullptr;
  const bool supported = VisitJsonType(tensor.dtype(), [&]<typename T>() {
    for (size_t i = 0; i < leaves.size() && misfit == nullptr; ++i)
      misfit = Convert(*leaves[i], tensor.data<T>()[i]) ? nullptr : leaves[i];
  });
  if (!supported) return InvalidArgument("JSON cannot give %v; use a .npy file", dtype);
  if (IsNarrowFloat(dtype) && misfit == nullptr) {
    ASSIGN_OR_RETURN(Tensor narrow, Tensor::Allocate(dtype, shape));
    NarrowFromFloat(dtype, tensor.data<float>(), narrow.data<uint16_t>(), tensor.size());
    WidenToFloat(dtype, narrow.data<uint16_t>(), tensor.data<float>(), tensor.size());
    for (size_t i = 0; i < leaves.size() && misfit == nullptr; ++i) {
      if (leaves[i]->is_number() && std::isfinite(leaves[i]->get<double>()) &&
          std::isinf(tensor.data<float>()[i]))
        misfit = leaves[i];
    }
    tensor = narrow;
  }
  if (misfit != nullptr)
    return InvalidArgument("%s is not a value of %v", Dump(*misfit).substr(0, 60), dtype);
  return tensor;
}

constexpr std::string_view kSignatureName = "signature_name";

bool HasNames(const Json& json) {
  return json.is_object() && !(json.size() == 1 && json.contains("b64"));
}

absl::StatusOr<Json> JoinInstances(Json instances, const Signature& signature) {
  std::set<std::string> keys;
  for (size_t row = 0; row < instances.size(); ++row) {
    if (!HasNames(instances[row]))
      return InvalidArgument("instance %d must name its inputs, as the first does", row);
    for (const auto& [key, value] : instances[row].items()) {
      if (!keys.insert(key).second) continue;
      RETURN_IF_ERROR(
          WithContext(FindInput(signature, key).status(), absl::StrCat("instance ", row)));
    }
  }
  Json columns = Json::object();
  for (size_t row = 0; row < instances.size(); ++row) {
    for (const std::string& key : keys) {
      if (!instances[row].contains(key))
        return InvalidArgument("instance %d lacks the input '%s'", row, key);
      columns[key].push_back(std::move(instances[row][key]));
    }
  }
  return columns;
}

// TensorFlow Serving ignores a member that is no input. Here it is ignored only if every input is
// given, since otherwise it is likely to be a misspelling.
Json WithoutExtras(Json object, const Signature& signature) {
  Json known = Json::object();
  for (const auto& [key, info] : signature.inputs) {
    if (!object.contains(key)) return object;
  }
  for (const auto& [key, info] : signature.inputs) known[key] = std::move(object[key]);
  return known;
}

// Turns a request to TensorFlow Serving into an object with a member for each input. Models do name
// an input "inputs", so anything that can be such an object already is taken for one.
absl::StatusOr<Json> Unwrap(Json request, const Signature& signature) {
  if (!signature.inputs.contains(std::string(kSignatureName))) request.erase(kSignatureName);
  const std::string form = request.contains("instances") ? "instances" : "inputs";
  const auto is_given = [&](const auto& input) {
    return input.first != form && request.contains(input.first);
  };
  if (!request.contains(form) || std::ranges::any_of(signature.inputs, is_given)) return request;
  if (form == "instances" && request.contains("inputs"))
    return InvalidArgument("a request must have 'inputs' or 'instances', but not both");
  Json& body = request[form];
  if (form == "inputs" && HasNames(body)) return WithoutExtras(std::move(body), signature);
  if (form == "instances" && body.is_array() && !body.empty() && HasNames(body[0]))
    return JoinInstances(std::move(body), signature);
  if (signature.inputs.size() == 1)
    return Json::object({{signature.inputs.begin()->first, std::move(body)}});
  if (signature.inputs.contains(form)) return request;
  return InvalidArgument("'%s' must name each input; the model takes %s", form,
                         DescribeInputs(signature));
}

template <typename T>
std::string FormatValue(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    std::string quoted = QuoteJson(value);
    return Json::parse(quoted) == value ? quoted : Dump({{"b64", absl::Base64Escape(value)}});
  } else if constexpr (std::is_floating_point_v<T>) {
    if (!std::isfinite(value))
      return std::isnan(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
    if (value == 0 && std::signbit(value)) return "-0.0";  // Parsers take -0 for the integer 0.
    char digits[32];
    return {digits, std::to_chars(digits, std::end(digits), value).ptr};
  } else {
    return Dump(value);
  }
}

template <typename T>
void AppendValues(const Shape& shape, int axis, const T*& next, std::string& out) {
  if (axis == shape.rank()) return absl::StrAppend(&out, FormatValue(*next++));
  out += '[';
  for (int64_t i = 0; i < shape.dim(axis); ++i) {
    if (i > 0) out += ", ";
    AppendValues(shape, axis + 1, next, out);
  }
  out += ']';
}

}  // namespace

std::string QuoteJson(std::string_view text) { return Dump(text); }

absl::StatusOr<Tensor> ParseJsonTensor(std::string_view text, DataType dtype) {
  ASSIGN_OR_RETURN(const Json json, ParseJson(text));
  return ToTensor(json, dtype);
}

absl::StatusOr<std::map<std::string, Tensor>> ParseJsonInputs(std::string_view text,
                                                              const Signature& signature) {
  ASSIGN_OR_RETURN(Json json, ParseJson(text));
  if (!json.is_object())
    return InvalidArgument(
        "it must hold an object with a member for each input; the model takes %s",
        DescribeInputs(signature));
  ASSIGN_OR_RETURN(json, Unwrap(std::move(json), signature));
  std::map<std::string, Tensor> tensors;
  for (const auto& [key, value] : json.items()) {
    ASSIGN_OR_RETURN(const TensorInfo* info, FindInput(signature, key));
    absl::StatusOr<Tensor> tensor = ToTensor(value, info->dtype);
    RETURN_IF_ERROR(WithContext(tensor.status(), absl::StrCat("input '", key, "'")));
    tensors[key] = *std::move(tensor);
  }
  return tensors;
}

std::string RequestedSignature(std::string_view text) {
  if (!absl::StrContains(text, kSignatureName)) return "";
  const absl::StatusOr<Json> json = ParseJson(text);
  const bool is_request = json.ok() && json->contains(kSignatureName) &&
                          (json->contains("inputs") || json->contains("instances"));
  return is_request && json->at(kSignatureName).is_string()
             ? json->at(kSignatureName).get<std::string>()
             : "";
}

absl::StatusOr<std::string> FormatJsonTensors(const std::map<std::string, Tensor>& tensors) {
  std::string out = "{";
  for (auto [key, tensor] : tensors) {
    if (IsNarrowFloat(tensor.dtype())) {
      ASSIGN_OR_RETURN(Tensor wide, Tensor::Allocate(DataType::kFloat32, tensor.shape()));
      WidenToFloat(tensor.dtype(), tensor.data<uint16_t>(), wide.data<float>(), wide.size());
      tensor = wide;
    }
    absl::StrAppend(&out, out.size() > 1 ? ",\n " : "", QuoteJson(key), ": ");
    const bool supported = VisitJsonType(tensor.dtype(), [&]<typename T>() {
      const T* next = tensor.data<T>();
      AppendValues(tensor.shape(), 0, next, out);
    });
    if (!supported)
      return InvalidArgument("output '%s' is %v, which JSON cannot hold; use --output-dir", key,
                             tensor.dtype());
  }
  return out + "}\n";
}

}  // namespace runnel
