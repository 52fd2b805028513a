#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_GRADIENT_BUILDER_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_GRADIENT_BUILDER_H_

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/gradients/term.h"

namespace runnel {

// A GradientBuilder is what an op's gradient function receives. Given the gradients of a loss with
// respect to a node's outputs, the function builds those with respect to the node's inputs. An edge
// without a node means that there is no gradient.
//
// The function may build the gradients of all inputs, since unused nodes are dropped. It sees no
// static shapes, so that its result holds for whatever is fed.
class GradientBuilder : public GraphBuilder {
 public:
  GradientBuilder(Graph& graph, const OpRegistry& ops, Node& node, std::span<const Edge> dys);

  const Node& node() const { return node_; }
  const AttrValue& attr(std::string_view name) const { return node_.attrs[name]; }
  Term input(int index) { return {*this, node_.inputs[index]}; }
  Term output(int index = 0) { return {*this, node_.output(index)}; }
  bool has_dy(int output) const { return dys_[output].node != nullptr; }
  // Returns the gradient of an output, which is zeros if the loss does not depend on that output.
  Term dy(int output = 0);

  // Adds `op` with those of the node's attributes that it has too, such as strides and padding.
  Node* AddNodeLike(std::string_view op, std::vector<Edge> inputs);
  Term AddLike(std::string_view op, std::vector<Edge> inputs);
  Term Int(int32_t value) { return {*this, Constant(Tensor::Scalar(value))}; }

  void Set(int input, Edge gradient) { gradients_[input] = gradient; }
  // Sets the gradient of an input that the op has broadcast, by summing over the new elements.
  void SetBroadcast(int input, Term gradient);
  void Refuse(absl::Status reason) { status_ = std::move(reason); }

  const std::vector<Edge>& gradients() const { return gradients_; }
  const absl::Status& status() const { return status_; }

 private:
  const OpRegistry& registry_;
  Node& node_;
  std::vector<Edge> dys_, gradients_;
  absl::Status status_;
};

inline Term ShapeOf(Term x, DataType dtype = DataType::kInt32) {
  return x.Apply("Shape", {}, {{"out_type", dtype}});
}
inline Term ReshapeLike(Term x, Term other) { return x.Apply("Reshape", {ShapeOf(other)}); }
// Undoes a broadcast from `shape`.
Term SumToShape(GraphBuilder& builder, Term x, Term shape);

// Many ops share these two gradient functions. NoGradient sets none, and the other passes the first
// output's gradient to the first input.
inline void NoGradient(GradientBuilder& /*g*/) {}
inline void IdentityGradient(GradientBuilder& g) { g.Set(0, g.dy()); }

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_GRADIENT_BUILDER_H_
