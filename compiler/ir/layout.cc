#include "compiler/ir/layout.h"

#include <algorithm>
#include <vector>

namespace runnel::ir {
namespace {

struct Axis {
  Dim size, stride;
};

// Returns the fewest axes that visit the same positions in the same order.
std::vector<Axis> MergeAxes(std::span<const Dim> dims, const Layout& layout) {
  std::vector<Axis> axes;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] == 1) continue;
    if (!axes.empty() && axes.back().stride == layout.strides[i] * dims[i]) {
      axes.back() = {axes.back().size * dims[i], layout.strides[i]};
    } else {
      axes.push_back({dims[i], layout.strides[i]});
    }
  }
  return axes;
}

}  // namespace

Layout Layout::Dense(std::span<const Dim> dims, Dim offset) {
  Layout layout = Splat(dims.size(), std::move(offset));
  Dim stride = 1;
  for (size_t i = dims.size(); i-- > 0; stride *= dims[i]) layout.strides[i] = stride;
  return layout;
}

bool Layout::IsDense(std::span<const Dim> dims) const {
  const std::vector<Axis> axes = MergeAxes(dims, *this);
  return axes.empty() || (axes.size() == 1 && axes[0].stride == 1);
}

std::optional<Extent> ExtentOf(std::span<const Dim> dims, const Layout& layout) {
  Extent extent = {layout.offset, layout.offset};
  for (size_t i = 0; i < dims.size(); ++i) {
    const Dim& stride = layout.strides[i];
    const bool rises = stride.IsNeverNegative();
    if (!rises && !IsAtMost(stride, 0)) return std::nullopt;
    (rises ? extent.last : extent.first) += stride * (dims[i] - 1);
  }
  return extent;
}

bool Repeats(std::span<const Dim> dims, const Layout& layout) {
  return std::ranges::count(MergeAxes(dims, layout), Dim(0), &Axis::stride) > 0;
}

std::optional<Layout> Compose(std::span<const Dim> dims, const Layout& outer,
                              std::span<const Dim> inner_dims, const Layout& inner) {
  Layout result = Layout::Splat(dims.size(), inner.offset);
  if (Product(dims) == 0) return result;
  // Callers rely on this case, which the division below cannot prove for every polynomial size.
  if (std::ranges::equal(dims, inner_dims) && outer.offset == 0 && outer.IsDense(dims)) {
    for (size_t i = 0; i < dims.size(); ++i)
      result.strides[i] = dims[i] == 1 ? 0 : inner.strides[i];
    return result;
  }
  const std::vector<Axis> axes = MergeAxes(inner_dims, inner);

  // Peels one inner coordinate after another off the outer position. Each must be linear in the
  // outer coordinates, which it is if it never carries into its neighbour.
  Layout rest = outer;
  for (size_t j = 0; j < axes.size(); ++j) {
    Dim pitch = 1;
    for (size_t later = j + 1; later < axes.size(); ++later) pitch *= axes[later].size;
    const auto peel = [&](Dim& from) {
      const Dim part = IsAtMost(from, -1) ? -Quotient(-from, pitch) : Quotient(from, pitch);
      from = from - part * pitch;
      return part;
    };
    Layout coordinate = Layout::Splat(dims.size(), peel(rest.offset));
    for (size_t i = 0; i < dims.size(); ++i) {
      if (dims[i] != 1) coordinate.strides[i] = peel(rest.strides[i]);
      result.strides[i] += coordinate.strides[i] * axes[j].stride;
    }
    result.offset += coordinate.offset * axes[j].stride;
    // The first coordinate is in range if the others are, since the position as a whole is.
    const std::optional<Extent> extent = ExtentOf(dims, coordinate);
    if (j > 0 && !(extent.has_value() && extent->LiesBelow(axes[j].size))) return std::nullopt;
  }
  return result;
}

}  // namespace runnel::ir
