#ifndef RUNNEL_FRAMEWORK_OPS_STRIDED_SLICE_H_
#define RUNNEL_FRAMEWORK_OPS_STRIDED_SLICE_H_

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

// What the operands of StridedSlice mean. The shape function applies these definitions to integers,
// and the compiler applies them to symbolic sizes, so the two select the same elements.
namespace runnel {

// Decodes the five mask attributes, which say what each entry of `begin`, `end` and `strides`
// stands for in Python's slice notation.
class StridedSliceMasks {
 public:
  enum class Entry : uint8_t {
    kEllipsis,  // x[...]
    kNewAxis,   // x[None]
    kIndex,     // x[begin]
    kRange,     // x[begin:end:stride]
  };

  // `op.attr(name)` gives an attribute of the node. There must be fewer than 32 entries.
  template <typename Op>
  StridedSliceMasks(const Op& op, int entries) : entries_(entries) {
    const auto mask = [&](std::string_view name) {
      return static_cast<uint32_t>(op.attr(name).integer());
    };
    ellipsis_ = mask("ellipsis_mask");
    new_axis_ = mask("new_axis_mask");
    shrink_axis_ = mask("shrink_axis_mask");
    open_begin_ = mask("begin_mask");
    open_end_ = mask("end_mask");
  }

  Entry entry(int i) const {
    if (Has(ellipsis_, i)) return Entry::kEllipsis;
    if (Has(new_axis_, i)) return Entry::kNewAxis;
    return Has(shrink_axis_, i) ? Entry::kIndex : Entry::kRange;
  }
  bool has_begin(int i) const { return !Has(open_begin_, i); }
  bool has_end(int i) const { return !Has(open_end_, i); }
  int num_ellipses() const { return std::popcount(ellipsis_); }
  // Returns how many of the input's axes have an index or a range. An ellipsis takes the others.
  int num_indexed_axes() const {
    return entries_ - std::popcount((ellipsis_ | new_axis_) & ((1U << entries_) - 1));
  }

 private:
  static bool Has(uint32_t mask, int i) { return (mask >> i & 1U) != 0; }

  int entries_;
  uint32_t ellipsis_ = 0, new_axis_ = 0, shrink_axis_ = 0, open_begin_ = 0, open_end_ = 0;
};

// A range of one axis, after its bounds have been clamped to the axis.
template <typename Size>
struct ClampedRange {
  Size first;
  // The distance to the end runs in the stride's direction. The range is empty unless it is
  // positive.
  Size distance;
};

// Resolves `begin:end` on an axis of `size` as Python does: a negative bound counts from the end,
// and a bound outside the axis moves to its edge. Sizes are compared only by `at_most(a, b)`, which
// lets the compiler record each outcome as a guard.
template <typename Size, typename AtMost>
ClampedRange<Size> ClampRange(const std::optional<Size>& begin, const std::optional<Size>& end,
                              bool is_forward, const Size& size, AtMost at_most) {
  const Size low = is_forward ? 0 : -1, high = is_forward ? size : size - 1;
  const auto clamp = [&](const Size& bound) -> Size {
    const Size index = at_most(0, bound) ? bound : bound + size;
    if (!at_most(low, index)) return low;
    return at_most(index, high) ? index : high;
  };
  const Size &start = is_forward ? low : high, &stop = is_forward ? high : low;
  const Size first = begin.has_value() ? clamp(*begin) : start;
  const Size last = end.has_value() ? clamp(*end) : stop;
  return {first, is_forward ? last - first : first - last};
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_STRIDED_SLICE_H_
