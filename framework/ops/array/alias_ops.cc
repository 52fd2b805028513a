#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/array/family.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

namespace {

Edge WithRank(Composer& c, Edge x, int rank) {
  return c.Add("EnsureShape", {x}, {{"shape", Shape::OfRank(rank)}});
}

void ComposeIdentity(Composer& c) { c.SetOutputs({c.input(0)}); }

// SpaceToBatch and BatchToSpace.
void ComposeSquareBlocks(Composer& c) {
  const int64_t size = c.attr("block_size").integer();
  Node* general = c.AddNode(
      c.node().op + "ND",
      {WithRank(c, c.input(0), 4), c.Constant(Tensor::Of<int64_t>({2}, {size, size})), c.input(1)});
  if (size < 2) general->status = InvalidArgument("block_size is %d, but must be 2 or more", size);
  c.SetOutputs({general->output()});
}

void ComposeParallelConcat(Composer& c) {
  std::vector<Edge> inputs = c.node().inputs;
  inputs.push_back(NumberOf(c, DataType::kInt32, 0));
  c.SetOutputs(
      {c.Add("EnsureShape", {c.Add("ConcatV2", std::move(inputs))}, {{"shape", c.attr("shape")}})});
}

// Empty's elements are unspecified, so zeros are a valid result.
void ComposeEmpty(Composer& c) {
  const DataType dtype = c.attr("dtype").type();
  const Edge zero = dtype == DataType::kString ? c.Constant(Tensor::Scalar(std::string()))
                                               : NumberOf(c, dtype, 0);
  c.SetOutputs({c.Add("Fill", {WithRank(c, c.input(0), 1), zero})});
}

// The "in-place" ops leave their input unchanged, since Runnel's tensors are values. Row numbers
// wrap around.
void ComposeInplace(Composer& c) {
  const Edge zero = NumberOf(c, DataType::kInt32, 0), one = NumberOf(c, DataType::kInt32, 1);
  const Edge height = c.Add("GatherV2", {c.Add("Shape", {c.input(0)}), zero, zero});
  const Edge rows = c.Add("FloorMod", {WithRank(c, c.input(1), 1), height});
  const std::string action = c.node().op.substr(std::string_view("Inplace").size());
  c.SetOutputs({c.Add("TensorScatter" + action,
                      {c.input(0), c.Add("ExpandDims", {rows, one}), c.input(2)})});
}

}  // namespace

void DefineAliasOps(OpRegistry& ops) {
  ops.Define("SpaceToBatch", "(input: T, paddings: Tpaddings) -> (output: T)")
      .Attrs({"Tpaddings: index = int32", "block_size: int"})
      .ComposedBy(ComposeSquareBlocks);
  ops.Define("BatchToSpace", "(input: T, crops: Tidx) -> (output: T)")
      .Attrs({"block_size: int", "Tidx: index = int32"})
      .ComposedBy(ComposeSquareBlocks);
  ops.Define("ParallelConcat", "(values: N * T) -> (output: T)")
      .Attrs({"shape: shape"})
      .ComposedBy(ComposeParallelConcat);
  for (const char* name : {"InplaceUpdate", "InplaceAdd", "InplaceSub"})
    ops.Define(name, "(x: T, i: int32, v: T) -> (y: T)").ComposedBy(ComposeInplace);
  ops.Define("DebugGradientIdentity", "(input: T) -> (output: T)").ComposedBy(ComposeIdentity);
  ops.Define("XlaSharding", "(input: T) -> (output: T)")
      .Attrs({"sharding: string = ''", "unspecified_dims: list(int) = []"})
      .ComposedBy(ComposeIdentity);
  // TensorFlow calls these stateful only to keep its optimizer away from them.
  ops.Define("Empty", "(shape: int32) -> (output: dtype)")
      .Attrs({"init: bool = false"})
      .Stateful(Effect::kNone)
      .ComposedBy(ComposeEmpty);
  ops.Define("DeepCopy", "(x: T) -> (y: T)").Stateful(Effect::kNone).ComposedBy(ComposeIdentity);
  ops.Define("GuaranteeConst", "(input: T) -> (output: T)")
      .Stateful(Effect::kNone)
      .ComposedBy(ComposeIdentity);
}

}  // namespace runnel
