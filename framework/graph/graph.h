#ifndef RUNNEL_FRAMEWORK_GRAPH_GRAPH_H_
#define RUNNEL_FRAMEWORK_GRAPH_GRAPH_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framework/graph/attr.h"
#include "framework/graph/op_def.h"

// The in-memory graph that passes rewrite and the executor is planned from.
namespace runnel {

struct Node;
struct Region;

// An Edge refers to one output of a node.
struct Edge {
  // Returns kInvalid if the node's op is unknown.
  DataType dtype() const;
  // Returns "node" for a first output, and "node:1" and so on for the others.
  std::string name() const;

  friend bool operator==(const Edge&, const Edge&) = default;
  template <typename H>
  friend H AbslHashValue(H state, const Edge& edge) {
    return H::combine(std::move(state), edge.node, edge.index);
  }

  Node* node = nullptr;
  int index = 0;
};

// A Node is one use of an op, with its attributes and its incoming edges.
struct Node {
  Node();
  ~Node();

  // Returns whether the node is a valid `op_name`. A node with an error never matches, so the
  // caller may rely on the op's signature.
  bool Is(std::string_view op_name) const { return op == op_name && status.ok(); }
  int num_inputs() const { return static_cast<int>(inputs.size()); }
  int num_outputs() const { return static_cast<int>(output_types.size()); }
  Edge output(int index = 0) { return {this, index}; }
  void AddControlInput(Node* source);
  void AddControlInputs(std::span<Node* const> sources);

  // Returns "function 'f', node 'n' (Op)", for use in messages.
  std::string Describe() const;

  int id = 0;  // The id is the node's index in its graph.
  std::string name;
  std::string op;
  std::string device;
  std::string function;  // The function that the node came from, if any.
  AttrMap attrs;
  std::vector<Edge> inputs;
  std::vector<Node*> control_inputs;

  // Resolve sets the fields below. A node that does not resolve is an error only if a run reaches
  // it.
  absl::Status status;
  const OpDef* def = nullptr;
  std::vector<DataType> input_types;
  std::vector<DataType> output_types;

  // While a graph is being planned, `regions` holds a private copy of each function that the node
  // calls, so that passes can specialize it. A null entry is instantiated when it is first called.
  std::vector<std::unique_ptr<Region>> regions;
  bool on_device = false;  // Placement has given the node to the accelerator.
};

// A Graph owns its nodes, whose addresses are stable. Node names need to be unique only in a graph
// that users see.
class Graph {
 public:
  Node* Add(std::string name, std::string op);
  // Adds a copy of `node` without its edges and regions.
  Node* AddCopy(const Node& node);
  // Moves the nodes of `other` to the end of this graph.
  void Absorb(Graph& other);

  int size() const { return static_cast<int>(nodes_.size()); }
  Node* node(int id) const { return nodes_[id].get(); }
  // Returns a snapshot of the nodes, so that the caller may add nodes while it iterates.
  std::vector<Node*> nodes() const;

  // Deletes the nodes that are not in `order`, and renumbers the rest in that order.
  void Keep(std::span<Node* const> order);

 private:
  std::vector<std::unique_ptr<Node>> nodes_;
};

// A Region is a graph with arguments and results: a function's body, or the part of a model that a
// run needs.
struct Region {
  std::span<const Edge> results() const { return sink->inputs; }

  std::string name;
  absl::Status status;  // A pass sets an error here when it finds that the region cannot run.
  Graph graph;
  std::vector<Node*> arguments;  // Each argument is an _Arg node.
  // The sink is a _Return node. Its inputs are the region's results, and its control inputs must
  // run.
  Node* sink = nullptr;
};

inline constexpr std::string_view kArgumentOp = "_Arg";
inline constexpr std::string_view kReturnOp = "_Return";

Node* AddArgument(Region& region, std::string name, DataType dtype);
void SetResults(Region& region, std::vector<Edge> results, std::vector<Node*> control_results);

// Calls `visit` on the source of each data and control input.
void ForEachSource(const Node& node, absl::FunctionRef<void(Node*)> visit);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_GRAPH_H_
