#ifndef RUNNEL_KERNELS_FUSION_LAYOUT_H_
#define RUNNEL_KERNELS_FUSION_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "framework/shape.h"

namespace runnel::fusion {

// Gives each element of a tensor, in row-major order, a position. Its axes need not be those of the
// tensor's shape, so a reshape changes no layout.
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
  // None has size 1, and no two neighbours could be one.
  std::span<const Axis> axes() const { return {axes_.data(), axes_.size()}; }
  int64_t size() const;

  // This layout with another axis after the last.
  Layout Then(int64_t size, int64_t stride) const;
  // The layout of whole rows of `length` elements, where this one places the rows.
  Layout OfRows(int64_t length) const;
  // Removes an axis of `size` from the end and returns its stride, if the layout has such an end.
  std::optional<int64_t> TakeLast(int64_t size);

  // The positions of the elements that `selection` picks from this layout, if they form a layout.
  std::optional<Layout> Select(const Layout& selection) const;
  // If the positions are a permutation of the elements: the element at each position.
  std::optional<Layout> Inverse() const;

  friend bool operator==(const Layout&, const Layout&) = default;

 private:
  void Append(int64_t size, int64_t stride);

  int64_t offset_ = 0;
  absl::InlinedVector<Axis, 5> axes_;
};

// The fewest axes that can express all of `layouts`, which have one size, if there are such.
std::optional<Ints> CommonAxes(std::span<const Layout> layouts);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_LAYOUT_H_
