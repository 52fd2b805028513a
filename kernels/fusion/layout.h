#ifndef RUNNEL_KERNELS_FUSION_LAYOUT_H_
#define RUNNEL_KERNELS_FUSION_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "framework/tensor/shape.h"

namespace runnel::fusion {

// A Layout maps each element of a tensor, taken in row-major order, to a position, by an offset and
// strides. Its axes need not be those of the tensor's shape, so a reshape leaves a layout
// unchanged.
class Layout {
 public:
  struct Axis {
    friend bool operator==(const Axis&, const Axis&) = default;

    int64_t size, stride;
  };

  Layout() = default;
  // No size may be 0.
  Layout(int64_t offset, std::span<const int64_t> sizes, std::span<const int64_t> strides);
  static Layout Dense(int64_t size) { return Layout().Then(size, 1); }

  int64_t offset() const { return offset_; }
  // The axes are canonical: none has size 1, and no two neighbours could be merged.
  std::span<const Axis> axes() const { return {axes_.data(), axes_.size()}; }
  int64_t size() const;

  // Returns this layout with another axis after the last.
  Layout Then(int64_t size, int64_t stride) const;
  // Returns the layout of the elements of rows of `length` elements, given that this layout places
  // the rows.
  Layout OfRows(int64_t length) const;
  // Removes an axis of `size` from the end and returns its stride, if the layout has such an end.
  std::optional<int64_t> TakeLast(int64_t size);

  // Returns the positions of the elements that `selection` picks from this layout, or nothing if
  // they do not form a layout.
  std::optional<Layout> Select(const Layout& selection) const;
  // Returns the layout that maps each position back to its element, or nothing unless the positions
  // are a permutation of the elements.
  std::optional<Layout> Inverse() const;

  friend bool operator==(const Layout&, const Layout&) = default;

 private:
  void Append(int64_t size, int64_t stride);

  int64_t offset_ = 0;
  absl::InlinedVector<Axis, 5> axes_;
};

// Returns the fewest axes that can express all of `layouts`, which have the same size, or nothing
// if no axes can.
std::optional<Ints> CommonAxes(std::span<const Layout> layouts);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_LAYOUT_H_
