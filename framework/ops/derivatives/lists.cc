// The gradients of the list ops that recurrent networks use. The gradient of a list is a list of
// the same length, in which an element that was never set stands for zeros.
#include <vector>

#include "framework/ops/derivatives/family.h"
#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {
namespace {

Term ShapeOfRow(GradientBuilder& g, Term x) {
  return ShapeOf(x).Apply("Slice", {IntVector(g, {1}), IntVector(g, {-1})});
}

Term Length(Term list) { return list.Apply("TensorListLength"); }

void GetItemGradient(GradientBuilder& g) {
  const Term zeros = g.AddLike("TensorListReserve", {g.Int(-1), Length(g.input(0))});
  g.Set(0, zeros.Apply("TensorListSetItem", {g.input(1), g.dy()}));
}

void SetItemGradient(GradientBuilder& g) {
  const Term index = g.input(1);
  const Term item = g.AddLike("TensorListGetItem", {g.dy(), index, ShapeOf(g.input(2))});
  const Term others = g.dy().Apply("TensorListSetItem", {index, item.Apply("ZerosLike")});
  g.Set(0, g.attr("resize_if_index_out_of_bounds").boolean()
               ? others.Apply("TensorListResize", {Length(g.input(0))})
               : others);
  g.Set(2, item);
}

void PushBackGradient(GradientBuilder& g) {
  Node* const popped = g.AddNodeLike("TensorListPopBack", {g.dy(), ShapeOf(g.input(1))});
  g.Set(0, popped->output(0));
  g.Set(1, popped->output(1));
}

}  // namespace

void DefineListDerivatives(OpRegistry& ops) {
  SetGradient(ops, {"TensorListFromTensor"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike("TensorListStack", {g.dy(), ShapeOfRow(g, g.input(0))}));
  });
  SetGradient(ops, {"TensorListStack"}, [](GradientBuilder& g) {
    g.Set(0, g.dy().Apply("TensorListFromTensor", {g.Int(-1)}));
  });
  SetGradient(ops, {"TensorListGetItem"}, GetItemGradient);
  SetGradient(ops, {"TensorListSetItem"}, SetItemGradient);
  SetGradient(ops, {"TensorListPushBack"}, PushBackGradient);
  SetGradient(ops, {"TensorListPopBack"},
              [](GradientBuilder& g) { g.Set(0, g.dy(0).Apply("TensorListPushBack", {g.dy(1)})); });
}

}  // namespace runnel
