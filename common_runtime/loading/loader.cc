#include "common_runtime/loading/loader.h"

#include <algorithm>
#include <vector>

#include "common_runtime/loading/restore_variables.h"
#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"
#include "framework/base/log.h"

namespace runnel {
namespace {

// Assets are fed, because the graph has their paths as they were on the exporting machine.
absl::Status RunWithPaths(Session& session, const std::string& op,
                          const std::vector<MetaGraph::Asset>& paths, const RunLimits& limits) {
  if (op.empty()) return absl::OkStatus();
  std::vector<Edge> feeds;
  std::vector<Tensor> inputs;
  for (const MetaGraph::Asset& path : paths) {
    ASSIGN_OR_RETURN(const Edge feed, session.graph().FindTensor(path.tensor));
    if (std::ranges::count(feeds, feed) > 0) continue;
    feeds.push_back(feed);
    inputs.push_back(Tensor::Scalar(path.path));
  }
  Node* target = session.graph().FindNode(op.substr(0, op.rfind(':')));
  if (target == nullptr) return NotFound("the graph has no node named '%s'", op);
  return session.Run({.feeds = feeds, .targets = {&target, 1}}, inputs, {},
                     {.limits = limits, .once = true});
}

}  // namespace

absl::StatusOr<std::vector<Edge>> FindEdges(const ModelGraph& graph,
                                            const std::map<std::string, TensorInfo>& tensors) {
  std::vector<Edge> edges;
  for (const auto& [key, info] : tensors) {
    ASSIGN_OR_RETURN(edges.emplace_back(), graph.FindTensor(info.tensor));
  }
  return edges;
}

absl::StatusOr<std::unique_ptr<Session>> OpenSavedModel(std::shared_ptr<const ModelGraph> graph,
                                                        const MetaGraph& meta,
                                                        const SessionOptions& options,
                                                        const RunLimits& limits) {
  const tracing::Span span(tracing::Kind::kLoad, "load variables", meta.folder);
  SessionOptions own_options = options;
  own_options.files.model_folder = meta.folder;
  own_options.files.linked_folder = meta.linked_folder;
  own_options.files.cached_files = meta.cached_files;
  own_options.budget = BudgetFor(options);
  auto session = std::make_unique<Session>(std::move(graph), own_options);
  std::vector<MetaGraph::Asset> paths = meta.assets;
  paths.push_back({meta.checkpoint_tensor, meta.checkpoint});
  absl::Status restored = RunWithPaths(*session, meta.restore_op, paths, limits);
  if (restored.ok()) restored = RestoreRemainingVariables(*session, meta);
  RETURN_IF_ERROR(WithContext(restored, "restoring the variables"));
  session->MoveVariablesToStore();
  for (const std::string& op : meta.init_ops)
    RETURN_IF_ERROR(
        WithContext(RunWithPaths(*session, op, meta.assets, limits), "initializing the model"));
  session->RestorePlans(limits);
  Log([&] { return absl::StrFormat("loaded a model with %d signatures", meta.signatures.size()); });
  return session;
}

}  // namespace runnel
