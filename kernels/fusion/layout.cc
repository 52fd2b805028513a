#include "kernels/fusion/layout.h"

#include <algorithm>

namespace runnel::fusion {

Layout::Layout(int64_t offset, std::span<const int64_t> sizes, std::span<const int64_t> strides)
    : offset_(offset) {
  for (size_t i = 0; i < sizes.size(); ++i) Append(sizes[i], strides[i]);
}

void Layout::Append(int64_t size, int64_t stride) {
  if (size == 1) return;
  if (!axes_.empty() && axes_.back().stride == size * stride) {
    axes_.back() = {axes_.back().size * size, stride};
  } else {
    axes_.push_back({size, stride});
  }
}

int64_t Layout::size() const {
  int64_t size = 1;
  for (const Axis& axis : axes_) size *= axis.size;
  return size;
}

Layout Layout::Then(int64_t size, int64_t stride) const {
  Layout longer = *this;
  longer.Append(size, stride);
  return longer;
}

Layout Layout::OfRows(int64_t length) const {
  Layout rows = *this;
  rows.offset_ *= length;
  for (Axis& axis : rows.axes_) axis.stride *= length;
  return rows.Then(length, 1);
}

std::optional<int64_t> Layout::TakeLast(int64_t size) {
  if (size == 1) return 0;
  if (axes_.empty() || axes_.back().size % size != 0) return std::nullopt;
  const Axis last = axes_.back();
  axes_.back() = {last.size / size, last.stride * size};
  if (last.size == size) axes_.pop_back();
  return last.stride;
}

// An element's index is a mixed-radix number with one digit for each axis. The selected elements
// form a layout as long as the selection's steps never carry from one digit into the next.
std::optional<Layout> Layout::Select(const Layout& selection) const {
  if (axes_.empty()) return Layout(offset_, {}, {}).Then(selection.size(), 0);
  Layout result(offset_, {}, {});
  Ints units(axes_.size()), highest_digits(axes_.size());
  for (int64_t digit = std::ssize(axes_) - 1, unit = 1; digit >= 0; unit *= axes_[digit--].size) {
    units[digit] = unit;
    highest_digits[digit] = selection.offset_ / unit % axes_[digit].size;
    result.offset_ += highest_digits[digit] * axes_[digit].stride;
  }
  absl::InlinedVector<Axis, 8> reversed;
  for (size_t i = selection.axes_.size(); i-- > 0;) {
    auto [size, stride] = selection.axes_[i];
    if (stride < 0) return std::nullopt;
    if (stride == 0) reversed.push_back({size, 0});
    while (stride > 0 && size > 1) {
      const size_t digit =
          std::ranges::find_if(units, [&](int64_t unit) { return unit <= stride; }) - units.begin();
      const int64_t step = stride / units[digit], room = CeilDiv(axes_[digit].size, step),
                    count = std::min(size, room);
      highest_digits[digit] += (count - 1) * step;
      if (stride % units[digit] != 0 || count == 1 || size % count != 0 ||
          highest_digits[digit] >= axes_[digit].size)
        return std::nullopt;
      reversed.push_back({count, step * axes_[digit].stride});
      size /= count;
      stride *= count;
    }
  }
  for (size_t i = reversed.size(); i-- > 0;) result.Append(reversed[i].size, reversed[i].stride);
  return result;
}

std::optional<Layout> Layout::Inverse() const {
  struct Move {
    Axis axis;
    int64_t unit;
  };
  absl::InlinedVector<Move, 5> moves;
  int64_t remaining = size();
  for (const Axis& axis : axes_) moves.push_back({axis, remaining /= axis.size});
  std::ranges::sort(moves, std::greater(), [](const Move& move) { return move.axis.stride; });
  Layout inverse;
  remaining = size();
  for (const auto& [axis, unit] : moves) {
    if (axis.stride != (remaining /= axis.size)) return std::nullopt;
    inverse.Append(axis.size, unit);
  }
  return offset_ == 0 ? std::optional(inverse) : std::nullopt;
}

std::optional<Ints> CommonAxes(std::span<const Layout> layouts) {
  Ints cuts = {1};
  for (const Layout& layout : layouts) {
    int64_t remaining = layout.size();
    for (const Layout::Axis& axis : layout.axes()) {
      if (std::ranges::count(cuts, remaining) == 0) cuts.push_back(remaining);
      remaining /= axis.size;
    }
  }
  std::ranges::sort(cuts, std::greater());
  Ints sizes;
  for (size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i - 1] % cuts[i] != 0) return std::nullopt;
    sizes.push_back(cuts[i - 1] / cuts[i]);
  }
  return sizes;
}

}  // namespace runnel::fusion
