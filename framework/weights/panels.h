#ifndef RUNNEL_FRAMEWORK_WEIGHTS_PANELS_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_PANELS_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace runnel {

class Workers;

// A panel is this many SIMD vectors wide, both in the matmul kernels and in compiled code, so that
// the two can share packed weights.
inline constexpr int kPanelVectors = 2;

// Panels describes the packed layout of a matmul's right operand. The matrix is cut into panels of
// `width` columns. Each panel is dense and row-major, and the last is padded with zeros. The
// matrices of a batch, or of a convolution's groups, follow one another. Elements take 1, 2, 4 or 8
// bytes.
struct Panels {
  friend bool operator==(const Panels&, const Panels&) = default;

  int64_t padded_rows() const;
  // These methods count the packed elements of one matrix, and of all the matrices.
  int64_t matrix_size() const;
  int64_t size() const { return matrices * matrix_size(); }
  // Returns the name under which a Weight keeps this form.
  std::string Name() const;
  // Returns whether the panels hold each element of a weight of that size exactly once.
  bool Covers(int64_t weight_size) const;

  void Pack(const void* weight, size_t element_bytes, void* packed, Workers& workers) const;
  // Copies `count` of the weight's elements, from `first` on, out of panels that cover it.
  void Unpack(const void* packed, size_t element_bytes, int64_t first, int64_t count,
              void* elements) const;

  int64_t rows = 0, columns = 0, width = 0;
  // Element (i, j) of matrix m is at `offset + m * matrix_stride + i * row_stride + j *
  // column_stride` in the weight.
  int64_t row_stride = 0, column_stride = 0, offset = 0;
  int64_t matrices = 1, matrix_stride = 0;
  // A dot-product instruction takes 2 or 4 rows at once, so each column's elements in that many
  // rows lie together. The rows are padded with zeros to a multiple of it.
  int64_t interleaved_rows = 1;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_PANELS_H_
