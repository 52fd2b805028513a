#include "api/c/client_graph.h"

#include <algorithm>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "api/engine/custom_ops.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {

ClientGraph::ClientGraph() : model_(std::make_shared<ModelGraph>(KnownOps())), shapes_(*model_) {}

void ClientGraph::AdoptNewNodes() {
  const size_t first = operations_.size();
  while (Node* node = model_->NodeAt(operations_.size())) operations_.push_back({node, this});
  for (size_t id = first; id < operations_.size(); ++id) Link(operations_[id]);
}

void ClientGraph::Link(TF_Operation& operation) {
  for (int i = 0; i < operation.node->num_inputs(); ++i)
    operations_[operation.node->inputs[i].node->id].consumers.push_back({&operation, i});
  for (const Node* source : operation.node->control_inputs)
    operations_[source->id].control_consumers.push_back(&operation);
}

void ClientGraph::Unlink(TF_Operation& operation) {
  ForEachSource(*operation.node, [&](const Node* source) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    std::erase_if(operations_[source->id].consumers,
                  [&](const TF_Input& input) { return input.oper == &operation; });
    std::erase(operations_[source->id].control_consumers, &operation);
  });
}

absl::StatusOr<Imported> ClientGraph::Import(GraphDef def, const ImportOptions& options) {
  const absl::MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(Imported imported, ImportWithOptions(*model_, std::move(def), options));
  AdoptNewNodes();
  return imported;
}

absl::Status ClientGraph::Check(const NodeDef& def) {
  if (def.name.empty() || def.name.starts_with('^'))
    return InvalidArgument("a name may not be empty, or start with ^");
  Node node;
  node.op = def.op;
  node.attrs = def.attrs;
  Resolve(node, model_->Read().library.FindOp(def.op));
  if (node.def == nullptr) return absl::NotFoundError(node.status.message());
  RETURN_IF_ERROR(node.status);
  const auto is_open = [](const auto& attr) {
    return attr.second.kind() == AttrKind::kPlaceholder;
  };
  if (std::ranges::any_of(node.attrs, is_open)) return absl::OkStatus();
  std::vector<StaticTensor> inputs;
  for (const std::string& name : def.inputs) {
    if (name.starts_with('^')) continue;
    ASSIGN_OR_RETURN(node.inputs.emplace_back(), model_->FindTensor(name));
    inputs.push_back(shapes_.Infer(node.inputs.back()));
  }
  RETURN_IF_ERROR(CheckInputs(node));
  // What no kernel can do is an error only in a run, as in TensorFlow.
  const absl::Status shapes = CheckedOutputShapes(node, inputs).status();
  return absl::IsUnimplemented(shapes) ? absl::OkStatus() : shapes;
}

absl::StatusOr<TF_Operation*> ClientGraph::Add(NodeDef def) {
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(WithContext(Check(def), absl::StrFormat("node '%s' (%s)", def.name, def.op)));
  RETURN_IF_ERROR(model_->Extend({.nodes = {std::move(def)}, .functions = {}}));
  AdoptNewNodes();
  return &operations_.back();
}

absl::Status ClientGraph::ExtendWith(absl::FunctionRef<absl::StatusOr<GraphDef>()> make) {
  const absl::MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(GraphDef def, make());
  RETURN_IF_ERROR(model_->Extend(std::move(def)));
  AdoptNewNodes();
  return absl::OkStatus();
}

void ClientGraph::Change(Node& node, absl::FunctionRef<void()> change) {
  const absl::MutexLock lock(mutex_);
  Unlink(operations_[node.id]);
  model_->Modify([&] {
    change();
    Resolve(node, node.def);
  });
  Link(operations_[node.id]);
  // What has been inferred from the old node, its value above all, may hold no longer.
  for (std::vector<const TF_Operation*> stale = {&operations_[node.id]}; !stale.empty();) {
    const TF_Operation* operation = stale.back();
    stale.pop_back();
    if (!shapes_.Forget(*operation->node)) continue;
    for (const TF_Input& next : operation->consumers) stale.push_back(next.oper);
  }
}

absl::Status ClientGraph::ReplaceFunction(std::string_view name,
                                          std::optional<Function> replacement) {
  const absl::MutexLock lock(mutex_);
  return model_->ReplaceFunction(name, std::move(replacement));
}

TF_Operation* ClientGraph::OperationOf(const Node* node) {
  return node == nullptr ? nullptr : OperationAt(node->id);
}

TF_Operation* ClientGraph::OperationAt(size_t position) {
  const absl::MutexLock lock(mutex_);
  return position < operations_.size() ? &operations_[position] : nullptr;
}

absl::StatusOr<Node*> ClientGraph::NodeOf(const TF_Operation* operation) const {
  if (operation == nullptr)
    return InvalidArgument("an operation is null; check the name given to TF_GraphOperationByName");
  if (operation->graph != this)
    return InvalidArgument("%s is in another graph", operation->node->Describe());
  return operation->node;
}

absl::StatusOr<Edge> ClientGraph::EdgeOf(TF_Output output) const {
  ASSIGN_OR_RETURN(Node* const node, NodeOf(output.oper));
  if (output.index < 0 ||
      output.index >= (node->status.ok() ? node->num_outputs() : kMaxArgumentLength))
    return absl::OutOfRangeError(
        absl::StrFormat("%s has no output %d", node->Describe(), output.index));
  return node->output(output.index);
}

absl::StatusOr<std::vector<Node*>> ClientGraph::NodesOf(
    std::span<const TF_Operation* const> operations) const {
  std::vector<Node*> nodes;
  for (const TF_Operation* operation : operations) {
    ASSIGN_OR_RETURN(nodes.emplace_back(), NodeOf(operation));
  }
  return nodes;
}

absl::StatusOr<std::vector<Edge>> ClientGraph::EdgesOf(std::span<const TF_Output> outputs) const {
  std::vector<Edge> edges;
  for (const TF_Output& output : outputs) {
    ASSIGN_OR_RETURN(edges.emplace_back(), EdgeOf(output));
  }
  return edges;
}

StaticTensor ClientGraph::Infer(const Edge& edge) {
  const absl::MutexLock lock(mutex_);
  return shapes_.Infer(edge);
}

absl::Status ClientGraph::RefineShape(const Edge& edge, const Shape& shape) {
  const absl::MutexLock lock(mutex_);
  return shapes_.Refine(edge, shape);
}

std::vector<HandleContent> ClientGraph::ContentsOf(const Edge& handle) {
  const absl::MutexLock lock(mutex_);
  return shapes_.ContentsOf(handle);
}

void ClientGraph::DeclareContents(const Edge& handle, std::vector<HandleContent> contents) {
  const absl::MutexLock lock(mutex_);
  shapes_.DeclareContents(handle, std::move(contents));
}

}  // namespace runnel
