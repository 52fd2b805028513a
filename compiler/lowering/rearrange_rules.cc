#include <algorithm>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/array/layered_copy.h"
#include "framework/ops/block_copy.h"

namespace runnel::lowering {
namespace {

absl::Status LowerReshape(Op& op) {
  const Array x = op.input(0);
  Dims dims = op.Integers(1);
  const bool is_plain = x.size() != 0 && std::ranges::all_of(dims, [&](const Dim& dim) {
                          return dim == -1 || op.assume().AtMost(1, dim);
                        });
  if (!is_plain) {
    op.Constants(1);
    for (const Dim& dim : x.dims()) op.assume().Pin(dim);
    return op.Return(
        Reshape(x, {op.example_output(0).dims().begin(), op.example_output(0).dims().end()}));
  }
  if (const auto free = std::ranges::find(dims, Dim(-1)); free != dims.end())
    *free = op.assume().Quotient(x.size(), -ir::Product(dims));
  op.assume().Equal(x.size(), ir::Product(dims));
  return op.Return(Reshape(x, dims));
}

absl::Status ExpandDims(Op& op) {
  Dims dims = op.input(0).dims();
  dims.insert(dims.begin() + op.Axis(1, dims.size() + 1), 1);
  return op.Return(Reshape(op.input(0), dims));
}

absl::Status Squeeze(Op& op) {
  const Array x = op.input(0);
  const std::span<const int64_t> listed = op.attr("squeeze_dims").integers();
  Dims dims;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    const bool may_go = listed.empty() || std::ranges::any_of(listed, [&](int64_t given) {
                          return Op::AxisOf(given, x.rank()) == axis;
                        });
    if (!may_go || !op.assume().Equal(x.dims()[axis], 1)) dims.push_back(x.dims()[axis]);
  }
  return op.Return(Reshape(x, dims));
}

absl::Status LowerTranspose(Op& op) {
  Axes order;
  for (const int64_t axis : op.Constants(1)) order.push_back(Op::AxisOf(axis, op.input(0).rank()));
  return op.Return(Transpose(op.input(0), order));
}

absl::Status Reverse(Op& op) {
  const Array x = op.input(0);
  if (x.rank() == 0 || x.size() == 0) return op.Return(x);
  Layout layout = Layout::Dense(x.dims());
  for (const int64_t given : op.Constants(1)) {
    const size_t axis = Op::AxisOf(given, x.rank());
    layout.offset += (x.dims()[axis] - 1) * layout.strides[axis];
    layout.strides[axis] *= -1;
  }
  return op.Return(View(x, x.dims(), layout));
}

absl::Status Tile(Op& op) {
  const Array x = op.input(0);
  const Dims multiples = op.Integers(1);
  Dims blocks, dims;
  Axes axes;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    blocks.insert(blocks.end(), {multiples[axis], x.dims()[axis]});
    dims.push_back(multiples[axis] * x.dims()[axis]);
    axes.push_back(2 * axis + 1);
    op.assume().AtMost(0, multiples[axis]);
  }
  return op.Return(Reshape(Spread(x, blocks, axes), dims));
}

absl::Status LowerBroadcastTo(Op& op) {
  const Dims dims = op.Integers(1);
  op.BroadcastDims({dims, op.input(0).dims()});
  for (size_t i = 1; i <= op.input(0).rank(); ++i) {
    if (dims[dims.size() - i] == 1) op.assume().Pin(op.input(0).dims().end()[-i]);
  }
  return op.Return(BroadcastTo(op.input(0), dims));
}

// Lowers a rare op that only moves elements, by replaying the CopyPlan of its shape function. That
// plan holds only for the example's shapes, so all sizes are pinned.
absl::Status FollowCopyPlan(Op& op) {
  for (int i = 0; i < op.num_inputs(); ++i) {
    for (const Dim& dim : op.input(i).dims()) op.assume().Pin(dim);
  }
  for (const int input : op.step().shape_values) {
    if (op.input(input).is_integral()) op.Constants(input);
  }
  constexpr size_t kMostCopies = 256;
  const auto& plan = op.plan<CopyPlan>();
  if (plan.copies.size() > kMostCopies)
    return Unimplemented("it copies more than %d blocks", kMostCopies);
  const auto dims_of = [](std::span<const int64_t> sizes) {
    return Dims(sizes.begin(), sizes.end());
  };
  ir::Builder& b = op.builder();
  const ir::Type type = {op.output_dtype(), dims_of(op.example_output(0).dims())};
  ir::Value* result =
      plan.clears_output ? Zeros(b, type.dtype, type.dims).value() : b.Undefined(type);
  for (const BlockCopy& copy : plan.copies) {
    const Array block = View(op.input(copy.input), dims_of(copy.dims),
                             {copy.from.offset, dims_of(copy.from.strides)});
    result = b.Update(result, block.value(), {copy.to.offset, dims_of(copy.to.strides)});
  }
  return op.Return(Array(b, result));
}

}  // namespace

void AddRearrangeRules(Rules& rules) {
  rules.Add({"Reshape"}, {.lower = LowerReshape, .computes = false});
  rules.Add({"ExpandDims"}, {.lower = ExpandDims, .computes = false});
  rules.Add({"Squeeze"}, {.lower = Squeeze, .computes = false});
  rules.Add({"Transpose"}, {LowerTranspose});
  rules.Add({"ReverseV2"}, {Reverse});
  rules.Add({"Tile"}, {Tile});
  rules.Add({"BroadcastTo"}, {LowerBroadcastTo});
  rules.Add({"BatchToSpaceND", "DepthToSpace", "MirrorPad", "SpaceToBatchND", "SpaceToDepth"},
            {FollowCopyPlan});
  for (const std::string_view name : kLayeredCopyOps) rules.Add({name}, {FollowCopyPlan});
}

}  // namespace runnel::lowering
