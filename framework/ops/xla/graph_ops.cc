// The signatures of XlaCallModule and of the older Xla* ops. The legalizer replaces most by the
// functions that this folder builds, since those need to know the operands' ranks. The rest are
// plain compositions.

#include <string_view>

#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/xla/family.h"

namespace runnel {
namespace {

void ComposeFirstInput(Composer& c) { c.SetOutputs({c.input(0)}); }
void ComposeAllInputs(Composer& c) { c.SetOutputs(c.node().inputs); }
void ComposeReplicaId(Composer& c) { c.SetOutputs({c.Constant(Tensor::Scalar(int32_t{0}))}); }

void ComposeEinsum(Composer& c) {
  c.SetOutputs({c.Add("Einsum", c.node().inputs, {{"equation", c.attr("equation")}})});
}

void DefineContractions(OpRegistry& ops) {
  constexpr std::string_view kNumbers = "dimension_numbers: string",
                             kPrecision = "precision_config: string", kIndices = "Tindices: index";
  ops.Define("XlaDot", "(lhs: T, rhs: T) -> (output: T)")
      .Attrs({"T: numeric", kNumbers, kPrecision});
  ops.Define("XlaDotV2", "(lhs: LhsT, rhs: RhsT) -> (output: preferred_element_type)")
      .Attrs({kNumbers, kPrecision});
  ops.Define(
         "XlaConv",
         "(lhs: T, rhs: T, window_strides: Tindices, padding: Tindices, lhs_dilation: Tindices, "
         "rhs_dilation: Tindices, feature_group_count: Tindices) -> (output: T)")
      .Attrs({"T: numeric", kIndices, kNumbers, kPrecision});
  ops.Define("XlaConvV2",
             "(lhs: LhsT, rhs: RhsT, window_strides: Tindices, padding: Tindices, "
             "lhs_dilation: Tindices, rhs_dilation: Tindices, feature_group_count: Tindices) -> "
             "(output: preferred_element_type)")
      .Attrs({kIndices, kNumbers, kPrecision, "batch_group_count: int = 1"});
  ops.Define("XlaEinsum", "(a: T, b: T) -> (product: T)")
      .Attrs({"equation: string"})
      .ComposedBy(ComposeEinsum);
  ops.Define("XlaSelfAdjointEig", "(a: T) -> (w: T, v: T)")
      .Attrs({"lower: bool", "max_iter: int", "epsilon: float"});
  ops.Define("XlaSvd", "(a: T) -> (s: T, u: T, v: T)")
      .Attrs({"max_iter: int", "epsilon: float", kPrecision});
}

void DefineMoves(OpRegistry& ops) {
  constexpr std::string_view kNumbers = "dimension_numbers: string",
                             kSorted = "indices_are_sorted: bool", kIndices = "Tindices: index";
  ops.Define("XlaGather",
             "(operand: T, start_indices: Tindices, slice_sizes: Tindices) -> (output: T)")
      .Attrs({kNumbers, kSorted, kIndices});
  ops.Define("XlaScatter", "(operand: T, scatter_indices: Tindices, updates: T) -> (output: T)")
      .Attrs({"update_computation: func", kNumbers, kSorted, kIndices});
  ops.Define("XlaPad",
             "(input: T, padding_value: T, padding_low: Tindices, padding_high: Tindices, "
             "padding_interior: Tindices) -> (output: T)")
      .Attrs({kIndices});
  ops.Define("XlaBroadcastHelper",
             "(lhs: T, rhs: T, broadcast_dims: Tindices) -> (lhs_output: T, rhs_output: T)")
      .Attrs({kIndices});
  ops.Define("XlaSetDynamicDimensionSize",
             "(input: T, dim_index: int32, size: int32) -> (output: T)");
  ops.Define("XlaSort", "(input: T) -> (output: T)");
  ops.Define("XlaKeyValueSort", "(keys: K, values: V) -> (sorted_keys: K, sorted_values: V)");
  ops.Define("XlaVariadicSort", "(inputs: list T, dimension: int32) -> (outputs: list T)")
      .Attrs({"comparator: func", "is_stable: bool"});
}

void DefineReductions(OpRegistry& ops) {
  constexpr std::string_view kAxes = "dimensions_to_reduce: list(int)", kReducer = "reducer: func";
  ops.Define("XlaReduce", "(input: T, init_value: T) -> (output: T)").Attrs({kAxes, kReducer});
  ops.Define("XlaVariadicReduce", "(input: N * T, init_value: N * T) -> (output: N * T)")
      .Attrs({kAxes, kReducer});
  ops.Define("XlaVariadicReduceV2", "(inputs: list T, init_values: list T) -> (outputs: list T)")
      .Attrs({kAxes, kReducer});
  ops.Define("XlaReduceWindow",
             "(input: T, init_value: T, window_dimensions: Tindices, window_strides: Tindices, "
             "base_dilations: Tindices, window_dilations: Tindices, padding: Tindices) -> "
             "(output: T)")
      .Attrs({"Tindices: index", "computation: func"});
  ops.Define("XlaSelectAndScatter",
             "(operand: T, window_dimensions: Tindices, window_strides: Tindices, "
             "padding: Tindices, source: T, init_value: T) -> (output: T)")
      .Attrs({"Tindices: index", "select: func", "scatter: func"});
  ops.Define("XlaReducePrecision", "(operand: T) -> (output: T)")
      .Attrs({"T: floating", "exponent_bits: int", "mantissa_bits: int"});
}

// These only guide XLA's compiler, or tell devices apart.
void DefineAnnotations(OpRegistry& ops) {
  ops.Define("XlaOptimizationBarrier", "(input: list T) -> (output: list T)")
      .ComposedBy(ComposeAllInputs);
  ops.Define("XlaSetBound", "(input: int32, bound: int32) -> (output: int32)")
      .ComposedBy(ComposeFirstInput);
  ops.Define("XlaReplicaId", "() -> (id: int32)").ComposedBy(ComposeReplicaId);
}

}  // namespace

void DefineXlaGraphOps(OpRegistry& ops) {
  ops.Define("XlaCallModule", "(args: list Tin) -> (output: list Tout)")
      .Attrs({"version: int", "module: string", "Sout: list(shape)",
              "dim_args_spec: list(string) = []", "platforms: list(string) = []",
              "function_list: list(func) = []", "has_token_input_output: bool = false",
              "disabled_checks: list(string) = []"})
      .Stateful(Effect::kWrites);
  ops.Define("XlaIf", "(cond: Tcond, inputs: list Tin) -> (output: list Tout)")
      .Attrs({"then_branch: func", "else_branch: func"})
      .Stateful(Effect::kWrites);
  ops.Define("XlaWhile", "(input: list T) -> (output: list T)")
      .Attrs({"cond: func", "body: func"})
      .Stateful(Effect::kWrites);
  DefineContractions(ops);
  DefineMoves(ops);
  DefineReductions(ops);
  DefineAnnotations(ops);
}

}  // namespace runnel
