#include <algorithm>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

absl::Status Join(Op& op, Arrays parts, size_t axis) {
  for (Array& part : parts) {
    Dims dims = parts[0].dims();
    dims[axis] = part.dims()[axis];
    op.assume().Equal(dims, part.dims());
    part = Reshape(part, dims);
  }
  return op.Return(Concatenate(parts, axis));
}

absl::Status Concat(Op& op) {
  const int axis_input = op.node().Is("Concat") ? 0 : op.num_inputs() - 1;
  Arrays parts;
  for (int i = 0; i < op.num_inputs(); ++i) {
    if (i != axis_input) parts.push_back(op.input(i));
  }
  return Join(op, parts, op.Axis(axis_input, parts[0].rank()));
}

absl::Status Pack(Op& op) {
  const size_t axis = Op::AxisOf(op.attr("axis").integer(), op.input(0).rank() + 1);
  Arrays parts;
  for (int i = 0; i < op.num_inputs(); ++i) {
    Dims dims = op.input(i).dims();
    dims.insert(dims.begin() + axis, 1);
    parts.push_back(Reshape(op.input(i), dims));
  }
  return Join(op, parts, axis);
}

absl::Status Unpack(Op& op) {
  const Array whole = op.input(0);
  const size_t axis = Op::AxisOf(op.attr("axis").integer(), whole.rank());
  op.assume().Pin(whole.dims()[axis]);
  Dims dims = whole.dims();
  dims.erase(dims.begin() + axis);
  Items parts;
  for (int i = 0; i < op.num_outputs(); ++i)
    parts.push_back(Reshape(Slice(whole, axis, i, 1), dims));
  return op.ReturnAll(parts);
}

absl::Status SplitInto(Op& op, Array whole, size_t axis, const Dims& lengths) {
  Items parts;
  Dim begin = 0;
  for (const Dim& length : lengths) {
    op.assume().AtMost(0, length);
    parts.push_back(Slice(whole, axis, begin, length));
    begin += length;
  }
  op.assume().Equal(begin, whole.dims()[axis]);
  return op.ReturnAll(parts);
}

absl::Status Split(Op& op) {
  const Array whole = op.input(1);
  const size_t axis = op.Axis(0, whole.rank());
  return SplitInto(
      op, whole, axis,
      Dims(op.num_outputs(), op.assume().Quotient(whole.dims()[axis], op.num_outputs())));
}

absl::Status SplitV(Op& op) {
  const Array whole = op.input(0);
  const size_t axis = op.Axis(2, whole.rank());
  Dims lengths = op.Integers(1);
  Dim rest = whole.dims()[axis] - 1;
  for (const Dim& length : lengths) {
    if (op.assume().Example(length) < 0) op.assume().Pin(length);
    rest = rest - length;
  }
  std::ranges::replace(lengths, Dim(-1), rest);
  return SplitInto(op, whole, axis, lengths);
}

absl::Status Pad(Op& op) {
  const Array x = op.input(0);
  const Dims margins = op.Integers(1);
  Dims dims = x.dims();
  for (size_t i = 0; i < margins.size(); ++i) {
    op.assume().AtMost(0, margins[i]);
    dims[i / 2] += margins[i];
  }
  Layout interior = Layout::Dense(dims);
  for (size_t axis = 0; axis < dims.size(); ++axis)
    interior.offset += margins[2 * axis] * interior.strides[axis];
  return op.Return(
      UpdateAt(Splat(op.num_inputs() > 2 ? op.input(2) : x.Number(0), dims), x, interior, {}));
}

}  // namespace

void AddJoinRules(Rules& rules) {
  rules.Add({"Concat", "ConcatV2"}, {Concat});
  rules.Add({"Pack"}, {Pack});
  rules.Add({"Unpack"}, {Unpack});
  rules.Add({"Split"}, {Split});
  rules.Add({"SplitV"}, {SplitV});
  rules.Add({"Pad", "PadV2"}, {Pad});
}

}  // namespace runnel::lowering
