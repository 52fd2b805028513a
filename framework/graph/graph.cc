#include "framework/graph/graph.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"

namespace runnel {

DataType Edge::dtype() const {
  return index < node->num_outputs() ? node->output_types[index] : DataType::kInvalid;
}

std::string Edge::name() const {
  return index == 0 ? node->name : absl::StrCat(node->name, ":", index);
}

Node::Node() = default;
Node::~Node() = default;

void Node::AddControlInput(Node* source) {
  if (std::ranges::find(control_inputs, source) == control_inputs.end())
    control_inputs.push_back(source);
}

void Node::AddControlInputs(std::span<Node* const> sources) {
  constexpr size_t kFew = 16;
  if (sources.size() <= kFew) {
    for (Node* source : sources) AddControlInput(source);
    return;
  }
  absl::flat_hash_set<const Node*> present(control_inputs.begin(), control_inputs.end());
  for (Node* source : sources) {
    if (present.insert(source).second) control_inputs.push_back(source);
  }
}

std::string Node::Describe() const {
  const std::string scope = function.empty() ? "" : absl::StrCat("function '", function, "', ");
  return absl::StrCat(scope, "node '", name, "' (", op, ")");
}

Node* Graph::Add(std::string name, std::string op) {
  Node* node = nodes_.emplace_back(std::make_unique<Node>()).get();
  node->id = size() - 1;
  node->name = std::move(name);
  node->op = std::move(op);
  return node;
}

Node* Graph::AddCopy(const Node& node) {
  Node* copy = Add(node.name, node.op);
  copy->device = node.device;
  copy->function = node.function;
  copy->attrs = node.attrs;
  copy->status = node.status;
  copy->def = node.def;
  copy->input_types = node.input_types;
  copy->output_types = node.output_types;
  return copy;
}

void Graph::Absorb(Graph& other) {
  for (std::unique_ptr<Node>& node : other.nodes_) {
    node->id = size();
    nodes_.push_back(std::move(node));
  }
  other.nodes_.clear();
}

std::vector<Node*> Graph::nodes() const {
  std::vector<Node*> result;
  result.reserve(nodes_.size());
  for (const std::unique_ptr<Node>& node : nodes_) result.push_back(node.get());
  return result;
}

void Graph::Keep(std::span<Node* const> order) {
  std::vector<std::unique_ptr<Node>> kept;
  kept.reserve(order.size());
  for (Node* node : order) {
    kept.push_back(std::move(nodes_[node->id]));
    node->id = static_cast<int>(kept.size()) - 1;
  }
  nodes_ = std::move(kept);
}

Node* AddArgument(Region& region, std::string name, DataType dtype) {
  Node* argument = region.graph.Add(std::move(name), std::string(kArgumentOp));
  argument->output_types = {dtype};
  region.arguments.push_back(argument);
  return argument;
}

void SetResults(Region& region, std::vector<Edge> results, std::vector<Node*> control_results) {
  region.sink = region.graph.Add("return", std::string(kReturnOp));
  region.sink->inputs = std::move(results);
  region.sink->control_inputs = std::move(control_results);
}

void ForEachSource(const Node& node, absl::FunctionRef<void(Node*)> visit) {
  for (Node* source : node.control_inputs) visit(source);
  for (const Edge& input : node.inputs) visit(input.node);
}

}  // namespace runnel
