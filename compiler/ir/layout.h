#ifndef RUNNEL_COMPILER_IR_LAYOUT_H_
#define RUNNEL_COMPILER_IR_LAYOUT_H_

#include <optional>
#include <span>

#include "compiler/ir/dim.h"

namespace runnel::ir {

// Maps the coordinates of an array to the position `offset + strides . coordinates` in another's
// row-major elements. That one form expresses reshaping, broadcasting, transposing, slicing and
// reversing.
struct Layout {
  static Layout Dense(std::span<const Dim> dims, Dim offset = 0);
  static Layout Splat(size_t rank, Dim offset = 0) { return {std::move(offset), Dims(rank, 0)}; }

  // Whether the layout visits neighbouring elements in order, from `offset` on.
  bool IsDense(std::span<const Dim> dims) const;
  friend bool operator==(const Layout&, const Layout&) = default;

  Dim offset;
  Dims strides;
};

// The least and the greatest position that a layout reaches.
struct Extent {
  // Whether all the positions provably lie in [0, limit).
  bool LiesBelow(const Dim& limit) const {
    return first.IsNeverNegative() && IsAtMost(last + 1, limit);
  }

  Dim first, last;
};

// Returns the extent of a non-empty array, or nothing if the sign of a stride is unknown.
std::optional<Extent> ExtentOf(std::span<const Dim> dims, const Layout& layout);

// Whether the layout broadcasts, which is to say that it has a stride of 0 on an axis longer than
// 1.
bool Repeats(std::span<const Dim> dims, const Layout& layout);

// `outer` leads from `dims` into an array of `inner_dims`, and `inner` from there to a third.
// Returns the layout that leads straight to the third, if there is one.
std::optional<Layout> Compose(std::span<const Dim> dims, const Layout& outer,
                              std::span<const Dim> inner_dims, const Layout& inner);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_LAYOUT_H_
