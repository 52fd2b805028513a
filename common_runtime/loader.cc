#include "common_runtime/loader.h"

#include <algorithm>
#include <vector>

#include "framework/errors.h"
#include "framework/log.h"

namespace runnel {
namespace {

// Assets are fed, because the graph has their paths as they were on the exporting machine.
absl::Status RunWithPaths(Session& session, const std::string& op,
                          const std::vector<MetaGraph::Asset>& paths) {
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
  return session.Run({.feeds = feeds, .targets = {&target, 1}}, inputs, {}, {.once = true});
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
                                                        const SessionOptions& options) {
  SessionOptions own_options = options;
  own_options.files.model_folder = meta.folder;
  own_options.files.linked_folder = meta.linked_folder;
  auto session = std::make_unique<Session>(std::move(graph), own_options);
  std::vector<MetaGraph::Asset> paths = meta.assets;
  paths.push_back({meta.checkpoint_tensor, meta.checkpoint});
  RETURN_IF_ERROR(
      WithContext(RunWithPaths(*session, meta.restore_op, paths), "restoring the variables"));
  RETURN_IF_ERROR(
      WithContext(RunWithPaths(*session, meta.init_op, meta.assets), "initializing the model"));
  Log([&] { return absl::StrFormat("loaded a model with %d signatures", meta.signatures.size()); });
  return session;
}

}  // namespace runnel
