#ifndef RUNNEL_FRAMEWORK_WEIGHTS_PANELS_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_PANELS_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace runnel {

// The width of the panels that the matmul kernels read, and that compiled code shares with them.
inline constexpr int kPanelVectors = 2;

// The packed format of a matmul's right factor. The matrix is cut into panels of `width` columns,
// each of which is dense and row-major, and the last of which is padded with zeros.
struct Panels {
  // The number of packed elements.
  int64_t size() const;
  // The name of this form in a WeightStore.
  std::string Name() const;
  // Packs columns [first, end), whose elements take 4 or 8 bytes. `first` starts a panel, and
  // `packed` is where the whole matrix goes.
  void Pack(const void* weight, size_t element_bytes, int64_t first, int64_t end,
            void* packed) const;

  int64_t rows, columns, width;
  // Element (i, j) of the matrix is at `offset + i * row_stride + j * column_stride` in the weight.
  int64_t row_stride, column_stride, offset = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_PANELS_H_
