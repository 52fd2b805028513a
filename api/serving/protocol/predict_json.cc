#include "api/serving/protocol/predict_json.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "api/json/quote.h"
#include "api/json/read_tensor.h"
#include "api/json/write_tensor.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

constexpr JsonDialect kDialect = JsonDialect::kServing;

absl::Status SetInput(size_t index, absl::StatusOr<Tensor> tensor, Call& call) {
  if (!tensor.ok())
    return WithContext(tensor.status(),
                       "Failed to process input " + call.signature->inputs[index].key);
  call.inputs[index] = *std::move(tensor);
  return absl::OkStatus();
}

absl::Status ReadColumns(const Json& inputs, Call& call) {
  const std::vector<TensorSpec>& specs = call.signature->inputs;
  if (!HasNames(inputs)) {
    if (specs.size() == 1)
      return SetInput(0, ReadJsonTensor(inputs, specs[0].dtype, kDialect), call);
    return InvalidArgument(
        "inputs is a plain value/list, but expecting an object as multiple input tensors required "
        "as per tensorinfo_map");
  }
  for (const auto& [name, value] : inputs.GetObject()) {
    const int index = IndexOf(specs, TextOf(name));
    if (index < 0) continue;
    if (call.inputs[index].has_value()) return InvalidArgument("'%s' is given twice", TextOf(name));
    RETURN_IF_ERROR(SetInput(index, ReadJsonTensor(value, specs[index].dtype, kDialect), call));
  }
  for (size_t i = 0; i < specs.size(); ++i) {
    if (!call.inputs[i].has_value() && !specs[i].default_value.has_value())
      return InvalidArgument("Missing named input: %s in 'inputs' object.", specs[i].key);
  }
  return FillDefaults(call);
}

// Adds the values of one row to the column of each input.
absl::Status AddRow(const Json& instance, size_t row, const std::vector<TensorSpec>& specs,
                    std::vector<std::vector<const Json*>>& columns) {
  if (!HasNames(instance))
    return InvalidArgument("Expecting object but got list at item %d of input list", row);
  bool fits = instance.MemberCount() == specs.size();
  for (const auto& [name, value] : instance.GetObject()) {
    const int index = IndexOf(specs, TextOf(name));
    if (index < 0) {
      return InvalidArgument(
          "Failed to process element: %d of 'instances' list. JSON object: does not have named "
          "input: %s",
          row, TextOf(name));
    }
    fits = fits && columns[index].size() == row;
    columns[index].push_back(&value);
  }
  if (fits) return absl::OkStatus();
  return InvalidArgument(
      "Failed to process element: %d of 'instances' list. JSON object: %s keys must be equal to: "
      "%s",
      row, Excerpt(instance), KeysOf(specs));
}

absl::Status ReadRows(const Json& instances, Call& call) {
  const std::vector<TensorSpec>& specs = call.signature->inputs;
  if (!instances.IsArray()) return InvalidArgument("Expecting 'instances' to be an list/array");
  if (instances.Empty()) return InvalidArgument("No values in 'instances' array");
  if (!HasNames(instances[0])) {
    if (specs.size() == 1)
      return SetInput(0, ReadJsonTensor(instances, specs[0].dtype, kDialect), call);
    return InvalidArgument(
        "instances is a plain list, but expecting list of objects as multiple input tensors "
        "required as per tensorinfo_map");
  }
  std::vector<std::vector<const Json*>> columns(specs.size());
  for (size_t row = 0; const Json& instance : instances.GetArray())
    RETURN_IF_ERROR(AddRow(instance, row++, specs, columns));
  for (size_t i = 0; i < specs.size(); ++i)
    RETURN_IF_ERROR(SetInput(i, StackJsonTensors(columns[i], specs[i].dtype, kDialect), call));
  return absl::OkStatus();
}

absl::Status AppendOutput(const TensorSpec& spec, const Tensor& tensor, std::string& out) {
  return AppendJsonTensor(tensor, kDialect, out, /*prefers_base64=*/spec.key.ends_with("_bytes"));
}

// An object with a member for each tensor.
absl::Status AppendNamed(const std::vector<TensorSpec>& specs, std::span<const Tensor> tensors,
                         std::string& out) {
  out += '{';
  for (size_t i = 0; i < specs.size(); ++i) {
    absl::StrAppend(&out, i > 0 ? ", " : "", QuoteJson(specs[i].key), ": ");
    RETURN_IF_ERROR(AppendOutput(specs[i], tensors[i], out));
  }
  out += '}';
  return absl::OkStatus();
}

absl::Status AppendRows(const std::vector<TensorSpec>& specs, const Outputs& outputs,
                        std::string& out) {
  constexpr int64_t kMaxRows = int64_t{1} << 26;
  for (size_t i = 0; i < specs.size(); ++i) {
    if (outputs[i].rank() == 0)
      return InvalidArgument("Tensor name: %s has no shape information; ask with 'inputs'",
                             specs[i].key);
    if (outputs[i].dim(0) != outputs[0].dim(0)) {
      return InvalidArgument("Tensor name: %s has inconsistent batch size: %d expecting: %d",
                             specs[i].key, outputs[i].dim(0), outputs[0].dim(0));
    }
  }
  if (specs.size() == 1) return AppendOutput(specs[0], outputs[0], out);
  if (outputs[0].dim(0) > kMaxRows) return InvalidArgument("the reply has too many rows for JSON");
  out += '[';
  Outputs parts(outputs.size());
  for (int64_t row = 0; row < outputs[0].dim(0); ++row) {
    if (row > 0) out += ", ";
    for (size_t i = 0; i < outputs.size(); ++i) parts[i] = outputs[i].Row(row);
    RETURN_IF_ERROR(AppendNamed(specs, parts, out));
  }
  out += ']';
  return absl::OkStatus();
}

// Returns whether the request was by rows. The document ends here, before the model takes memory.
absl::StatusOr<bool> ReadRequest(const Exchange& exchange, std::string_view body, Call& call) {
  JsonDocument request;
  ASSIGN_OR_RETURN(const std::string_view name, ParseRestBody(body, request));
  const SignatureSpec* const signature = exchange.servable->model().FindSignature(name);
  if (signature == nullptr) {
    return InvalidArgument("Serving signature name: \"%s\" not found in signature def",
                           name.empty() ? kDefaultSignature : name);
  }
  RETURN_IF_ERROR(CheckPredictMethod(*signature, exchange.backend.options));
  ASSIGN_OR_RETURN(const Json* instances, FindMember(request, "instances"));
  ASSIGN_OR_RETURN(const Json* inputs, FindMember(request, "inputs"));
  if (instances == nullptr && inputs == nullptr)
    return InvalidArgument("Missing 'inputs' or 'instances' key");
  if (instances != nullptr && inputs != nullptr)
    return InvalidArgument(
        "Not formatted correctly expecting only one of 'inputs' or 'instances' keys to exist");
  call = Call::Of(*signature);
  RETURN_IF_ERROR(instances != nullptr ? ReadRows(*instances, call) : ReadColumns(*inputs, call));
  return instances != nullptr;
}

}  // namespace

absl::StatusOr<std::string_view> ParseRestBody(std::string_view body, JsonDocument& request) {
  RETURN_IF_ERROR(ParseJson(body, kDialect, request));
  if (!request.IsObject()) return InvalidArgument("JSON Value: %s Is not object", Excerpt(request));
  ASSIGN_OR_RETURN(const Json* name, FindMember(request, "signature_name"));
  if (name == nullptr) return "";
  if (!name->IsString()) return InvalidArgument("'signature_name' key must be a string value.");
  return TextOf(*name);
}

absl::StatusOr<std::string> PredictJson(const Exchange& exchange, std::string_view body) {
  constexpr size_t kTypicalChars = 14;  // Of a float, with its comma.
  Call call;
  ASSIGN_OR_RETURN(const bool is_by_rows, ReadRequest(exchange, body, call));
  ASSIGN_OR_RETURN(const Outputs outputs, exchange.Run(call, Api::kPredict));
  const std::vector<TensorSpec>& specs = call.signature->outputs;
  if (specs.empty()) return InvalidArgument("Cannot convert empty tensor map to JSON");
  size_t size = 64;
  for (const Tensor& output : outputs) size += output.size() * kTypicalChars;
  std::string out;
  out.reserve(size);
  out += is_by_rows ? "{\"predictions\": " : "{\"outputs\": ";
  RETURN_IF_ERROR(is_by_rows          ? AppendRows(specs, outputs, out)
                  : specs.size() == 1 ? AppendOutput(specs[0], outputs[0], out)
                                      : AppendNamed(specs, outputs, out));
  out += "}\n";
  return out;
}

absl::StatusOr<std::string> ExampleRequestJson(const SignatureSpec& signature) {
  ASSIGN_OR_RETURN(const Call call, Call::Example(signature));
  std::string out = "{";
  if (signature.name != kDefaultSignature)
    absl::StrAppend(&out, "\"signature_name\": ", QuoteJson(signature.name), ", ");
  out += "\"inputs\": ";
  RETURN_IF_ERROR(AppendNamed(signature.inputs, call.inputs, out));
  return out + "}";
}

}  // namespace runnel::serving
