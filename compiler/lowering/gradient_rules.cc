#include <array>
#include <utility>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/shape_pattern.h"

namespace runnel::lowering {
namespace {

// The example's shapes match the op's pattern. So do those of any call that has equal sizes
// wherever the example has, which is what the guards require.
absl::Status MatchShapes(Op& op) {
  Assumptions& assume = op.assume();
  Dims earlier;
  for (int i = 0; i < op.num_inputs(); ++i) {
    for (const Dim& size : op.input(i).dims()) {
      for (const Dim& other : earlier) {
        if (assume.Example(size) == assume.Example(other)) assume.Equal(size, other);
      }
    }
    earlier = ir::Join(earlier, op.input(i).dims());
  }
  return op.Return(op.input(0));
}

absl::Status BroadcastGradientArgs(Op& op) {
  const Dims a = op.Integers(0), b = op.Integers(1);
  // The example's axes are right for any call in which the same sizes are equal and the same sizes
  // are 1.
  if (!op.assume().Equal(a, b)) {
    for (const Dim& size : ir::Join(a, b)) op.assume().Equal(size, 1);
    op.BroadcastDims({a, b});
  }
  Items outputs;
  for (const Ints& axes : op.plan<std::array<Ints, 2>>())
    outputs.push_back(IntegerVector(op, Dims(axes.begin(), axes.end())));
  return op.ReturnAll(outputs);
}

absl::Status ConcatOffset(Op& op) {
  ASSIGN_OR_RETURN(const Dims given_axis, op.Known(0));
  ASSIGN_OR_RETURN(const Dims first, op.Known(1));
  const size_t axis = Op::AxisOf(op.assume().Pin(given_axis[0]), first.size());
  if (axis >= first.size()) return InvalidArgument("the axis is out of range");
  Dims offset(first.size(), 0);
  Items outputs;
  for (int i = 1; i < op.num_inputs(); ++i) {
    outputs.push_back(IntegerVector(op, offset));
    ASSIGN_OR_RETURN(Dims shape, op.Known(i));
    offset[axis] += std::exchange(shape[axis], first[axis]);
    if (!op.assume().Equal(shape, first)) return InvalidArgument("the shapes do not fit together");
  }
  return op.ReturnAll(outputs);
}

}  // namespace

void AddGradientRules(Rules& rules) {
  rules.Add({kMatchShapesOp}, {.lower = MatchShapes, .computes = false});
  rules.Add({"BroadcastGradientArgs"}, {BroadcastGradientArgs});
  rules.Add({"ConcatOffset"}, {ConcatOffset});
}

}  // namespace runnel::lowering
