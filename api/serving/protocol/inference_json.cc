#include "api/serving/protocol/inference_json.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "api/json/json.h"
#include "api/json/quote.h"
#include "api/json/read_tensor.h"
#include "api/json/write_tensor.h"
#include "api/serving/protocol/open_inference.h"
#include "api/serving/protocol/raw_tensor.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

constexpr JsonDialect kDialect = JsonDialect::kServing;

struct Kind {
  bool (Json::*holds)() const;
  std::string_view name;
};
constexpr Kind kText = {&Json::IsString, "a string"}, kList = {&Json::IsArray, "a list"},
               kObject = {&Json::IsObject, "an object"}, kSwitch = {&Json::IsBool, "true or false"},
               kCount = {&Json::IsUint64, "a whole number"};

// Null if `object` is null, or lacks the member, or has null for it.
absl::StatusOr<const Json*> Optional(const Json* object, std::string_view name, const Kind& kind) {
  if (object == nullptr) return nullptr;
  if (!object->IsObject()) return InvalidArgument("%s must be an object", Excerpt(*object));
  ASSIGN_OR_RETURN(const Json* member, FindMember(*object, name));
  if (member == nullptr || member->IsNull()) return nullptr;
  if (!(member->*kind.holds)())
    return InvalidArgument("'%s' must be %s, but is %s", name, kind.name, Excerpt(*member));
  return member;
}

absl::StatusOr<const Json*> Required(const Json& object, std::string_view name, const Kind& kind) {
  ASSIGN_OR_RETURN(const Json* member, Optional(&object, name, kind));
  if (member == nullptr) return InvalidArgument("'%s' is missing from %s", name, Excerpt(object));
  return member;
}

absl::StatusOr<const Json*> TensorParameters(const Json& tensor) {
  ASSIGN_OR_RETURN(const Json* parameters, Optional(&tensor, "parameters", kObject));
  if (parameters == nullptr) return nullptr;
  for (const auto& member : parameters->GetObject())
    RETURN_IF_ERROR(CheckTensorParameter(TextOf(member.name)));
  return parameters;
}

// A binary input is taken from the start of `raw`.
absl::StatusOr<Tensor> ReadInput(const Json& input, DataType dtype, std::string_view& raw) {
  ASSIGN_OR_RETURN(const Json* list, Required(input, "shape", kList));
  ASSIGN_OR_RETURN(const Tensor sizes, ReadJsonTensor(*list, DataType::kInt64, kDialect));
  if (sizes.rank() != 1) return InvalidArgument("'shape' must be a list of sizes");
  ASSIGN_OR_RETURN(const Shape shape, ConcreteShape(sizes.flat<int64_t>()));
  ASSIGN_OR_RETURN(const Json* parameters, TensorParameters(input));
  ASSIGN_OR_RETURN(const Json* size, Optional(parameters, "binary_data_size", kCount));
  if (size == nullptr) {
    ASSIGN_OR_RETURN(const Json* data, Required(input, "data", kList));
    ASSIGN_OR_RETURN(const Tensor values, ReadJsonTensor(*data, dtype, kDialect));
    return WithShape(values, shape);
  }
  if (size->GetUint64() > raw.size()) {
    return InvalidArgument("binary_data_size is %d, but only %d bytes are left after the JSON",
                           size->GetUint64(), raw.size());
  }
  const std::string_view bytes = raw.substr(0, size->GetUint64());
  raw.remove_prefix(bytes.size());
  return TensorFromRaw(dtype, shape, bytes);
}

absl::Status ReadInputs(const Json& request, std::string_view raw, Call& call) {
  ASSIGN_OR_RETURN(const Json* inputs, Required(request, "inputs", kList));
  for (const Json& input : inputs->GetArray()) {
    ASSIGN_OR_RETURN(const Json* name, Required(input, "name", kText));
    ASSIGN_OR_RETURN(const Json* datatype, Required(input, "datatype", kText));
    ASSIGN_OR_RETURN(const int index, PlaceOfInput(call, TextOf(*name), TextOf(*datatype)));
    const TensorSpec& spec = call.signature->inputs[index];
    absl::StatusOr<Tensor> tensor = ReadInput(input, spec.dtype, raw);
    if (!tensor.ok()) return WithContext(tensor.status(), "input '" + spec.key + "'");
    call.inputs[index] = *std::move(tensor);
  }
  if (!raw.empty())
    return InvalidArgument("%d bytes after the JSON belong to no input", raw.size());
  return absl::OkStatus();
}

// Returns whether each of the call's outputs is to be binary.
absl::StatusOr<std::vector<bool>> ChooseOutputs(const Json& request, Call& call) {
  ASSIGN_OR_RETURN(const Json* common, Optional(&request, "parameters", kObject));
  ASSIGN_OR_RETURN(const Json* for_all, Optional(common, "binary_data_output", kSwitch));
  const bool by_default = for_all != nullptr && for_all->IsTrue();
  ASSIGN_OR_RETURN(const Json* outputs, Optional(&request, "outputs", kList));
  if (outputs == nullptr || outputs->Empty())
    return std::vector<bool>(call.outputs.size(), by_default);
  call.outputs.clear();
  std::vector<bool> is_binary;
  for (const Json& output : outputs->GetArray()) {
    ASSIGN_OR_RETURN(const Json* name, Required(output, "name", kText));
    RETURN_IF_ERROR(AddOutput(TextOf(*name), call));
    ASSIGN_OR_RETURN(const Json* parameters, TensorParameters(output));
    ASSIGN_OR_RETURN(const Json* own, Optional(parameters, "binary_data", kSwitch));
    is_binary.push_back(own == nullptr ? by_default : own->IsTrue());
  }
  return is_binary;
}

// An object that is still open.
std::string BeginTensor(const TensorSpec& spec, std::span<const int64_t> sizes) {
  return absl::StrFormat(R"({"name": %s, "datatype": "%s", "shape": [%s])", QuoteJson(spec.key),
                         DatatypeName(spec.dtype), absl::StrJoin(sizes, ", "));
}

std::string DescribeTensors(const std::vector<TensorSpec>& specs) {
  return absl::StrJoin(specs, ", ", [](std::string* out, const TensorSpec& spec) {
    *out += BeginTensor(spec, DeclaredSizes(spec)) + "}";
  });
}

}  // namespace

std::string ServerMetadataJson() {
  return absl::StrFormat("{\"name\": \"%s\", \"version\": \"%s\", \"extensions\": [\"%s\"]}\n",
                         kServerName, ServerVersion(), kBinaryExtension);
}

absl::StatusOr<std::string> InferMetadataJson(Exchange& exchange, const VersionQuery& query) {
  ASSIGN_OR_RETURN(const SignatureSpec* signature, FindInferSignature(exchange, query));
  const auto quote = [](std::string* out, const std::string& text) { *out += QuoteJson(text); };
  return absl::StrFormat(
      "{\"name\": %s, \"versions\": [%s], \"platform\": \"%s\", \"inputs\": [%s], \"outputs\": "
      "[%s]}\n",
      QuoteJson(query.name),
      absl::StrJoin(AvailableVersions(exchange.backend, query.name), ", ", quote), kPlatform,
      DescribeTensors(signature->inputs), DescribeTensors(signature->outputs));
}

absl::Status InferJson(Exchange& exchange, const VersionQuery& query, std::string_view body,
                       std::string_view header_length, HttpResponse& response) {
  ASSIGN_OR_RETURN(const SignatureSpec* signature, FindInferSignature(exchange, query));
  size_t json_size = body.size();
  if (!header_length.empty() &&
      (!absl::SimpleAtoi(header_length, &json_size) || json_size > body.size())) {
    return InvalidArgument("Inference-Header-Content-Length is '%s', but the body has %d bytes",
                           header_length, body.size());
  }
  JsonDocument request;
  RETURN_IF_ERROR(ParseJson(body.substr(0, json_size), kDialect, request));
  Call call = Call::Of(*signature);
  RETURN_IF_ERROR(ReadInputs(request, body.substr(json_size), call));
  ASSIGN_OR_RETURN(const std::vector<bool> is_binary, ChooseOutputs(request, call));
  ASSIGN_OR_RETURN(const Json* id, Optional(&request, "id", kText));
  ASSIGN_OR_RETURN(const Outputs outputs, RunInfer(exchange, call));

  std::string& out = response.body;
  out = absl::StrFormat(R"({"model_name": %s, "model_version": "%d", )", QuoteJson(query.name),
                        exchange.servable->version());
  if (id != nullptr) out += "\"id\": " + QuoteJson(TextOf(*id)) + ", ";
  out += "\"outputs\": [";
  std::string raw;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (i > 0) out += ", ";
    out += BeginTensor(signature->outputs[call.outputs[i]], outputs[i].shape().dims());
    if (is_binary[i]) {
      const size_t before = raw.size();
      AppendRaw(outputs[i], raw);
      absl::StrAppendFormat(&out, R"(, "parameters": {"binary_data_size": %d})",
                            raw.size() - before);
    } else {
      out += ", \"data\": ";
      RETURN_IF_ERROR(AppendJsonTensor(outputs[i].View({outputs[i].size()}), kDialect, out));
    }
    out += '}';
  }
  out += "]}\n";
  if (std::ranges::count(is_binary, true) > 0) {
    response.content_type = "application/octet-stream";
    absl::StrAppendFormat(&response.headers, "Inference-Header-Content-Length: %d\r\n", out.size());
    out += raw;
  }
  return absl::OkStatus();
}

}  // namespace runnel::serving
