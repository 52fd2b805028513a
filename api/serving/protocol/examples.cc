#include "api/serving/protocol/examples.h"

#include "api/json/quote.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

// `what` is "classification" or "regression".
absl::StatusOr<Call> CallOn(const Exchange& exchange, std::string_view signature_name,
                            const Tensor& examples, std::string_view method,
                            std::string_view what) {
  const SignatureSpec* const signature = exchange.servable->model().FindSignature(signature_name);
  if (signature == nullptr) {
    return InvalidArgument("No signature was found with the name: %s",
                           signature_name.empty() ? kDefaultSignature : signature_name);
  }
  if (exchange.backend.options.checks_method_names && signature->method != method) {
    return InvalidArgument("Expected %s signature method_name to be %s. Was: %s", what, method,
                           signature->method);
  }
  if (signature->inputs.size() != 1) return InvalidArgument("Expected one input Tensor.");
  if (signature->inputs[0].key != "inputs" || signature->inputs[0].dtype != DataType::kString) {
    return InvalidArgument(
        "No %s inputs found in SignatureDef: it must take strings named 'inputs'", what);
  }
  return Call{signature, {examples}, {}};
}

absl::Status CheckColumns(std::string_view key, const Tensor& tensor, DataType dtype,
                          int64_t rows) {
  if (tensor.rank() != 2)
    return InvalidArgument("Expected Tensor shape: [batch_size num_classes] but got %v",
                           tensor.shape());
  if (tensor.dtype() != dtype)
    return InvalidArgument("Expected %s Tensor of %v. Got: %v", key, dtype, tensor.dtype());
  if (tensor.dim(0) != rows)
    return InvalidArgument("Expected %s output batch size of %d. Got: %d", key, rows,
                           tensor.dim(0));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tensor> SerializeExamples(const Exchange& exchange, const wire::Input& input) {
  const auto& examples = input.has_example_list() ? input.example_list().examples()
                                                  : input.example_list_with_context().examples();
  if (examples.empty()) return InvalidArgument("Input is empty.");
  const std::string context = input.example_list_with_context().context().SerializeAsString();
  if (context.size() > exchange.SpareBytes() / examples.size()) {
    return ResourceExhausted(
        "%d copies of the context are over --max_request_mb, or the memory that is free",
        examples.size());
  }
  RETURN_IF_ERROR(exchange.memory.Grow(context.size() * examples.size()));
  ASSIGN_OR_RETURN(Tensor serialized, Tensor::Allocate(DataType::kString, {examples.size()}));
  // Messages that follow each other merge, and the later of two features counts.
  for (int i = 0; i < examples.size(); ++i)
    serialized.data<std::string>()[i] = context + examples[i].SerializeAsString();
  return serialized;
}

absl::Status ClassifyExamples(const Exchange& exchange, std::string_view signature_name,
                              const Tensor& examples, wire::ClassificationResult& result) {
  ASSIGN_OR_RETURN(Call call,
                   CallOn(exchange, signature_name, examples, kClassifyMethod, "classification"));
  const std::vector<TensorSpec>& specs = call.signature->outputs;
  if (specs.empty() || specs.size() > 2)
    return InvalidArgument("Expected one or two output Tensors, found %d", specs.size());
  const int classes_at = IndexOf(specs, "classes"), scores_at = IndexOf(specs, "scores");
  for (const int index : {classes_at, scores_at}) {
    if (index >= 0) call.outputs.push_back(index);
  }
  if (call.outputs.empty()) {
    return InvalidArgument(
        R"(Expected classification signature outputs to contain at least one of "classes" or "scores".)");
  }
  ASSIGN_OR_RETURN(const Outputs outputs, exchange.Run(call, Api::kClassify));
  const Tensor &classes = outputs.front(), &scores = outputs.back();
  const int64_t rows = examples.size();
  if (classes_at >= 0) RETURN_IF_ERROR(CheckColumns("classes", classes, DataType::kString, rows));
  if (scores_at >= 0) RETURN_IF_ERROR(CheckColumns("scores", scores, DataType::kFloat32, rows));
  if (classes.dim(1) != scores.dim(1)) {
    return InvalidArgument("Tensors class and score should match in dim_size(1). Got %d vs. %d",
                           classes.dim(1), scores.dim(1));
  }
  for (int64_t row = 0, at = 0; row < rows; ++row) {
    wire::Classifications& of_row = *result.add_classifications();
    for (int64_t column = 0; column < scores.dim(1); ++column, ++at) {
      wire::Class& item = *of_row.add_classes();
      if (classes_at >= 0) item.set_label(ToUtf8(classes.data<std::string>()[at]));
      if (scores_at >= 0) item.set_score(scores.data<float>()[at]);
    }
  }
  return absl::OkStatus();
}

absl::Status RegressExamples(const Exchange& exchange, std::string_view signature_name,
                             const Tensor& examples, wire::RegressionResult& result) {
  ASSIGN_OR_RETURN(Call call,
                   CallOn(exchange, signature_name, examples, kRegressMethod, "regression"));
  if (call.signature->outputs.size() != 1) return InvalidArgument("Expected one output Tensor.");
  if (call.signature->outputs[0].key != "outputs")
    return InvalidArgument("No regression outputs found in SignatureDef: none is named 'outputs'");
  call.outputs = {0};
  ASSIGN_OR_RETURN(const Outputs outputs, exchange.Run(call, Api::kRegress));
  const Tensor& values = outputs.front();
  if (values.rank() != 1 && (values.rank() != 2 || values.dim(1) != 1)) {
    return InvalidArgument(
        "Expected output Tensor shape to be either [batch_size] or [batch_size, 1] but got %v",
        values.shape());
  }
  if (values.dim(0) != examples.size()) {
    return InvalidArgument("Input batch size did not match output batch size: %d vs. %d",
                           examples.size(), values.dim(0));
  }
  if (values.dtype() != DataType::kFloat32)
    return InvalidArgument("Expected output Tensor of DT_FLOAT.  Got: %v", values.dtype());
  for (const float value : values.flat<float>()) result.add_regressions()->set_value(value);
  return absl::OkStatus();
}

}  // namespace runnel::serving
