#include "api/engine/model.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/engine/custom_ops.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/loading/loader.h"
#include "common_runtime/passes/static_shapes.h"
#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/platform/float_mode.h"

namespace runnel {
namespace {

absl::Status CheckInputs(const Signature& signature, const LoadedModel::Tensors& inputs) {
  for (const auto& [key, input] : inputs) {
    ASSIGN_OR_RETURN(const TensorInfo* wanted, FindInput(signature, key));
    const TensorInfo& info = *wanted;
    const bool dtype_fits = info.dtype == DataType::kInvalid || input.dtype() == info.dtype;
    if (!dtype_fits || !Compatible(input.shape(), info.shape)) {
      const bool lacks_batch =
          dtype_fits && Compatible(input.shape().WithInsertedDim(0, 1), info.shape);
      return InvalidArgument("input '%s' is %s, but the model takes %v%v%s", key, input.Describe(),
                             info.dtype, info.shape,
                             lacks_batch ? "; add a leading axis for the batch" : "");
    }
  }
  return absl::OkStatus();
}

// Only its consumers can tell the dtype of a tensor whose op is unknown.
DataType DataTypeOf(const Edge& edge, const Graph& graph) {
  if (edge.node->status.ok()) return edge.dtype();
  for (const Node* node : graph.nodes()) {
    const size_t input = std::ranges::find(node->inputs, edge) - node->inputs.begin();
    if (node->status.ok() && input < std::min(node->inputs.size(), node->input_types.size()))
      return node->input_types[input];
  }
  return edge.dtype();
}

bool MayBeOmitted(const Edge& input) { return input.node->Is("PlaceholderWithDefault"); }

}  // namespace

std::string DescribeInputs(const Signature& signature) {
  if (signature.inputs.empty()) return "no inputs";
  return absl::StrJoin(signature.inputs, ", ", [](std::string* out, const auto& input) {
    absl::StrAppend(out, input.first, ": ", input.second.dtype, input.second.shape);
  });
}

absl::StatusOr<const TensorInfo*> FindInput(const Signature& signature, const std::string& key) {
  if (const auto found = signature.inputs.find(key); found != signature.inputs.end())
    return &found->second;
  return InvalidArgument("there is no input '%s'; the model takes %s", key,
                         DescribeInputs(signature));
}

absl::StatusOr<LoadedModel> LoadedModel::Read(const std::string& location,
                                              const std::optional<std::vector<std::string>>& tags) {
  const tracing::Span span(tracing::Kind::kLoad, "load graph", location);
  ASSIGN_OR_RETURN(const std::string path, LocalPath(location));
  if (!Exists(path)) return NotFound("there is no file or folder '%s'", path);
  const std::filesystem::path file(path);
  const bool is_folder = IsFolder(path);
  const bool is_other_format =
      std::ranges::count(std::vector<std::string>{".keras", ".h5", ".hdf5", ".tflite", ".onnx"},
                         absl::AsciiStrToLower(file.extension().string())) > 0;
  LoadedModel model;
  model.graph_ = std::make_shared<ModelGraph>(KnownOps());
  model.is_saved_model_ = is_folder || is_other_format || file.stem() == "saved_model";
  if (!model.is_saved_model_) {
    RETURN_IF_ERROR(model.ReadFrozenGraph(path));
    return model;
  }
  ASSIGN_OR_RETURN(
      model.meta_,
      ReadSavedModel(is_folder || is_other_format ? path : file.parent_path().string(), tags));
  RETURN_IF_ERROR(model.graph_->Import(std::move(model.meta_.graph)));
  model.CorrectSignatures();
  return model;
}

absl::Status LoadedModel::ReadFrozenGraph(const std::string& path) {
  ASSIGN_OR_RETURN(GraphDef def, ReadGraphDef(path));
  RETURN_IF_ERROR(graph_->Import(std::move(def)));
  std::vector<std::string> inputs, outputs;
  {
    const ModelGraph::View view = graph_->Read();
    const std::vector<std::vector<Node*>> consumers = Consumers(view.graph);

    for (const Node* node : view.graph.nodes()) {
      const bool is_unused = consumers[node->id].empty(),
                 gives_value = node->num_outputs() > 0 || !node->status.ok();
      const bool is_leftover = node->inputs.empty() || node->Is("Exit") || node->Is("Switch") ||
                               (node->Is("Identity") && node->inputs[0].node->Is("Switch"));
      if (node->op.starts_with("Placeholder") && !is_unused) inputs.push_back(node->name);
      if (is_unused && gives_value && !is_leftover) outputs.push_back(node->name);
    }
  }
  Signature& signature = meta_.signatures[std::string(kDefaultSignature)];
  ASSIGN_OR_RETURN(signature.inputs, DescribeTensors(inputs));
  ASSIGN_OR_RETURN(signature.outputs, DescribeTensors(outputs));
  return absl::OkStatus();
}

// Signatures sometimes misstate a dtype; the graph is what runs.
void LoadedModel::CorrectSignatures() {
  for (auto& [name, signature] : meta_.signatures) {
    for (auto* tensors : {&signature.inputs, &signature.outputs}) {
      for (auto& [key, info] : *tensors) {
        const absl::StatusOr<Edge> edge = graph_->FindTensor(info.tensor);
        if (edge.ok() && edge->dtype() != DataType::kInvalid) info.dtype = edge->dtype();
        // Old exporters wrote an unknown shape as a scalar's.
        if (edge.ok() && edge->node->Is("Placeholder") && info.shape.is_scalar())
          info.shape = edge->node->attrs["shape"].shape();
      }
    }
  }
}

absl::Status LoadedModel::Open(const Settings& settings) {
  ASSIGN_OR_RETURN(const SessionOptions options, MakeSessionOptions(settings));
  return Open(options);
}

absl::Status LoadedModel::Open(const SessionOptions& options) {
  ASSIGN_OR_RETURN(session_, OpenSavedModel(graph_, meta_, options));
  return absl::OkStatus();
}

absl::StatusOr<const Signature*> LoadedModel::FindSignature(const std::string& name) const {
  if (name.empty() && meta_.signatures.size() == 1) return &meta_.signatures.begin()->second;
  const std::string wanted = name.empty() ? std::string(kDefaultSignature) : name;
  if (const auto found = meta_.signatures.find(wanted); found != meta_.signatures.end())
    return &found->second;
  // Hub modules have this name for their default.
  if (const auto found = meta_.signatures.find("default");
      name.empty() && found != meta_.signatures.end())
    return &found->second;
  const std::string names =
      absl::StrJoin(meta_.signatures, ", ",
                    [](std::string* out, const auto& entry) { out->append(entry.first); });
  return NotFound("there is no signature '%s'; the model has %s", wanted,
                  names.empty() ? "none" : names);
}

absl::StatusOr<std::map<std::string, TensorInfo>> LoadedModel::DescribeTensors(
    std::span<const std::string> names) const {
  std::map<std::string, TensorInfo> tensors;
  for (const std::string& name : names) tensors[name].tensor = name;
  ASSIGN_OR_RETURN(const std::vector<Edge> edges, FindEdges(*graph_, tensors));
  std::vector<Node*> nodes;
  for (const Edge& edge : edges) nodes.push_back(edge.node);
  const ScopedFloatMode float_mode;
  StaticShapes shapes(CpuDevice(), StaticShapes::Trust::kHints);
  shapes.Infer(Ancestors(graph_->Read().graph, nodes));
  auto edge = edges.begin();
  for (auto& [name, info] : tensors) {
    info = {absl::StrCat(edge->node->name, ":", edge->index),
            DataTypeOf(*edge, graph_->Read().graph), shapes[*edge].shape};
    ++edge;
  }
  return tensors;
}

absl::StatusOr<LoadedModel::Call> LoadedModel::Bind(const Signature& signature,
                                                    const Tensors& inputs) const {
  RETURN_IF_ERROR(CheckInputs(signature, inputs));
  Call call;
  for (const auto& [key, info] : signature.inputs) {
    ASSIGN_OR_RETURN(const Edge feed, graph_->FindTensor(info.tensor));
    if (const auto input = inputs.find(key); input != inputs.end()) {
      call.feeds.push_back(feed);
      call.values.push_back(input->second);
    } else if (!MayBeOmitted(feed)) {
      return InvalidArgument("input '%s' is missing; the model takes %s", key,
                             DescribeInputs(signature));
    }
  }
  ASSIGN_OR_RETURN(call.fetches, FindEdges(*graph_, signature.outputs));
  return call;
}

absl::StatusOr<std::shared_ptr<const ManagedPlan>> LoadedModel::Prepare(
    const Signature& signature, const Tensors& inputs) const {
  ASSIGN_OR_RETURN(const Call call, Bind(signature, inputs));
  return session_->Prepare({call.feeds, call.fetches}, call.values);
}

absl::StatusOr<LoadedModel::Tensors> LoadedModel::Run(const Signature& signature,
                                                      const Tensors& inputs,
                                                      const RunOptions& options) const {
  ASSIGN_OR_RETURN(const Call call, Bind(signature, inputs));
  std::vector<Tensor> results(call.fetches.size());
  RETURN_IF_ERROR(session_->Run({call.feeds, call.fetches}, call.values, results, options));
  Tensors outputs;
  for (const auto& [key, info] : signature.outputs)
    outputs.emplace(key, std::move(results[outputs.size()]));
  return outputs;
}

}  // namespace runnel
