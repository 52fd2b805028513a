#include "kernels/cpu/block_copier.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace runnel {
namespace {

// The two innermost axes of a block.
struct Plane {
  int64_t rows, columns;
  int64_t from_row, from_column, to_row, to_column;
};

template <typename T>
void CopyPlane(const Plane& plane, const T* from, T* to) {
  const auto [rows, columns, from_row, from_column, to_row, to_column] = plane;
  if (to_column == 1 && from_column == 0) {
    for (int64_t row = 0; row < rows; ++row)
      std::fill_n(to + row * to_row, columns, T(from[row * from_row]));
  } else if (to_column == 1 && from_column == 1 && columns * sizeof(T) >= 32) {
    for (int64_t row = 0; row < rows; ++row)
      std::copy_n(from + row * from_row, columns, to + row * to_row);
  } else {
    // In strips, so that a transposition uses each cache line that it fetches in full.
    constexpr int64_t kStrip = 16;
    for (int64_t first = 0; first < columns; first += kStrip) {
      const int64_t last = std::min(first + kStrip, columns);
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = first; column < last; ++column)
          to[row * to_row + column * to_column] = from[row * from_row + column * from_column];
      }
    }
  }
}

// The axis to pair with the last: the one along which the source is dense, if that is not the last.
int ChooseRowAxis(const BlockCopy& copy) {
  const int last = static_cast<int>(copy.dims.size()) - 1;
  for (int axis = 0; axis < last && std::abs(copy.from.strides[last]) > 1; ++axis) {
    if (copy.from.strides[axis] == 1) return axis;
  }
  return last - 1;
}

template <typename T>
void Copy(const BlockCopy& copy, const T* from, T* to, Workers& workers) {
  constexpr double kNanosecondsPerByte = 0.03;
  const int last = static_cast<int>(copy.dims.size()) - 1, row_axis = ChooseRowAxis(copy);
  Plane plane = {1, copy.dims[last], 0, copy.from.strides[last], 0, copy.to.strides[last]};
  if (last == 0) {
    return ParallelFor(
        workers, plane.columns, kNanosecondsPerByte * sizeof(T), [&](int64_t begin, int64_t end) {
          Plane part = plane;
          part.columns = end - begin;
          CopyPlane(part, from + begin * plane.from_column, to + begin * plane.to_column);
        });
  }
  plane.rows = copy.dims[row_axis];
  plane.from_row = copy.from.strides[row_axis];
  plane.to_row = copy.to.strides[row_axis];
  const double row_cost =
      3 + static_cast<double>(plane.columns) *
              (std::abs(plane.from_column) > 1 ? 0.6 : kNanosecondsPerByte * sizeof(T));
  ParallelFor(workers, copy.size / plane.columns, row_cost, [&](int64_t begin, int64_t end) {
    while (begin < end) {
      const int64_t row = begin % plane.rows;
      int64_t from_offset = row * plane.from_row, to_offset = row * plane.to_row;
      for (int64_t axis = last - 1, rest = begin / plane.rows; axis >= 0 && rest > 0; --axis) {
        if (axis == row_axis) continue;
        from_offset += rest % copy.dims[axis] * copy.from.strides[axis];
        to_offset += rest % copy.dims[axis] * copy.to.strides[axis];
        rest /= copy.dims[axis];
      }
      Plane part = plane;
      part.rows = std::min(plane.rows - row, end - begin);
      CopyPlane(part, from + from_offset, to + to_offset);
      begin += part.rows;
    }
  });
}

}  // namespace

void CopyBlock(const BlockCopy& copy, const Tensor* from, Tensor& to, Workers& workers) {
  if (copy.size == 0) return;
  VisitStorageType(to.dtype(), [&]<typename T>() {
    const T zero{};
    Copy(copy, from == nullptr ? &zero : from->data<T>() + copy.from.offset,
         to.data<T>() + copy.to.offset, workers);
  });
}

}  // namespace runnel
