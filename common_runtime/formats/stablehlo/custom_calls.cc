// Converters for the custom calls that JAX emits for a CPU. Those to LAPACK are in lapack_calls.cc.

#include <string>

#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/primitives.h"
#include "framework/ops/xla/sort.h"
#include "framework/ops/xla/windows.h"

namespace runnel::stablehlo {
namespace {

absl::StatusOr<xla::Body> CalledComputation(Op& op) {
  const Attribute* names = op.Find("called_computations");
  if (names == nullptr || names->parts.size() != 1)
    return InvalidArgument("it must name one function");
  ASSIGN_OR_RETURN(const Block* function, op.importer().FindFunction(names->parts[0]->bytes));
  return op.importer().BodyOf(*function);
}

absl::StatusOr<xla::Dim> SizeOperand(const Op& op, size_t index) {
  ASSIGN_OR_RETURN(const Dims sizes, op.Sizes(index));
  if (sizes.size() != 1) return InvalidArgument("operand %d must be one size", index);
  return sizes[0];
}

// Two sizes that an assertion finds equal may stand for each other afterwards.
void LearnEquality(Op& op) {
  const Operation* test = op.importer().SourceOf(op.operation().operands[0]);
  if (test == nullptr || test->name != "compare" || test->operands.size() != 2) return;
  const Attribute* direction = test->Find("comparison_direction");
  if (direction == nullptr || direction->integer != 0) return;
  Dims sides;
  for (const ValueId id : test->operands) {
    for (const Value& side : op.importer().ValuesOf(id))
      sides = xla::Join(std::move(sides), side.elements().value_or(Dims()));
  }
  if (sides.size() == 2) Equate(sides[0], sides[1]);
}

Results ShapeAssertion(Op& op) {
  if (!op.importer().options().checks_shapes) return Values();
  xla::Edges inputs = {op.operand(0).edge()};
  for (size_t i = 1; i < op.operands().size(); ++i) {
    ASSIGN_OR_RETURN(const Dims sizes, ToDims(op.operand(i), "each operand"));
    for (const xla::Dim& size : sizes) inputs.push_back(size.ToEdge(op.builder()));
  }
  op.builder().AddAssertion(xla::kShapeAssertionOp, inputs,
                            {{"message", std::string(op.Text("error_message"))}});
  LearnEquality(op);
  return Values();
}

Results CallTensorFlow(Op& op) {
  const std::vector<FunctionRef>& callbacks = op.importer().options().callbacks;
  const auto index = static_cast<uint64_t>(op.Integer("tf.backend_config/called_index"));
  if (index >= callbacks.size()) return InvalidArgument("function_list has no entry %d", index);
  const Attribute* token = op.Find("tf.backend_config/has_token_input_output");
  const size_t tokens = token != nullptr && token->integer != 0 ? 1 : 0;
  if (op.operands().size() < tokens || op.num_results() < tokens)
    return InvalidArgument("it lacks its token");
  std::vector<DataType> types;
  for (size_t i = tokens; i < op.num_results(); ++i) types.push_back(op.dtype(i));
  const xla::Edges inputs = EdgesOf(op.Operands(tokens, op.operands().size()));
  const AttrMap attrs = {{"f", callbacks[index]}, {"Tout", types}};
  Node* call = op.Integer("has_side_effect") != 0
                   ? op.builder().AddEffect("StatefulPartitionedCall", inputs, attrs)
                   : op.builder().AddNode("PartitionedCall", inputs, attrs);
  Values results = op.Operands(0, tokens);
  for (int i = 0; i < std::ssize(types); ++i) {
    ASSIGN_OR_RETURN(results.emplace_back(), op.Declared(call->output(i), tokens + i));
  }
  return results;
}

Results DynamicReduceWindow(Op& op) {
  const size_t count = op.num_results();
  if (op.operands().size() != 2 * count + 5) return InvalidArgument("its operands do not pair up");
  xla::Windows windows;
  Dims padding;
  size_t next = 2 * count;
  for (Dims* list :
       {&windows.sizes, &windows.strides, &windows.base_dilations, &windows.dilations, &padding}) {
    ASSIGN_OR_RETURN(*list, ToDims(op.operand(next++), "a window's list"));
  }
  windows.SetPadding(padding);
  ASSIGN_OR_RETURN(const xla::Body body, CalledComputation(op));
  return ReduceWindow(op.Promoted(0), op.Promoted(count), windows, body);
}

Results DynamicRngBitGenerator(Op& op) {
  ASSIGN_OR_RETURN(const Dims dims, op.Sizes(1));
  return RandomBits(op, dims);
}

Results DynamicTopK(Op& op) {
  ASSIGN_OR_RETURN(const xla::Dim k, SizeOperand(op, 1));
  return TopK(op.operand(0), k);
}

// The exact answer is one of those that an approximation allows, and XLA gives it on a CPU too.
Results ApproxTopK(Op& op) {
  const size_t count = op.num_results();
  if (op.operands().size() < 2 * count) return InvalidArgument("its operands do not pair up");
  const int64_t axis = op.Integer("mhlo.backend_config/reduction_dim");
  ASSIGN_OR_RETURN(const xla::Body precedes, CalledComputation(op));
  ASSIGN_OR_RETURN(Values sorted, Sort(op.Operands(0, count), axis, precedes));
  ASSIGN_OR_RETURN(const Dims dims, op.DeclaredDims());
  RETURN_IF_ERROR(xla::CheckAxes(Ints{axis}, std::ssize(dims), "reduction_dim"));
  for (Value& x : sorted) {
    ASSIGN_OR_RETURN(x, Truncate(x, axis, {dims[axis]}));
  }
  return sorted;
}

Results AllocateBuffer(Op& op) {
  ASSIGN_OR_RETURN(const Dims dims, op.DeclaredDims());
  return Values{Broadcast(Scalar(op.builder(), op.dtype(), 0), dims)};
}

Results Forward(Op& op) { return op.operands(); }

Results ForwardOnOneDevice(Op& op) {
  RETURN_IF_ERROR(RequireOneDevice(op));
  return op.operands();
}

const Converter* FindTarget(std::string_view target) {
  static const auto* const converters = new Converters{
      {"AllocateBuffer", {AllocateBuffer, 0}},
      {"ApproxTopK", {ApproxTopK}},
      {"LayoutConstraint", {Forward}},
      {"SPMDFullToShardShape", {ForwardOnOneDevice}},
      {"SPMDShardToFullShape", {ForwardOnOneDevice}},
      {"Sharding", {Forward}},
      {"annotate_device_placement", {Forward}},
      {"mhlo.erf", {[](Op& op) { return One(xla::Map("Erf", {op.operand(0)})); }}},
      {"mhlo.tan", {[](Op& op) { return One(xla::Map("Tan", {op.operand(0)})); }}},
      {"mhlo.topk", {[](Op& op) { return TopK(op.operand(0), op.Integer("mhlo.attributes/k")); }}},
      {"shape_assertion", {.build = ShapeAssertion, .least_results = 0}},
      {"stablehlo.dynamic_approx_top_k", {ApproxTopK}},
      {"stablehlo.dynamic_reduce_window", {DynamicReduceWindow}},
      {"stablehlo.dynamic_rng_bit_generator", {DynamicRngBitGenerator, 2, 0, 2}},
      {"stablehlo.dynamic_top_k", {DynamicTopK, 2}},
      {"tf.call_tf_function", {CallTensorFlow, 0, 0, 0}},
      {"xla.sdy.FuncResultSharding", {Forward}},
  };
  const auto found = converters->find(target);
  return found == converters->end() ? FindLapackConverter(target) : &found->second;
}

}  // namespace

Results CustomCall(Op& op) {
  const std::string_view target = op.Text("call_target_name");
  const Converter* converter = FindTarget(target);
  if (converter == nullptr) return Unimplemented("Runnel lacks the custom call '%s'", target);
  if (op.Find("indices_of_shape_operands") != nullptr) {
    const size_t count = op.Integers("indices_of_shape_operands").size();
    if (count > op.operands().size()) return InvalidArgument("it lacks its shape operands");
    op.DetachShapeOperands(count);
  }
  RETURN_IF_ERROR(converter->Admit(op));
  return converter->build(op);
}

}  // namespace runnel::stablehlo
