#include "compiler/lowering/slice_rules.h"

#include <algorithm>
#include <utility>

#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/slice_ops.h"
#include "framework/ops/strided_slice.h"

namespace runnel::lowering {
namespace {

// Builds the view that a slice selects, one axis of the input after another.
class Slicer {
 public:
  Slicer(Op& op, const Dims& input)
      : op_(op), input_(input), strides_(Layout::Dense(input).strides) {}

  void AddAxis() { Append(1, 0); }

  void TakeWhole(size_t count) {
    for (; count > 0; --count) Take(0, size(), 1);
  }

  void Take(const Dim& first, const Dim& count, int64_t step) {
    layout_.offset += first * strides_[axis_];
    Append(count, step * strides_[axis_++]);
  }

  // Takes `count` elements from a start that is known only at run time. A range that Python would
  // clamp fails the check, and so is left to the executor.
  void TakeFrom(Array first, const Dim& count) {
    first = AsIndex(first);
    Check((first >= 0) & (first <= first.Integer(size() - count)), kWindowCheck);
    coordinates_.push_back({first, strides_[axis_]});
    Take(0, count, 1);
  }

  // Works like TakeFrom, but moves a range that is out of bounds to the nearest place where it
  // fits.
  void TakeNearest(Array first, const Dim& count) {
    coordinates_.push_back(
        {Min(Max(first, first.Integer(0)), first.Integer(size() - count)), strides_[axis_]});
    Take(0, count, 1);
  }

  void Pick(Array index) {
    index = AsIndex(index);
    coordinates_.push_back(
        {CheckedIndex(Select(index < 0, index + index.Integer(size()), index), size()),
         strides_[axis_]});
    ++axis_;
  }

  absl::Status Pick(Dim index) {
    if (!op_.assume().AtMost(0, index)) index += size();
    if (!op_.assume().AtMost(0, index) || op_.assume().AtMost(size(), index))
      return InvalidArgument("an index is out of range");
    layout_.offset += index * strides_[axis_++];
    return absl::OkStatus();
  }

  void TakeRange(const std::optional<Dim>& begin, const std::optional<Dim>& end, int64_t step) {
    Assumptions& assume = op_.assume();
    const auto at_most = [&](const Dim& a, const Dim& b) { return assume.AtMost(a, b); };
    const auto [first, distance] = ClampRange(begin, end, step > 0, size(), at_most);
    step = std::clamp<int64_t>(step, -INT32_MAX, INT32_MAX);
    Take(first,
         assume.AtMost(1, distance) ? assume.Quotient(distance + std::abs(step) - 1, std::abs(step))
                                    : 0,
         step);
  }

  const Dim& size() const { return input_[axis_]; }
  size_t axes_left() const { return input_.size() - axis_; }
  const Dims& dims() const { return dims_; }
  Array Read(Array x) const { return ViewAt(x, dims_, layout_, coordinates_); }
  Array Write(Array x, Array slice) const { return UpdateAt(x, slice, layout_, coordinates_); }

 private:
  void Append(const Dim& count, const Dim& stride) {
    dims_.push_back(count);
    layout_.strides.push_back(stride);
  }

  Op& op_;
  const Dims input_, strides_;
  size_t axis_ = 0;
  Dims dims_;
  Layout layout_;
  std::vector<Coordinate> coordinates_;
};

Array ElementOf(Array vector, int64_t index) { return View(vector, {}, Layout::Splat(0, index)); }

// Runs the executor's shape function with the slice's bounds unknown, to check all that does not
// depend on them.
absl::Status CheckForm(Op& op, const ShapeFunction& function, int inputs_that_vary) {
  std::map<int, Tensor> values;
  for (int i = 1; i <= inputs_that_vary + 1; ++i) {
    const Array x = op.input(i);
    if (!kIndexTypes.contains(x.dtype()) || x.rank() != 1)
      return Unimplemented("input %d is no vector of int32 or int64", i);
    const int64_t size = op.assume().Pin(x.size());
    if (size > kMaxRank) return InvalidArgument("input %d is too long", i);
    ASSIGN_OR_RETURN(const Dims numbers,
                     i <= inputs_that_vary ? Dims(size, kUnknownValue) : op.Known(i));
    values[i] = IntegerTensor(x.dtype(), {size}, op.assume().Example(numbers).dims());
  }
  if (!op.assume().pinned().empty()) return absl::AbortedError("");
  return op.RunShapeFunction(function, values, false);
}

// Returns one element of an input. The signature is narrowed to the arguments' elements only if the
// value cannot be found otherwise.
absl::StatusOr<Dim> KnownElement(Op& op, int input, int index) {
  const Term term = op.context().known.Peek(op.input(input).value())[index];
  if (term.source == nullptr) return term.offset;
  const std::optional<Dims> element =
      op.context().known.Integers(ElementOf(op.input(input), index).value());
  if (!element.has_value()) return Unimplemented("the size of the slice depends on the data");
  return element->front();
}

absl::StatusOr<Slicer> SelectStrided(Op& op, const Dims& input) {
  const Ints steps = op.Constants(3);
  const Terms begins = op.context().known.Peek(op.input(1).value()),
              ends = op.context().known.Peek(op.input(2).value());
  using enum StridedSliceMasks::Entry;
  const StridedSliceMasks masks(op, static_cast<int>(steps.size()));
  Slicer slicer(op, input);
  for (int i = 0; i < std::ssize(steps); ++i) {
    const Term &begin = begins[i], &end = ends[i];
    if (masks.entry(i) == kEllipsis) {
      slicer.TakeWhole(input.size() - masks.num_indexed_axes());
    } else if (masks.entry(i) == kNewAxis) {
      slicer.AddAxis();
    } else if (masks.entry(i) == kIndex) {
      if (steps[i] < 0) return InvalidArgument("a single index has a negative stride");
      if (begin.source == nullptr) RETURN_IF_ERROR(slicer.Pick(begin.offset));
      if (begin.source != nullptr) slicer.Pick(ElementOf(op.input(1), i));
    } else if (begin.source != nullptr && begin.source == end.source &&
               begin.element == end.element && steps[i] == 1 && masks.has_begin(i) &&
               masks.has_end(i) && op.assume().AtMost(begin.offset + 1, end.offset) &&
               op.assume().AtMost(end.offset - begin.offset, slicer.size())) {
      slicer.TakeFrom(ElementOf(op.input(1), i), end.offset - begin.offset);
    } else {
      std::optional<Dim> first, last;
      if (masks.has_begin(i)) {
        ASSIGN_OR_RETURN(first, KnownElement(op, 1, i));
      }
      if (masks.has_end(i)) {
        ASSIGN_OR_RETURN(last, KnownElement(op, 2, i));
      }
      const auto bounded = [](const std::optional<Dim>& x) -> std::optional<Dim> {
        return x.has_value() && x->is_constant()
                   ? std::clamp<int64_t>(x->constant(), -(int64_t{1} << 32), int64_t{1} << 32)
                   : x;
      };
      slicer.TakeRange(bounded(first), bounded(last), steps[i]);
    }
  }
  slicer.TakeWhole(slicer.axes_left());
  return slicer;
}

absl::Status StridedSlice(Op& op) {
  RETURN_IF_ERROR(CheckForm(op, op.node().def->shape_function, 2));
  ASSIGN_OR_RETURN(const Slicer slicer, SelectStrided(op, op.input(0).dims()));
  return op.Return(slicer.Read(op.input(0)));
}

absl::Status LowerSlice(Op& op) {
  RETURN_IF_ERROR(CheckForm(op, op.node().def->shape_function, 1));
  const Dims sizes = op.Integers(2);
  const Terms begins = op.context().known.Peek(op.input(1).value());
  Assumptions& assume = op.assume();
  Slicer slicer(op, op.input(0).dims());
  for (int i = 0; i < std::ssize(sizes); ++i) {
    if (!assume.AtMost(-1, sizes[i]) || !assume.AtMost(sizes[i], slicer.size()))
      return InvalidArgument("a size is out of range");
    const bool takes_rest = !assume.AtMost(0, sizes[i]);
    if (begins[i].source != nullptr && !takes_rest) {
      slicer.TakeFrom(ElementOf(op.input(1), i), sizes[i]);
      continue;
    }
    ASSIGN_OR_RETURN(const Dim begin, KnownElement(op, 1, i));
    if (!assume.AtMost(0, begin) ||
        !assume.AtMost(begin, slicer.size() - (takes_rest ? 0 : sizes[i])))
      return InvalidArgument("a slice is out of range");
    slicer.Take(begin, takes_rest ? slicer.size() - begin : sizes[i], 1);
  }
  return op.Return(slicer.Read(op.input(0)));
}

absl::Status StridedSliceUpdate(Op& op) {
  ASSIGN_OR_RETURN(const Array result, UpdateStridedSlice(op, op.input(0)));
  return op.Return(result);
}

absl::Status StridedSliceGrad(Op& op) {
  ASSIGN_OR_RETURN(const Dims dims, op.Known(0));
  const auto is_size = [&](const Dim& size) { return op.assume().AtMost(0, size); };
  if (op.input(0).rank() != 1 || !std::ranges::all_of(dims, is_size) ||
      !op.assume().Example(dims).CheckConcrete().ok())
    return InvalidArgument("the shape is not that of a tensor");
  const Array zeros = Zeros(op.builder(), op.output_dtype(), dims), dy = op.input(4);
  op.items()[0] = zeros;
  RETURN_IF_ERROR(CheckForm(op, StridedSliceUpdateShape, 2));
  ASSIGN_OR_RETURN(const Slicer slicer, SelectStrided(op, dims));
  if (!op.assume().Equal(slicer.dims(), dy.dims()))
    return InvalidArgument("dy does not fit the slice");
  return op.Return(dy.size() == 0 ? zeros : slicer.Write(zeros, dy));
}

// Selects the window of XlaDynamicSlice or XlaDynamicUpdateSlice, whose start is input
// `starts_input`.
absl::StatusOr<Slicer> SelectWindow(Op& op, const Dims& window, int starts_input) {
  const Array input = op.input(0), starts = op.input(starts_input);
  Assumptions& assume = op.assume();
  if (!kIndexTypes.contains(starts.dtype()) || starts.rank() != 1 ||
      assume.Pin(starts.size()) != std::ssize(input.dims()) || window.size() != input.rank())
    return InvalidArgument("the window and its start must have the rank of the input");
  if (!assume.pinned().empty()) return absl::AbortedError("");
  const Terms terms = op.context().known.Peek(starts.value());
  Slicer slicer(op, input.dims());
  for (int i = 0; i < std::ssize(window); ++i) {
    if (!assume.AtMost(0, window[i]) || !assume.AtMost(window[i], slicer.size()))
      return InvalidArgument("the window does not fit in the input");
    const Dim slack = slicer.size() - window[i];
    if (slack == 0 || (terms[i].source == nullptr && ir::IsAtMost(terms[i].offset, 0))) {
      slicer.Take(0, window[i], 1);
    } else if (terms[i].source == nullptr && terms[i].offset.is_constant() && slack.is_constant()) {
      slicer.Take(std::min(terms[i].offset.constant(), slack.constant()), window[i], 1);
    } else {
      slicer.TakeNearest(ElementOf(starts, i), window[i]);
    }
  }
  return slicer;
}

absl::Status DynamicSlice(Op& op) {
  if (op.input(2).rank() != 1) return InvalidArgument("the sizes must be a vector");
  ASSIGN_OR_RETURN(const Dims window, op.Known(2));
  ASSIGN_OR_RETURN(const Slicer slicer, SelectWindow(op, window, 1));
  return op.Return(slicer.Read(op.input(0)));
}

absl::Status DynamicUpdateSlice(Op& op) {
  const Array update = op.input(1);
  ASSIGN_OR_RETURN(const Slicer slicer, SelectWindow(op, update.dims(), 2));
  return op.Return(update.size() == 0 ? op.input(0) : slicer.Write(op.input(0), update));
}

}  // namespace

absl::StatusOr<Array> UpdateStridedSlice(Op& op, Array x) {
  op.items()[0] = x;
  RETURN_IF_ERROR(CheckForm(op, StridedSliceUpdateShape, 2));
  ASSIGN_OR_RETURN(const Slicer slicer, SelectStrided(op, x.dims()));
  const Dims& dims = slicer.dims();
  if (ir::Product(dims) == 0) return x;
  Array value = op.input(4);
  while (value.rank() > dims.size() && op.assume().Equal(value.dims()[0], 1))
    value = Reshape(value, ir::Part(value.dims(), 1));
  for (size_t i = 1; i <= value.rank(); ++i) {
    const Dim& size = value.dims().end()[-i];
    if (i > dims.size() || !(op.assume().Equal(size, dims.end()[-i]) || op.assume().Equal(size, 1)))
      return InvalidArgument("the value does not broadcast to the slice");
  }
  return slicer.Write(x, BroadcastTo(value, dims));
}

void AddSliceRules(Rules& rules) {
  rules.Add({"Slice"}, {.lower = LowerSlice, .inputs = Rule::Inputs::kArrays});
  rules.Add({"StridedSlice"}, {.lower = StridedSlice, .inputs = Rule::Inputs::kArrays});
  rules.Add({"StridedSliceGrad"}, {.lower = StridedSliceGrad, .inputs = Rule::Inputs::kArrays});
  rules.Add({"TensorStridedSliceUpdate"},
            {.lower = StridedSliceUpdate, .inputs = Rule::Inputs::kArrays});
  rules.Add({"XlaDynamicSlice"}, {.lower = DynamicSlice, .inputs = Rule::Inputs::kArrays});
  rules.Add({"XlaDynamicUpdateSlice"},
            {.lower = DynamicUpdateSlice, .inputs = Rule::Inputs::kArrays});
}

}  // namespace runnel::lowering
