#include "framework/ops/xla/builder.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/xla/primitives.h"

namespace runnel::xla {
namespace {

// A Formula is the key by which equal nodes are shared.
struct Formula {
  friend bool operator==(const Formula&, const Formula&) = default;
  template <typename H>
  friend H AbslHashValue(H state, const Formula& formula) {
    const Literal& literal = formula.attrs["value"].literal();
    const Tensor& values = literal.values;
    const std::string_view bytes(values.data<char>(),
                                 kPlainTypes.contains(values.dtype()) ? values.byte_size() : 0);
    // Equal weights may stay apart here, since the store merges them.
    return H::combine(std::move(state), formula.op, formula.inputs, bytes, literal.weight.get());
  }

  std::string op;
  Edges inputs;
  AttrMap attrs;
};

Edges OutputsOf(Node& node, size_t count) {
  Edges outputs;
  for (size_t i = 0; i < count; ++i) outputs.push_back(node.output(static_cast<int>(i)));
  return outputs;
}

}  // namespace

struct Builder::Scope {
  bool Owns(const Node* node) const {
    return node->id < region.graph.size() && region.graph.node(node->id) == node;
  }

  Region region;
  absl::flat_hash_map<Formula, Node*> nodes;
  Edges captured;                            // Edges of outer scopes, in the order of first use.
  absl::flat_hash_map<Edge, Node*> captors;  // Their arguments here.
  Node* last_effect = nullptr;
  std::vector<Node*> assertions;
  // For each node that depends on a dynamic shape: how many assertions are sure to precede it.
  absl::flat_hash_map<const Node*, size_t> assertions_before;
};

Builder::Builder(const OpRegistry& ops, std::string function_name, Publisher publish)
    : ops_(ops), function_name_(std::move(function_name)), publish_(std::move(publish)) {
  Open("");
}

Builder::~Builder() = default;

Builder::Scope& Builder::Open(std::string_view role) {
  Scope& scope = *scopes_.emplace_back(std::make_unique<Scope>());
  scope.region.name =
      role.empty() ? function_name_ : absl::StrCat(function_name_, "_", role, "_", scopes_.size());
  return *open_.emplace_back(&scope);
}

void Builder::Close(Edges results) {
  Scope& scope = *open_.back();
  for (Edge& result : results) result = Capture(result);
  std::vector<Node*> controls;
  if (scope.last_effect != nullptr) controls.push_back(scope.last_effect);
  if (!scope.assertions.empty()) controls.push_back(scope.assertions.back());
  SetResults(scope.region, std::move(results), std::move(controls));
  if (open_.size() > 1) open_.pop_back();
}

Edge Builder::AddArgument(DataType dtype, bool has_dynamic_shape) {
  Scope& scope = *open_.back();
  Node* argument = runnel::AddArgument(scope.region, "argument", dtype);
  if (has_dynamic_shape) scope.assertions_before[argument] = 0;
  return argument->output();
}

Edge Builder::Capture(Edge edge) {
  Scope& scope = *open_.back();
  if (scope.Owns(edge.node)) return edge;
  if (edge.node->Is("Const")) return Add("Const", {}, edge.node->attrs);
  const auto [entry, is_new] = scope.captors.try_emplace(edge);
  if (is_new) {
    scope.captured.push_back(edge);
    entry->second = runnel::AddArgument(scope.region, "captured", edge.dtype());
    // ShareCaptures adds the argument back, at a position that all the callees of a node agree on.
    scope.region.arguments.pop_back();
  }
  return entry->second->output();
}

Node* Builder::MakeNode(std::string_view op, Edges inputs, AttrMap attrs) {
  Scope& scope = *open_.back();
  for (Edge& input : inputs) input = Capture(input);
  if (op == "Log" || op == "Pow" || op == "Max" || op == "Min") attrs.Set(kAsWrittenAttr, true);
  Node* node = GraphBuilder(scope.region.graph, ops_).AddNode(op, inputs, std::move(attrs));
  node->name = origin_.empty() ? std::string(op) : absl::StrCat(origin_, "/", op);
  if (!node->status.ok()) Fail(WithContext(node->status, op));
  if (++num_nodes_ > kMaxNodes)
    Fail(ResourceExhausted("the computation expands to more than %d nodes", kMaxNodes));

  std::optional<size_t> preceding;
  for (const Edge& input : inputs) {
    const auto found = scope.assertions_before.find(input.node);
    if (found != scope.assertions_before.end())
      preceding = std::max(preceding.value_or(0), found->second);
  }
  if (preceding.has_value()) {
    if (*preceding < scope.assertions.size()) node->AddControlInput(scope.assertions.back());
    scope.assertions_before[node] = scope.assertions.size();
  }
  return node;
}

Node* Builder::AddNode(std::string_view op, Edges inputs, AttrMap attrs) {
  for (Edge& input : inputs) input = Capture(input);
  Formula formula = {std::string(op), std::move(inputs), std::move(attrs)};
  auto& nodes = open_.back()->nodes;
  if (const auto found = nodes.find(formula); found != nodes.end()) return found->second;
  Node* node = MakeNode(op, formula.inputs, formula.attrs);
  return nodes[std::move(formula)] = node;
}

Edge Builder::Add(std::string_view op, Edges inputs, AttrMap attrs) {
  return AddNode(op, std::move(inputs), std::move(attrs))->output();
}

Edge Builder::Constant(const Tensor& value) {
  return Add("Const", {}, {{"dtype", value.dtype()}, {"value", Literal::Of(value)}});
}

Edge Builder::IntVector(std::span<const int64_t> values) {
  return Constant(
      Tensor::Borrow(DataType::kInt64, {std::ssize(values)}, values.data()).Copy().value());
}

Node* Builder::AddEffect(std::string_view op, Edges inputs, AttrMap attrs) {
  Scope& scope = *open_.back();
  Node* node = MakeNode(op, std::move(inputs), std::move(attrs));
  if (scope.last_effect != nullptr) node->AddControlInput(scope.last_effect);
  if (!scope.assertions.empty()) node->AddControlInput(scope.assertions.back());
  return scope.last_effect = node;
}

void Builder::AddAssertion(std::string_view op, Edges inputs, AttrMap attrs) {
  std::vector<Node*>& assertions = open_.back()->assertions;
  Node* node = MakeNode(op, std::move(inputs), std::move(attrs));
  if (!assertions.empty()) node->AddControlInput(assertions.back());
  assertions.push_back(node);
}

Edges Builder::ShareCaptures(std::span<Scope* const> callees) {
  Edges all;
  absl::flat_hash_set<Edge> seen;
  for (const Scope* callee : callees) {
    for (const Edge& edge : callee->captured) {
      if (seen.insert(edge).second) all.push_back(edge);
    }
  }
  num_nodes_ += static_cast<int>(std::min<size_t>(all.size() * callees.size(), kMaxNodes));
  for (Scope* callee : callees) {
    for (size_t i = 0; i < all.size() && num_nodes_ <= kMaxNodes; ++i) {
      if (const auto found = callee->captors.find(all[i]); found != callee->captors.end()) {
        callee->region.arguments.push_back(found->second);
      } else {
        runnel::AddArgument(callee->region, "unused", all[i].dtype());
      }
    }
  }
  return all;
}

FunctionRef Builder::Publish(Scope& scope) {
  if (!status_.ok()) return {};
  const absl::StatusOr<FunctionRef> function = publish_(scope.region);
  Fail(function.status());
  return function.value_or(FunctionRef());
}

Node* Builder::AddCall(std::string_view op, std::span<Scope* const> callees, Edges inputs,
                       AttrMap attrs) {
  const bool has_effects = std::ranges::any_of(callees, [](const Scope* callee) {
    return callee->last_effect != nullptr || !callee->assertions.empty();
  });
  return has_effects ? AddEffect(op, std::move(inputs), std::move(attrs))
                     : MakeNode(absl::StrCat("Stateless", op), std::move(inputs), std::move(attrs));
}

Edges Builder::While(const Edges& state, absl::FunctionRef<Edge(const Edges&)> condition,
                     absl::FunctionRef<Edges(const Edges&)> body) {
  const auto arguments = [&] {
    Edges now;
    for (const Edge& edge : state) now.push_back(AddArgument(edge.dtype()));
    return now;
  };
  Scope& test = Open("condition");
  Close({condition(arguments())});
  Scope& step = Open("body");
  const Edges next = body(arguments());
  if (!std::ranges::equal(next, state, {}, &Edge::dtype, &Edge::dtype))
    Fail(InvalidArgument("a loop's body changes the dtypes of its state"));
  Close(next);

  const std::vector<Scope*> callees = {&test, &step};
  Edges inputs = state;
  for (const Edge& edge : ShareCaptures(callees)) inputs.push_back(edge);
  for (size_t i = state.size(); i < step.region.arguments.size(); ++i)
    step.region.sink->inputs.push_back(step.region.arguments[i]->output());
  const AttrMap functions = {{"cond", Publish(test)}, {"body", Publish(step)}};
  return OutputsOf(*AddCall("While", callees, inputs, functions), state.size());
}

Edges Builder::Case(Edge index, int num_branches, absl::FunctionRef<Edges(int)> branch) {
  std::vector<Scope*> callees;
  std::vector<DataType> types;
  for (int i = 0; i < num_branches; ++i) {
    callees.push_back(&Open("branch"));
    const Edges results = branch(i);
    if (i == 0) std::ranges::transform(results, std::back_inserter(types), &Edge::dtype);
    if (!std::ranges::equal(results, types, {}, &Edge::dtype))
      Fail(InvalidArgument("the branches give different dtypes"));
    Close(results);
  }
  Edges inputs = ShareCaptures(callees);
  inputs.insert(inputs.begin(), index);
  std::vector<FunctionRef> functions;
  for (Scope* callee : callees) functions.push_back(Publish(*callee));
  return OutputsOf(*AddCall("Case", callees, inputs, {{"branches", functions}, {"Tout", types}}),
                   types.size());
}

void Builder::Sketch(absl::FunctionRef<void()> build) {
  const absl::Status before = status_;
  Open("sketch");
  build();
  open_.pop_back();
  if (num_nodes_ <= kMaxNodes) status_ = before;
}

Edge Builder::Representative(Edge edge) {
  Edge last = edge;
  for (auto next = equals_.find(last); next != equals_.end(); next = equals_.find(last))
    last = next->second;
  while (edge != last) edge = std::exchange(equals_[edge], last);
  return last;
}

void Builder::Equate(Edge a, Edge b) {
  a = Representative(a);
  b = Representative(b);
  if (a != b) equals_[b] = a;
}

Shape Builder::ShapeOf(Edge edge) const {
  const auto found = shapes_.find(edge);
  return found == shapes_.end() ? Shape::UnknownRank() : found->second;
}

absl::StatusOr<FunctionRef> Builder::Finish(Edges results) {
  Close(std::move(results));
  FunctionRef function = Publish(*open_.back());
  if (!status_.ok()) return status_;
  return function;
}

}  // namespace runnel::xla
