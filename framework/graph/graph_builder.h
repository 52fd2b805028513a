#ifndef RUNNEL_FRAMEWORK_GRAPH_GRAPH_BUILDER_H_
#define RUNNEL_FRAMEWORK_GRAPH_GRAPH_BUILDER_H_

#include <string>
#include <string_view>
#include <vector>

#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A GraphBuilder adds resolved nodes to a graph, and infers the attributes that follow from the
// dtypes and the number of the inputs. A mistake is recorded in the node's status, so callers need
// no error handling of their own.
class GraphBuilder {
 public:
  // New nodes are named after `origin`, if there is one, so that messages point to a user's node.
  GraphBuilder(Graph& graph, const OpRegistry& ops, const Node* origin = nullptr)
      : graph_(graph), ops_(ops), origin_(origin) {}

  Node* AddNode(std::string_view op, std::vector<Edge> inputs, AttrMap attrs = {});
  Edge Add(std::string_view op, std::vector<Edge> inputs, AttrMap attrs = {});
  Edge Constant(const Tensor& value);
  Edge Constant(const Literal& value);

  // Turns `node` into another op. It keeps its name, its control inputs and its consumers.
  void Rewrite(Node& node, std::string_view op, std::vector<Edge> inputs, AttrMap attrs = {});
  // Makes `node` pass on `values` as its outputs.
  void RewriteAsIdentity(Node& node, std::vector<Edge> values);
  void RewriteAsConstant(Node& node, const Tensor& value);
  void RewriteAsConstant(Node& node, const Literal& value);

 private:
  Graph& graph_;
  const OpRegistry& ops_;
  const Node* origin_;
};

// A Composer is the builder that an op's composition receives. A composition replaces one node with
// simpler ops, so that its op needs no kernel.
class Composer : public GraphBuilder {
 public:
  Composer(Graph& graph, const OpRegistry& ops, Node& node)
      : GraphBuilder(graph, ops, &node), node_(node) {}

  const Node& node() const { return node_; }
  Edge input(int index) const { return node_.inputs[index]; }
  const AttrValue& attr(std::string_view name) const { return node_.attrs[name]; }
  void SetOutputs(std::vector<Edge> outputs) { RewriteAsIdentity(node_, std::move(outputs)); }

 private:
  Node& node_;
};

// Returns the value of `edge` if it comes from a Const that has no control inputs and stores all of
// its elements, and null otherwise.
const Literal* ConstantLiteral(const Edge& edge);
// Returns the tensor of ConstantLiteral, or null if the constant is a Weight, whose elements may be
// packed.
const Tensor* ConstantValue(const Edge& edge);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_GRAPH_BUILDER_H_
