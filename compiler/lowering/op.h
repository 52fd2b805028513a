#ifndef RUNNEL_COMPILER_LOWERING_OP_H_
#define RUNNEL_COMPILER_LOWERING_OP_H_

#include <any>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "common_runtime/executor/plan.h"
#include "compiler/lowering/assumptions.h"
#include "compiler/lowering/item.h"
#include "compiler/lowering/known_values.h"
#include "compiler/lowering/variables.h"
#include "framework/base/errors.h"
#include "framework/execution/accelerator.h"
#include "framework/graph/op_def.h"

namespace runnel::lowering {

// What the steps of one attempt at lowering a region share.
//
// Throughout, UNIMPLEMENTED declines a step, ABORTED asks for another attempt with what this one
// has learnt, and any other error is one that the executor would be sure to raise.
class Context {
 public:
  Context(ir::Block& body, std::vector<int64_t> examples)
      : builder(body), assume(std::move(examples)), known(assume) {}
  virtual ~Context() = default;

  virtual absl::StatusOr<Items> Lower(const PlanSource& callee, Items arguments) = 0;

  ir::Builder builder;
  Assumptions assume;
  KnownValues known;
  std::span<const VariableSource> variable_sources;
  Arrays variables;  // These are the current values. An uninitialized variable has none.
  std::vector<bool> writes_variable;
  // These are the TensorArrays in scope, in their current state.
  std::vector<TensorArray> tensor_arrays;
  // This gives the shape of a list's elements, by the node that made the list.
  std::map<const Node*, Dims> list_elements;
  std::vector<const Step*> callees;  // A library call's `callee` is an index into these steps.
  bool stands_alone = false;         // As in LowerOptions.
  const AcceleratorTraits* gpu = nullptr;  // As in LowerOptions.
  // These reads of variables feed a loop's condition, so they must see the writes of other calls.
  absl::flat_hash_set<const Node*> steering_reads;
  std::map<int, size_t> rereads;    // See Lowered::rereads.
  bool may_copy_variables = false;  // As in LowerOptions.
  int branch_depth = 0;             // How many conditionals enclose the present step.
  // When a step fails, these are the sizes whose example values may have caused the failure.
  Dims sizes_behind_failure;
};

// One step of the plan, as its rule sees it. A rule reads the inputs and attributes here, builds
// IR, and ends with Return.
class Op {
 public:
  Op(Context& context, const Step& step, Items inputs);

  // Runs a shape function on the example's shapes, with `values` for the inputs that it reads.
  // Unless `is_concrete`, they may hold kUnknownValue.
  absl::Status RunShapeFunction(const ShapeFunction& function, const std::map<int, Tensor>& values,
                                bool is_concrete);
  // Runs the op's own shape function. It declines unless the inputs whose values that function
  // reads are known at compile time.
  absl::Status CheckShapes();
  // Returns the sizes of the inputs, and the integers that CheckShapes has read.
  Dims InputSizes() const;
  // These give the output shapes and the plan that the shape function computed for the example.
  const Shape& example_output(int index) const { return example_outputs_[index]; }
  template <typename Plan>
  const Plan& plan() const {
    return *std::any_cast<Plan>(&plan_);
  }

  const Step& step() const { return step_; }
  const Node& node() const { return *step_.node; }
  const AttrValue& attr(std::string_view name) const { return node().attrs[name]; }
  Context& context() { return context_; }
  ir::Builder& builder() { return context_.builder; }
  Assumptions& assume() { return context_.assume; }

  int num_inputs() const { return static_cast<int>(inputs_.size()); }
  Items& items() { return inputs_; }
  Array input(int index) const { return std::get<Array>(inputs_[index]); }
  // Returns the input's elements, and declines unless they are known at compile time.
  absl::StatusOr<Dims> Known(int index);
  // Integers and Constants are only for an input that CheckShapes has read, and so cannot fail.
  Dims Integers(int index) { return Known(index).value(); }
  Ints Constants(int index);
  // Turns a number that may count from the end into an axis.
  size_t Axis(int index, size_t rank) { return AxisOf(Constants(index)[0], rank); }
  static size_t AxisOf(int64_t axis, size_t rank) { return axis < 0 ? axis + rank : axis; }

  // Returns the dimensions of the result, for operands that CheckShapes has found to broadcast.
  Dims BroadcastDims(const std::vector<Dims>& operands);

  int num_outputs() const { return node().num_outputs(); }
  DataType output_dtype(int index = 0) const { return node().output_types[index]; }
  Items& outputs() { return outputs_; }
  absl::Status Return(Item output) { return ReturnAll({std::move(output)}); }
  absl::Status ReturnAll(Items outputs);

 private:
  Context& context_;
  const Step& step_;
  Items inputs_, outputs_;
  std::vector<Shape> example_outputs_;
  std::any plan_;
  Dims shape_integers_;
};

Tensor IntegerTensor(DataType dtype, const Shape& shape, std::span<const int64_t> values);
// Returns `numbers` as a vector, in the dtype of the op's output `output`.
Array IntegerVector(Op& op, const Dims& numbers, int output = 0);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_OP_H_
