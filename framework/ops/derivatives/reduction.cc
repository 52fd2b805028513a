// The gradients of reductions, over axes and over segments.
#include "framework/ops/derivatives/family.h"
#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {
namespace {

Term Equal(Term x, Term y) { return x.Apply("Equal", {y}); }
Term SumKeepingAxes(Term x, Term axes) { return x.Apply("Sum", {axes}, {{"keep_dims", true}}); }

// Gives a tensor of the result's shape an axis of size 1 for each that the node has reduced.
Term WithKeptAxes(GradientBuilder& g, Term reduced) {
  if (g.attr("keep_dims").boolean()) return reduced;
  const Term x = g.input(0), rank = x.Apply("Rank");
  const Term axes = g.input(1).Cast(DataType::kInt32).Apply("FloorMod", {rank});
  const Term shape =
      Range(g, 0, rank).Apply("DynamicStitch", {axes, ShapeOf(x), axes.Apply("OnesLike")});
  return reduced.Apply("Reshape", {shape});
}

Term Spread(GradientBuilder& g, Term reduced) {
  return WithKeptAxes(g, reduced).Apply("BroadcastTo", {ShapeOf(g.input(0))});
}

void MeanGradient(GradientBuilder& g) {
  const auto size = [](Term x) { return x.Apply("Size", {}, {{"out_type", DataType::kInt64}}); };
  const Term results = size(g.dy());
  const Term count =
      size(g.input(0)).Apply("FloorDiv", {results.Apply("Maximum", {results.Number(1)})});
  g.Set(0, Spread(g, g.dy() / count.Cast(g.attr("T").type())));
}

// Elements that tie share the gradient equally.
void ExtremeGradient(GradientBuilder& g) {
  const Term is_extreme = Equal(g.input(0), WithKeptAxes(g, g.output())).Cast(g.attr("T").type());
  g.Set(0, is_extreme / SumKeepingAxes(is_extreme, g.input(1)) * WithKeptAxes(g, g.dy()));
}

// Each element's gradient is the product of all the other elements. With the reduced axes merged
// and moved first, that is the product of the elements before it times the product of those after
// it. Dividing the total instead would fail at zeros and infinities.
void ProductGradient(GradientBuilder& g) {
  const Term x = g.input(0), rank = x.Apply("Rank");
  const Term axes = g.input(1).Cast(DataType::kInt32).Reshape({-1}).Apply("FloorMod", {rank});
  const Term order = Concat(0, {axes, Range(g, 0, rank).Apply("ListDiff", {axes})});
  const Term arranged = x.Apply("Transpose", {order});
  const Term length = ShapeOf(x).Apply("Gather", {axes}).Apply("Prod", {g.Int(0)});
  const Term columns = arranged.Apply("Reshape", {length.Apply("Pack", {g.dy().Apply("Size")})});
  const auto scan = [&](bool reverse) {
    return columns.Apply("Cumprod", {g.Int(0)}, {{"exclusive", true}, {"reverse", reverse}});
  };
  const Term gradient = (scan(false) * scan(true)).Conjugate() * g.dy().Reshape({-1});
  g.Set(0, ReshapeLike(gradient, arranged).Apply("Transpose", {order.Apply("InvertPermutation")}));
}

void CumulativeSumGradient(GradientBuilder& g) {
  g.Set(0, g.dy().Apply(
               "Cumsum", {g.input(1)},
               {{"exclusive", g.attr("exclusive")}, {"reverse", !g.attr("reverse").boolean()}}));
}

void TopKGradient(GradientBuilder& g) {
  const Term x = g.input(0), size = x.Apply("Size"), last = x.Apply("Rank") - 1;
  const Term length = ShapeOf(x).Apply("Gather", {last});
  const Term step = length.Apply("Maximum", {g.Int(1)});
  const Term leading = ShapeOf(x).Apply("Slice", {IntVector(g, {0}), last.Reshape({1})});
  const Term starts = g.Int(0)
                          .Apply("Range", {leading.Apply("Prod", {g.Int(0)}) * step, step})
                          .Apply("Reshape", {Concat(0, {leading, {g, IntVector(g, {1})}})});
  const Term sources = starts + g.output(1).Cast(DataType::kInt32);
  g.Set(0, ReshapeLike(g.dy().Apply("UnsortedSegmentSum", {sources, size}), x));
}

// Returns the rows of `values` that the node's segment ids name. A negative id gives zeros.
Term RowsOfSegments(GradientBuilder& g, Term values) {
  const Term ids = g.input(1).Cast(DataType::kInt64);
  const Term first_row =
      Concat(0, {{g, IntVector(g, {1})},
                 ShapeOf(values).Apply("Slice", {IntVector(g, {1}), IntVector(g, {-1})})});
  const Term padded = Concat(0, {first_row.Apply("Fill", {values.Number(0)}), values});
  return padded.Apply("Gather", {(ids + 1).Apply("Maximum", {ids.Number(0)})});
}

Term SumOfSegments(GradientBuilder& g, Term values) {
  return values.Apply("UnsortedSegmentSum", {g.input(1), g.dy().Dim(0)});
}

void SegmentMeanGradient(GradientBuilder& g) {
  g.Set(0, RowsOfSegments(g, g.dy() / SumOfSegments(g, g.input(0).Apply("OnesLike"))));
}

void SegmentExtremeGradient(GradientBuilder& g) {
  const Term is_extreme = Equal(g.input(0), RowsOfSegments(g, g.output()));
  const Term ties = SumOfSegments(g, is_extreme.Cast(g.attr("T").type()));
  g.Set(0, Select(is_extreme, RowsOfSegments(g, g.dy() / ties), ties.Number(0)));
}

void SparseSegmentGradient(GradientBuilder& g) {
  const std::string& op = g.node().op;
  g.Set(0, g.dy().Apply(op.substr(0, op.find("WithNumSegments")) + "Grad",
                        {g.input(1), g.input(2), g.input(0).Dim(0)}));
}

}  // namespace

void DefineReductionDerivatives(OpRegistry& ops) {
  SetGradient(ops, {"Sum"}, [](GradientBuilder& g) { g.Set(0, Spread(g, g.dy())); });
  SetGradient(ops, {"Mean"}, MeanGradient);
  SetGradient(ops, {"Max", "Min"}, ExtremeGradient);
  SetGradient(ops, {"Prod"}, ProductGradient);
  SetGradient(ops, {"Cumsum"}, CumulativeSumGradient);
  SetGradient(ops, {"TopKV2"}, TopKGradient);
  SetGradient(ops, {"Softmax"}, [](GradientBuilder& g) {
    g.Set(0, (g.dy() - SumKeepingAxes(g.dy() * g.output(), g.Int(-1))) * g.output());
  });
  SetGradient(ops, {"LogSoftmax"}, [](GradientBuilder& g) {
    g.Set(0, g.dy() - SumKeepingAxes(g.dy(), g.Int(-1)) * g.output().Apply("Exp"));
  });
  SetGradient(ops, {"SegmentSum", "UnsortedSegmentSum"},
              [](GradientBuilder& g) { g.Set(0, RowsOfSegments(g, g.dy())); });
  SetGradient(ops, {"SegmentMean"}, SegmentMeanGradient);
  SetGradient(ops, {"SegmentMax", "SegmentMin", "UnsortedSegmentMax", "UnsortedSegmentMin"},
              SegmentExtremeGradient);
  SetGradient(ops,
              {"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN",
               "SparseSegmentSumWithNumSegments", "SparseSegmentMeanWithNumSegments",
               "SparseSegmentSqrtNWithNumSegments"},
              SparseSegmentGradient);
}

}  // namespace runnel
