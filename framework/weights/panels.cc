#include "framework/weights/panels.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "framework/shape.h"

namespace runnel {
namespace {

template <typename T>
void PackColumns(const Panels panels, const T* weight, int64_t first, int64_t end, T* packed) {
  // Taking a few rows at a time across all the panels walks both sides in cache lines.
  constexpr int64_t kRows = 16;
  for (int64_t top = 0; top < panels.rows; top += kRows) {
    for (int64_t column = first; column < end; column += panels.width) {
      const int64_t count = std::min(panels.width, end - column);
      for (int64_t row = top; row < std::min(top + kRows, panels.rows); ++row) {
        const T* source =
            weight + (panels.offset + row * panels.row_stride + column * panels.column_stride);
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

}  // namespace

int64_t Panels::size() const { return RoundUp(columns, width) * rows; }

std::string Panels::Name() const {
  return absl::StrFormat("%dx%d at %d with strides %d and %d, in panels of %d", rows, columns,
                         offset, row_stride, column_stride, width);
}

void Panels::Pack(const void* weight, size_t element_bytes, int64_t first, int64_t end,
                  void* packed) const {
  const auto pack = [&]<typename T>(T* to) {
    PackColumns(*this, static_cast<const T*>(weight), first, end, to);
  };
  element_bytes == 4 ? pack(static_cast<uint32_t*>(packed)) : pack(static_cast<uint64_t*>(packed));
}

}  // namespace runnel
