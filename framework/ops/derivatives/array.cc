// The gradients of the ops that move elements.
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/derivatives/family.h"
#include "framework/ops/gradients/gradient_builder.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

Term ShapeInTypeOf(Term x, Term indices) { return ShapeOf(x, Edge(indices).dtype()); }

// Returns the node's inputs, with `first` in place of the first.
std::vector<Edge> WithFirst(const GradientBuilder& g, Edge first) {
  std::vector<Edge> inputs = g.node().inputs;
  inputs[0] = first;
  return inputs;
}

// Builds the gradient of an op whose outputs are elements of its first input, or zeros. Applying
// the op to the positions of those elements tells where each part of the gradient belongs.
void ByPositions(GradientBuilder& g) {
  const Term x = g.input(0), size = x.Apply("Size", {}, {{"out_type", DataType::kInt64}});
  // The positions start at one, so that a zero becomes the segment -1, which is dropped.
  const Term positions = ReshapeLike(size.Number(1).Apply("Range", {size + 1, size.Number(1)}), x);
  const Term sources = g.AddLike(g.node().op, WithFirst(g, positions)) - 1;
  g.Set(0, ReshapeLike(g.dy().Apply("UnsortedSegmentSum", {sources, size}), x));
}

// Builds the gradient of an op that is its own transpose.
void BySameOp(GradientBuilder& g) { g.Set(0, g.AddLike(g.node().op, WithFirst(g, g.dy()))); }

std::vector<Edge> AllDys(GradientBuilder& g) {
  std::vector<Edge> dys;
  for (int i = 0; i < g.node().num_outputs(); ++i) dys.push_back(g.dy(i));
  return dys;
}

void SetFromOutputs(GradientBuilder& g, int first_input, Node* parts) {
  for (int i = 0; i < parts->num_outputs(); ++i) g.Set(first_input + i, parts->output(i));
}

void ConcatGradient(GradientBuilder& g) {
  const int count = g.node().num_inputs() - 1, first = g.node().Is("Concat") ? 1 : 0;
  const Term given = g.input(first == 1 ? 0 : count).Cast(DataType::kInt32);
  const Term axis = given.Apply("FloorMod", {g.dy().Apply("Rank")});
  std::vector<Edge> sizes;
  for (int i = 0; i < count; ++i)
    sizes.push_back(ShapeOf(g.input(first + i)).Apply("Gather", {axis}));
  SetFromOutputs(g, first,
                 g.AddNode("SplitV", {g.dy(), g.Add("Pack", sizes), axis}, {{"num_split", count}}));
}

void SplitGradient(GradientBuilder& g) {
  const bool has_sizes = g.node().Is("SplitV");
  std::vector<Edge> inputs = AllDys(g);
  // ConcatV2 takes two values or more.
  if (inputs.size() == 1) return g.Set(has_sizes ? 0 : 1, inputs[0]);
  inputs.push_back(g.input(has_sizes ? 2 : 0).Reshape({}));
  g.Set(has_sizes ? 0 : 1, g.Add("ConcatV2", inputs));
}

void TransposeGradient(GradientBuilder& g) {
  const Term order = g.input(1).Cast(DataType::kInt32).Apply("FloorMod", {g.dy().Apply("Rank")});
  g.Set(0, g.dy().Apply(g.node().op, {order.Apply("InvertPermutation")}));
}

void SliceGradient(GradientBuilder& g) {
  const Term before = g.input(1);
  const Term after = ShapeInTypeOf(g.input(0), before) - ShapeInTypeOf(g.dy(), before) - before;
  g.Set(0, g.dy().Apply("Pad", {before.Apply("Pack", {after}, {{"axis", 1}})}));
}

void PadGradient(GradientBuilder& g) {
  const Term x = g.input(0), paddings = g.input(1);
  const Edge before = g.AddNode("Unpack", {paddings}, {{"num", 2}, {"axis", 1}})->output(0);
  g.Set(0, g.dy().Apply("Slice", {before, ShapeInTypeOf(x, paddings)}));
  if (!g.node().Is("PadV2")) return;
  const Term is_border = x.Apply("ZerosLike").Apply("PadV2", {paddings, x.Number(1)});
  g.SetBroadcast(2, g.dy() * is_border);
}

void TensorScatterGradient(GradientBuilder& g) {
  const Term gathered = g.AddLike("GatherNd", {g.dy(), g.input(1)});
  g.Set(2, g.node().Is("TensorScatterSub") ? -gathered : gathered);
  g.Set(0, g.node().Is("TensorScatterUpdate")
               ? g.AddLike(g.node().op, {g.dy(), g.input(1), gathered.Apply("ZerosLike")})
               : g.dy());
}

void DynamicPartitionGradient(GradientBuilder& g) {
  const Term partitions = g.input(1);
  const Term rows = ReshapeLike(Range(g, 0, partitions.Apply("Size")), partitions);
  Node* const places = g.AddNodeLike("DynamicPartition", {rows, partitions});
  std::vector<Edge> inputs;
  for (int i = 0; i < places->num_outputs(); ++i) inputs.push_back(places->output(i));
  for (const Edge& dy : AllDys(g)) inputs.push_back(dy);
  g.Set(0, ReshapeLike({g, g.Add("DynamicStitch", inputs)}, g.input(0)));
}

void DefineValues(OpRegistry& ops) {
  SetGradient(ops,
              {"Identity", "RefIdentity", "Snapshot", "DeepCopy", "EnsureShape", "GuaranteeConst",
               "DebugGradientIdentity", "PlaceholderWithDefault", "Print", "CheckNumerics",
               "CheckNumericsV2", "ReadVariableOp", kMatchShapesOp},
              IdentityGradient);
  SetGradient(ops, {"IdentityN"}, [](GradientBuilder& g) {
    for (int i = 0; i < g.node().num_outputs(); ++i) {
      if (g.has_dy(i)) g.Set(i, g.dy(i));
    }
  });
  SetGradient(ops, {"StopGradient", "ZerosLike", "OnesLike", "Shape", "ShapeN", "Size", "Rank"},
              NoGradient);
  SetGradient(ops, {"PreventGradient"}, [](GradientBuilder& g) {
    g.Refuse(InvalidArgument("the graph forbids its gradient: %s", g.attr("message").text()));
  });
  SetGradient(ops, {"Reshape", "ExpandDims", "Squeeze"},
              [](GradientBuilder& g) { g.Set(0, ReshapeLike(g.dy(), g.input(0))); });
  SetGradient(ops, {"BroadcastTo"}, [](GradientBuilder& g) { g.SetBroadcast(0, g.dy()); });
  SetGradient(ops, {"Fill"}, [](GradientBuilder& g) {
    g.Set(1, ReshapeLike(g.dy().Reshape({-1}).Sum({0}), g.input(1)));
  });
}

void DefineJoinsAndSlices(OpRegistry& ops) {
  SetGradient(ops, {"Concat", "ConcatV2"}, ConcatGradient);
  SetGradient(ops, {"Split", "SplitV"}, SplitGradient);
  SetGradient(ops, {"Pack"}, [](GradientBuilder& g) {
    SetFromOutputs(g, 0,
                   g.AddNode("Unpack", {g.dy()}, {{"num", g.attr("N")}, {"axis", g.attr("axis")}}));
  });
  SetGradient(ops, {"Unpack"}, [](GradientBuilder& g) { g.Set(0, g.AddLike("Pack", AllDys(g))); });
  SetGradient(ops, {"Slice"}, SliceGradient);
  SetGradient(ops, {"StridedSlice"}, [](GradientBuilder& g) {
    std::vector<Edge> inputs = WithFirst(g, ShapeInTypeOf(g.input(0), g.input(1)));
    inputs.push_back(g.dy());
    g.Set(0, g.AddLike("StridedSliceGrad", inputs));
  });
  SetGradient(ops, {"StridedSliceGrad"}, [](GradientBuilder& g) {
    g.Set(4, g.AddLike("StridedSlice", {g.dy(), g.input(1), g.input(2), g.input(3)}));
  });
  SetGradient(ops, {"Pad", "PadV2"}, PadGradient);
  SetGradient(ops, {"MirrorPad"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike("MirrorPadGrad", {g.dy(), g.input(1)}));
  });
}

void DefineRearrangements(OpRegistry& ops) {
  SetGradient(ops, {"Transpose", "ConjugateTranspose"}, TransposeGradient);
  SetGradient(ops, {"Reverse", "ReverseV2", "ReverseSequence", "MatrixBandPart"}, BySameOp);
  SetGradient(ops, {"Roll"}, [](GradientBuilder& g) {
    g.Set(0, g.dy().Apply("Roll", {-g.input(1), g.input(2)}));
  });
  SetGradient(ops, {"DepthToSpace", "SpaceToDepth"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(g.node().Is("DepthToSpace") ? "SpaceToDepth" : "DepthToSpace", {g.dy()}));
  });
  SetGradient(ops, {"SpaceToBatchND", "BatchToSpaceND"}, [](GradientBuilder& g) {
    g.Set(0, g.Add(g.node().Is("SpaceToBatchND") ? "BatchToSpaceND" : "SpaceToBatchND",
                   WithFirst(g, g.dy())));
  });
}

void DefineIndexing(OpRegistry& ops) {
  SetGradient(ops,
              {"Gather", "GatherV2", "GatherNd", "Tile", "Diag", "DiagPart", "MatrixDiag",
               "MatrixDiagPart", "ExtractImagePatches"},
              ByPositions);
  SetGradient(ops, {"ScatterNd"},
              [](GradientBuilder& g) { g.Set(1, g.AddLike("GatherNd", {g.dy(), g.input(0)})); });
  SetGradient(ops, {"TensorScatterUpdate", "TensorScatterAdd", "TensorScatterSub"},
              TensorScatterGradient);
  SetGradient(ops, {"DynamicPartition"}, DynamicPartitionGradient);
  SetGradient(ops, {"DynamicStitch", "ParallelDynamicStitch"}, [](GradientBuilder& g) {
    const int parts = g.node().num_inputs() / 2;
    for (int i = 0; i < parts; ++i) g.Set(parts + i, g.dy().Apply("Gather", {g.input(i)}));
  });
}

}  // namespace

void DefineArrayDerivatives(OpRegistry& ops) {
  DefineValues(ops);
  DefineJoinsAndSlices(ops);
  DefineRearrangements(ops);
  DefineIndexing(ops);
}

}  // namespace runnel
