#include "api/serving/protocol/examples_json.h"

#include "absl/strings/str_cat.h"
#include "api/json/json.h"
#include "api/json/quote.h"
#include "api/json/read_tensor.h"
#include "api/json/write_float.h"
#include "api/serving/proto/serving.pb.h"
#include "api/serving/proto/tensorflow.pb.h"
#include "api/serving/protocol/examples.h"
#include "api/serving/protocol/predict_json.h"
#include "api/serving/protocol/typed_rpc.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

using tensorflow::Feature;

// The spelling of the first value sets the feature's kind: 2.0 is a float, and 2 an integer.
absl::Status AddValue(const Json& value, std::string_view name, Feature& feature) {
  const Feature::KindCase before = feature.kind_case();
  if (value.IsDouble()) {
    feature.mutable_float_list()->add_value(static_cast<float>(value.GetDouble()));
  } else if (value.IsInt64() || value.IsBool()) {
    feature.mutable_int64_list()->add_value(value.IsBool() ? value.GetBool() : value.GetInt64());
  } else if (value.IsNumber()) {
    return InvalidArgument("Feature: %s has uint64_t element. Only int64_t is supported.", name);
  } else if (!ReadJsonBytes(value, *feature.mutable_bytes_list()->add_value())) {
    if (IsBase64Object(value)) return InvalidArgument("Unable to base64 decode");
    return InvalidArgument("Feature: %s has element with unexpected JSON type: %s", name,
                           TypeNameOf(value));
  }
  if (before == Feature::KIND_NOT_SET || before == feature.kind_case()) return absl::OkStatus();
  return InvalidArgument("Unexpected element type in feature: %s expecting type: %s", name,
                         before == Feature::kBytesList   ? "bytes"
                         : before == Feature::kFloatList ? "float"
                                                         : "int64");
}

absl::Status ReadExample(const Json& object, tensorflow::Example& example) {
  if (!object.IsObject())
    return InvalidArgument("Example must be JSON object but got JSON %s", TypeNameOf(object));
  for (const auto& [key, values] : object.GetObject()) {
    const std::string_view name = TextOf(key);
    if (!IsUtf8(name)) return InvalidArgument("the name of feature %s is not UTF-8", name);
    auto& features = *example.mutable_features()->mutable_feature();
    if (features.contains(name)) return InvalidArgument("'%s' is given twice", name);
    Feature& feature = features[name];
    for (const Json& value :
         values.IsArray() ? std::span(values.Begin(), values.End()) : std::span(&values, 1))
      RETURN_IF_ERROR(AddValue(value, name, feature));
  }
  return absl::OkStatus();
}

struct ExamplesRequest {
  std::string signature_name;
  Tensor examples;
};

absl::StatusOr<ExamplesRequest> ReadRequest(const Exchange& exchange, std::string_view body) {
  JsonDocument request;
  ASSIGN_OR_RETURN(const std::string_view signature_name, ParseRestBody(body, request));
  ASSIGN_OR_RETURN(const Json* context, FindMember(request, "context"));
  ASSIGN_OR_RETURN(const Json* examples, FindMember(request, "examples"));
  if (examples == nullptr) return InvalidArgument("key 'examples' is expected and was not found");
  if (!examples->IsArray())
    return InvalidArgument("Expecting 'examples' value to be an list/array");
  if (examples->Empty()) return InvalidArgument("'examples' value is an empty array");
  BoundedArena arena(exchange.memory);
  auto& input = arena.New<wire::Input>();
  wire::ExampleListWithContext& list = *input.mutable_example_list_with_context();
  if (context != nullptr) RETURN_IF_ERROR(ReadExample(*context, *list.mutable_context()));
  for (const Json& example : examples->GetArray())
    RETURN_IF_ERROR(ReadExample(example, *list.add_examples()));
  ASSIGN_OR_RETURN(const Tensor serialized, SerializeExamples(exchange, input));
  return ExamplesRequest{std::string(signature_name), serialized};
}

void AppendFloat(float value, std::string& out) {
  char text[kMaxFloatChars];
  out.append(text, WriteServingFloat(value, text));
}

// Separates an item from the one before it, if there is one.
void BeginItem(std::string& out) { out += out.ends_with('[') ? "" : ", "; }

}  // namespace

absl::StatusOr<std::string> ClassifyJson(const Exchange& exchange, std::string_view body) {
  ASSIGN_OR_RETURN(const ExamplesRequest request, ReadRequest(exchange, body));
  wire::ClassificationResult result;
  RETURN_IF_ERROR(ClassifyExamples(exchange, request.signature_name, request.examples, result));
  std::string out = "{\"results\": [";
  for (const wire::Classifications& row : result.classifications()) {
    BeginItem(out);
    out += '[';
    for (const wire::Class& item : row.classes()) {
      BeginItem(out);
      absl::StrAppend(&out, "[", QuoteJson(item.label()), ", ");
      AppendFloat(item.score(), out);
      out += ']';
    }
    out += ']';
  }
  return out + "]}\n";
}

absl::StatusOr<std::string> RegressJson(const Exchange& exchange, std::string_view body) {
  ASSIGN_OR_RETURN(const ExamplesRequest request, ReadRequest(exchange, body));
  wire::RegressionResult result;
  RETURN_IF_ERROR(RegressExamples(exchange, request.signature_name, request.examples, result));
  std::string out = "{\"results\": [";
  for (const wire::Regression& regression : result.regressions()) {
    BeginItem(out);
    AppendFloat(regression.value(), out);
  }
  return out + "]}\n";
}

}  // namespace runnel::serving
