#include "framework/weights/panels.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_format.h"
#include "framework/base/parallel.h"
#include "framework/tensor/shape.h"

namespace runnel {
namespace {

template <typename Visitor>
void VisitElementType(size_t element_bytes, Visitor visit) {
  if (element_bytes == 1) return visit.template operator()<uint8_t>();
  if (element_bytes == 2) return visit.template operator()<uint16_t>();
  if (element_bytes == 4) return visit.template operator()<uint32_t>();
  visit.template operator()<uint64_t>();
}

// Packs columns [first, end) of one matrix. `first` starts a panel.
template <typename T>
void PackColumns(const Panels panels, const T* matrix, int64_t first, int64_t end, T* packed) {
  // Taking a few rows at a time across all the panels walks both sides in cache lines.
  constexpr int64_t kRows = 16;
  for (int64_t top = 0; top < panels.rows; top += kRows) {
    for (int64_t column = first; column < end; column += panels.width) {
      const int64_t count = std::min(panels.width, end - column);
      for (int64_t row = top; row < std::min(top + kRows, panels.rows); ++row) {
        const T* source = matrix + (row * panels.row_stride + column * panels.column_stride);
        T* target = packed + column * panels.rows + row * panels.width;
        if (panels.column_stride == 1) {
          std::copy_n(source, count, target);
        } else {
          for (int64_t i = 0; i < count; ++i) target[i] = source[i * panels.column_stride];
        }
        if (count < panels.width) std::fill(target + count, target + panels.width, T(0));
      }
    }
  }
}

// Packs columns [first, end) of one matrix into panels whose rows are interleaved in groups of
// kGroup.
template <int kGroup, typename T>
void InterleaveColumns(const Panels panels, const T* matrix, int64_t first, int64_t end,
                       T* packed) {
  const int64_t rows = panels.padded_rows();
  for (int64_t column = first; column < end; column += panels.width) {
    const int64_t count = std::min(panels.width, end - column);
    for (int64_t top = 0; top < rows; top += kGroup) {
      const T* source = matrix + (top * panels.row_stride + column * panels.column_stride);
      T* target = packed + column * rows + top * panels.width;
      const int64_t height = std::min<int64_t>(kGroup, panels.rows - top);
      if (count < panels.width || height < kGroup) std::fill_n(target, panels.width * kGroup, T(0));
      for (int64_t row = 0; row < height; ++row) {
        for (int64_t i = 0; i < count; ++i)
          target[i * kGroup + row] = source[row * panels.row_stride + i * panels.column_stride];
      }
    }
  }
}

template <typename T>
void UnpackElements(const Panels panels, const T* packed, int64_t first, int64_t end, T* to) {
  const int64_t matrix_size = panels.matrix_size(),
                panel_size = panels.width * panels.padded_rows(), group = panels.interleaved_rows;
  for (int64_t at = first; at < end;) {
    const auto coordinate = [&](int64_t extent, int64_t stride) {
      return extent == 1 ? 0 : at / stride % extent;
    };
    const int64_t row = coordinate(panels.rows, panels.row_stride),
                  column = coordinate(panels.columns, panels.column_stride);
    const auto place_of = [&](int64_t row_number) {
      const int64_t within = row_number & (group - 1);
      return (row_number - within) * panels.width + within;
    };
    const T* panel = packed + coordinate(panels.matrices, panels.matrix_stride) * matrix_size +
                     column / panels.width * panel_size;
    int64_t lane = column % panels.width, count = 1;
    if (panels.column_stride == 1 && panels.columns > 1) {
      count = std::min(end - at, panels.columns - column);
      for (int64_t done = 0; done < count; panel += panel_size, lane = 0) {
        const int64_t lanes = std::min(count - done, panels.width - lane);
        const T* from = panel + place_of(row) + lane * group;
        for (int64_t i = 0; i < lanes; ++i) to[done + i] = from[i * group];
        done += lanes;
      }
    } else {
      if (panels.row_stride == 1) count = std::min(end - at, panels.rows - row);
      for (int64_t i = 0; i < count; ++i) to[i] = panel[place_of(row + i) + lane * group];
    }
    at += count;
    to += count;
  }
}

}  // namespace

int64_t Panels::padded_rows() const { return RoundUp(rows, interleaved_rows); }

int64_t Panels::matrix_size() const { return RoundUp(columns, width) * padded_rows(); }

std::string Panels::Name() const {
  return absl::StrFormat("%dx%dx%d at %d with strides %d, %d and %d, in panels of %dx%d", matrices,
                         rows, columns, offset, matrix_stride, row_stride, column_stride, width,
                         interleaved_rows);
}

bool Panels::Covers(int64_t weight_size) const {
  std::array<std::pair<int64_t, int64_t>, 3> axes = {
      {{matrix_stride, matrices}, {row_stride, rows}, {column_stride, columns}}};
  std::ranges::sort(axes);
  int64_t covered = 1;
  for (const auto& [stride, extent] : axes) {
    if (extent != 1 && stride != covered) return false;
    covered *= extent;
  }
  return offset == 0 && covered == weight_size;
}

void Panels::Pack(const void* weight, size_t element_bytes, void* packed, Workers& workers) const {
  const int64_t per_matrix = CeilDiv(columns, width);
  VisitElementType(element_bytes, [&]<typename T>() {
    const auto pack_columns = interleaved_rows == 1   ? PackColumns<T>
                              : interleaved_rows == 2 ? InterleaveColumns<2, T>
                                                      : InterleaveColumns<4, T>;
    const auto pack = [&](int64_t begin, int64_t end) {
      for (int64_t matrix = begin / per_matrix; matrix * per_matrix < end; ++matrix) {
        const int64_t first = matrix * per_matrix;
        pack_columns(*this, static_cast<const T*>(weight) + offset + matrix * matrix_stride,
                     std::max<int64_t>(begin - first, 0) * width,
                     std::min((end - first) * width, columns),
                     static_cast<T*>(packed) + matrix * matrix_size());
      }
    };
    ParallelFor(workers, matrices * per_matrix, 0.3 * static_cast<double>(rows * width), pack);
  });
}

void Panels::Unpack(const void* packed, size_t element_bytes, int64_t first, int64_t count,
                    void* elements) const {
  VisitElementType(element_bytes, [&]<typename T>() {
    UnpackElements(*this, static_cast<const T*>(packed), first, first + count,
                   static_cast<T*>(elements));
  });
}

}  // namespace runnel
