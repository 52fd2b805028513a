#ifndef RUNNEL_FRAMEWORK_OPS_XLA_BUILDER_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_BUILDER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

// XLA's operations, spelled in TensorFlow's. StableHLO modules and the Xla* ops of graphs are both
// built from this library, so each operation has one definition.
namespace runnel::xla {

using Edges = std::vector<Edge>;

// Builds a function, and those that its loops and branches call.
//
// Equal nodes are made once, so comparing edges compares formulas. A loop or a branch may use any
// edge of the functions around it. The first mistake is kept in `status`, and building may go on.
class Builder {
 public:
  // Turns a finished region, which may have dead nodes, into a function that nodes can name.
  using Publisher = std::function<absl::StatusOr<FunctionRef>(const Region&)>;

  // The most nodes that one builder makes.
  static constexpr int kMaxNodes = 1 << 20;

  Builder(const OpRegistry& ops, std::string function_name, Publisher publish);
  ~Builder();

  const absl::Status& status() const { return status_; }
  void Fail(const absl::Status& status) { status_.Update(status); }

  // New nodes are named after this, so that messages point to the user's source.
  const std::string& origin() const { return origin_; }
  void set_origin(std::string origin) { origin_ = std::move(origin); }

  // `has_dynamic_shape` makes the argument's users wait for the assertions that precede them.
  Edge AddArgument(DataType dtype, bool has_dynamic_shape = false);
  Node* AddNode(std::string_view op, Edges inputs, AttrMap attrs = {});
  Edge Add(std::string_view op, Edges inputs, AttrMap attrs = {});
  Edge Constant(const Tensor& value);
  // Returns an int64 vector.
  Edge IntVector(std::span<const int64_t> values);
  // Adds a node with a side effect, which runs after the effects that were added earlier.
  Node* AddEffect(std::string_view op, Edges inputs, AttrMap attrs = {});
  // Adds a check of shapes, whose error is reported before any that a wrong shape causes in later
  // nodes.
  void AddAssertion(std::string_view op, Edges inputs, AttrMap attrs);

  Edges While(const Edges& state, absl::FunctionRef<Edge(const Edges&)> condition,
              absl::FunctionRef<Edges(const Edges&)> body);
  // An `index` that is out of range selects the last branch.
  Edges Case(Edge index, int num_branches, absl::FunctionRef<Edges(int)> branch);
  // Runs `build` in a function that is thrown away, to see which nodes it makes.
  void Sketch(absl::FunctionRef<void()> build);

  // Equate records that two int64 scalars are equal in every valid run, and AreEqual queries those
  // records.
  void Equate(Edge a, Edge b);
  bool AreEqual(Edge a, Edge b) { return Representative(a) == Representative(b); }
  // What is known of the shape of a reduction's operand, for recognizing idioms.
  void NoteShape(Edge edge, const Shape& shape) { shapes_[edge] = shape; }
  Shape ShapeOf(Edge edge) const;

  // Publishes the outermost function.
  absl::StatusOr<FunctionRef> Finish(Edges results);

 private:
  struct Scope;

  Scope& Open(std::string_view role);
  void Close(Edges results);
  Edge Capture(Edge edge);
  Node* MakeNode(std::string_view op, Edges inputs, AttrMap attrs);
  // Gives all of `callees` the same arguments for the edges that any of them captures, and returns
  // those edges.
  Edges ShareCaptures(std::span<Scope* const> callees);
  FunctionRef Publish(Scope& scope);
  Node* AddCall(std::string_view op, std::span<Scope* const> callees, Edges inputs, AttrMap attrs);
  Edge Representative(Edge edge);

  const OpRegistry& ops_;
  const std::string function_name_;
  const Publisher publish_;
  absl::Status status_;
  std::string origin_;
  int num_nodes_ = 0;
  // Closed scopes are kept alive, because the tables below are keyed by the addresses of their
  // nodes.
  std::vector<std::unique_ptr<Scope>> scopes_;
  std::vector<Scope*> open_;
  absl::flat_hash_map<Edge, Edge> equals_;
  absl::flat_hash_map<Edge, Shape> shapes_;
};

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_BUILDER_H_
