#include "api/c/client_graph.h"

#include <algorithm>
#include <utility>

#include "api/engine/custom_ops.h"
#include "api/engine/settings.h"
#include "common_runtime/float_mode.h"
#include "common_runtime/graph/order.h"
#include "framework/errors.h"
#include "framework/resolve.h"

namespace runnel {

ClientGraph::ClientGraph()
    : model_(std::make_shared<ModelGraph>(KnownOps())),
      shapes_(CpuDevice(), StaticShapes::Trust::kHints) {}

void ClientGraph::AdoptNewNodes() {
  const size_t first = operations_.size();
  while (Node* node = model_->NodeAt(operations_.size())) operations_.push_back({node, this});
  for (size_t id = first; id < operations_.size(); ++id) {
    TF_Operation& operation = operations_[id];
    for (int i = 0; i < operation.node->num_inputs(); ++i)
      operations_[operation.node->inputs[i].node->id].consumers.push_back({&operation, i});
    for (const Node* source : operation.node->control_inputs)
      operations_[source->id].control_consumers.push_back(&operation);
  }
}

absl::StatusOr<Imported> ClientGraph::Import(GraphDef def, const ImportOptions& options) {
  const std::lock_guard lock(mutex_);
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
    inputs.push_back(InferLocked(node.inputs.back()));
  }
  RETURN_IF_ERROR(CheckInputs(node));
  return CheckedOutputShapes(node, inputs).status();
}

absl::StatusOr<TF_Operation*> ClientGraph::Add(NodeDef def) {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(WithContext(Check(def), absl::StrFormat("node '%s' (%s)", def.name, def.op)));
  RETURN_IF_ERROR(model_->Extend({.nodes = {std::move(def)}, .functions = {}}));
  AdoptNewNodes();
  return &operations_.back();
}

absl::Status ClientGraph::Extend(GraphDef def) {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(model_->Extend(std::move(def)));
  AdoptNewNodes();
  return absl::OkStatus();
}

absl::Status ClientGraph::Rewire(Node& node, int index, const Edge& source) {
  const std::lock_guard lock(mutex_);
  if (model_.use_count() > 1)
    return FailedPrecondition(
        "an edge cannot change while the graph has a session; delete it first");
  if (index < 0 || index >= node.num_inputs())
    return absl::OutOfRangeError(absl::StrFormat("%s has no input %d", node.Describe(), index));
  Edge& input = node.inputs[index];
  const Shape old_shape = InferLocked(input).shape, new_shape = InferLocked(source).shape;
  if (source.dtype() != input.dtype() || !Compatible(new_shape, old_shape)) {
    return InvalidArgument("input %d of %s is %v%v, and cannot be '%s', which is %v%v", index,
                           node.Describe(), input.dtype(), old_shape, source.name(), source.dtype(),
                           new_shape);
  }
  const TF_Input consumer = {&operations_[node.id], index};
  std::erase_if(operations_[input.node->id].consumers, [&](const TF_Input& other) {
    return other.oper == consumer.oper && other.index == index;
  });
  operations_[source.node->id].consumers.push_back(consumer);
  input = source;
  // What has been inferred from the old input, its value above all, may hold no longer.
  for (std::vector<const TF_Operation*> stale = {consumer.oper}; !stale.empty();) {
    const TF_Operation* operation = stale.back();
    stale.pop_back();
    if (!shapes_.Forget(*operation->node)) continue;
    for (const TF_Input& next : operation->consumers) stale.push_back(next.oper);
  }
  return absl::OkStatus();
}

TF_Operation* ClientGraph::OperationOf(const Node* node) {
  return node == nullptr ? nullptr : OperationAt(node->id);
}

TF_Operation* ClientGraph::OperationAt(size_t position) {
  const std::lock_guard lock(mutex_);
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

const StaticTensor& ClientGraph::InferLocked(const Edge& edge) {
  const auto is_known = [&](const Node& node) { return shapes_.Knows(node); };
  if (!is_known(*edge.node)) {
    const ScopedFloatMode float_mode;
    shapes_.Infer(Ancestors(model_->Read().graph, {&edge.node, 1}, is_known));
  }
  return shapes_[edge];
}

StaticTensor ClientGraph::Infer(const Edge& edge) {
  const std::lock_guard lock(mutex_);
  return InferLocked(edge);
}

absl::Status ClientGraph::RefineShape(const Edge& edge, const Shape& shape) {
  const std::lock_guard lock(mutex_);
  const Shape& known = InferLocked(edge).shape;
  const std::optional<Shape> both = Unify(known, shape);
  if (!both.has_value())
    return InvalidArgument("'%s' has the shape %v, and cannot have %v", edge.name(), known, shape);
  shapes_.SetShape(edge, *both);
  return absl::OkStatus();
}

}  // namespace runnel
