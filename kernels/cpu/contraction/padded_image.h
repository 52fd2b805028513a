#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_PADDED_IMAGE_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_PADDED_IMAGE_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/base/parallel.h"
#include "framework/ops/window.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A convolution's input with its padding written out, in which a Gemm finds each patch by the start
// of its row and the offsets of the taps.
class PaddedImage {
 public:
  // Puts `count` pixels of the input, from number `first` on, at `to`.
  using Copier = absl::FunctionRef<void(int64_t first, int64_t count, void* to)>;

  // A pixel has `pixel_size` elements, which is also what the offsets count.
  PaddedImage(const Window& window, int64_t pixel_size);

  const Shape& shape() const { return shape_; }

  // With `joins_rows`, the taps along a row of the window are one, since they lie together.
  std::vector<int64_t> Taps(bool joins_rows) const;
  // Those of each output pixel's patch, as int64.
  absl::StatusOr<Tensor> RowStarts() const;

  // Writes all of `padded`, with zero bytes for the padding.
  void Fill(Tensor& padded, Workers& workers, Copier copy) const;

 private:
  Window window_;
  Shape shape_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_PADDED_IMAGE_H_
