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
#include "framework/accelerator.h"
#include "framework/errors.h"
#include "framework/op_def.h"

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
  Arrays variables;  // As they stand now. One that is not initialized has no value.
  std::vector<bool> writes_variable;
  std::vector<TensorArray> tensor_arrays;     // Those in scope, as they stand now.
  std::map<const Node*, Dims> list_elements;  // Their shape, by the list's origin.
  std::vector<const Step*> callees;           // Of the library calls.
  bool stands_alone = false;                  // There may be none of those.
  const AcceleratorTraits* gpu = nullptr;     // As in LowerOptions.
  absl::flat_hash_set<const Node*> steering_reads;
  std::map<int, size_t> rereads;    // As in Lowered.
  bool may_copy_variables = false;  // As in LowerOptions.
  int branch_depth = 0;             // How many conditionals enclose the present step.
  // The sizes on whose example values the last step to fail was judged.
  Dims sizes_behind_failure;
};

// One step, as its rule sees it.
class Op {
 public:
  Op(Context& context, const Step& step, Items inputs);

  // Runs a shape function on the example's shapes, with `values` for the inputs that it reads.
  // Unless `is_concrete`, they may hold kUnknownValue.
  absl::Status RunShapeFunction(const ShapeFunction& function, const std::map<int, Tensor>& values,
                                bool is_concrete);
  // Runs the op's own, for which the inputs that it reads must be known.
  absl::Status CheckShapes();
  // The sizes of the inputs, and the integers that CheckShapes has read.
  Dims InputSizes() const;
  // What the shape function said and left.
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
  // Declines unless the input's elements are known when the code is compiled.
  absl::StatusOr<Dims> Known(int index);
  // For an input that CheckShapes has read.
  Dims Integers(int index) { return Known(index).value(); }
  Ints Constants(int index);
  // Turns a number that may count from the end into an axis.
  size_t Axis(int index, size_t rank) { return AxisOf(Constants(index)[0], rank); }
  static size_t AxisOf(int64_t axis, size_t rank) { return axis < 0 ? axis + rank : axis; }

  // For operands that CheckShapes has found to broadcast.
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
// In the dtype of that output of the op.
Array IntegerVector(Op& op, const Dims& numbers, int output = 0);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_OP_H_
