#include "kernels/cpu/contraction/direct_convolution.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "framework/base/errors.h"
#include "kernels/cpu/contraction/gemm.h"
#include "kernels/cpu/contraction/padded_image.h"
#include "kernels/cpu/contraction/right_factor.h"

namespace runnel {
namespace {

class DirectConvolution final : public SelectiveConvolution {
 public:
  DirectConvolution(const ConvolutionPlan& plan, const ContractionOptions& options)
      : plan_(plan),
        padded_(plan.window, plan.in_channels),
        weights_(options, {.rows = plan.window.taps() * plan.group_inputs(),
                           .columns = plan.group_outputs(),
                           .row_stride = plan.out_channels,
                           .column_stride = 1,
                           .matrices = plan.groups,
                           .matrix_stride = plan.group_outputs()}),
        gemm_(weights_.kernel(), plan.window.output_pixels(), plan.group_outputs(),
              weights_.panels().rows, options.threads),
        element_bytes_(static_cast<int64_t>(ElementSize(options.dtype))) {
    const WindowAxis& width = plan.window.width();
    // The taps along a row are one dense stretch, which matters when there are few channels.
    const bool joins_row = plan.groups == 1 && width.dilation == 1;
    taps_ = padded_.Taps(joins_row);
    template_.taps = taps_;
    template_.depth = plan.group_inputs() * (joins_row ? width.size : 1);
    template_.c_stride = plan.out_channels;
    template_.stage = OutputStage::Of(options.epilogue, options.dtype);
  }

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& buffers) override {
    RETURN_IF_ERROR(LocateRows());
    return Multiply(gemm_, row_starts_, operands, workers, buffers);
  }

  absl::Status RunAt(std::span<const int64_t> pixels, const ContractionOperands& operands,
                     Workers& workers, BufferPool& buffers) override {
    RETURN_IF_ERROR(LocateRows());
    const int64_t count = std::ssize(pixels), channels = plan_.out_channels;
    const DataType dtype = operands.output->dtype();
    Scratch starts(buffers), residual(buffers), output(buffers);
    RETURN_IF_ERROR(starts.Allocate(DataType::kInt64, {count}));
    for (int64_t i = 0; i < count; ++i)
      starts->data<int64_t>()[i] = row_starts_.data<int64_t>()[pixels[i]];
    RETURN_IF_ERROR(output.Allocate(dtype, {count, channels}));
    ContractionOperands chosen = operands;
    chosen.output = &*output;
    if (operands.residual != nullptr) {
      RETURN_IF_ERROR(residual.Allocate(dtype, {count, channels}));
      for (int64_t i = 0; i < count; ++i)
        CopyElements(*operands.residual, pixels[i] * channels, *residual, i * channels, channels);
      chosen.residual = &*residual;
    }
    const Gemm gemm(weights_.kernel(), count, plan_.group_outputs(), weights_.panels().rows,
                    workers.size());
    RETURN_IF_ERROR(Multiply(gemm, *starts, chosen, workers, buffers));
    for (int64_t i = 0; i < count; ++i)
      CopyElements(*output, i * channels, *operands.output, pixels[i] * channels, channels);
    return absl::OkStatus();
  }

 private:
  // `gemm` has a row for each of `row_starts`. The layout of the weights does not depend on that.
  absl::Status Multiply(const Gemm& gemm, const Tensor& row_starts,
                        const ContractionOperands& operands, Workers& workers,
                        BufferPool& buffers) {
    Scratch padded(buffers), packed(buffers);
    const Tensor* image = operands.input;
    if (padded_.shape().num_elements() != image->size()) {
      RETURN_IF_ERROR(padded.Allocate(image->dtype(), padded_.shape()));
      const int64_t pixel_bytes = plan_.in_channels * element_bytes_;
      padded_.Fill(*padded, workers, [&](int64_t first, int64_t count, void* to) {
        std::memcpy(to, image->data<char>() + first * pixel_bytes, count * pixel_bytes);
      });
      image = &*padded;
    }
    const int64_t output_bytes = plan_.group_outputs() * element_bytes_;
    ASSIGN_OR_RETURN(const Tensor* weights, weights_.Get(*operands.weights, packed, workers));
    for (int64_t group = 0; group < plan_.groups; ++group) {
      GemmOperands product = template_;
      product.a = image->data<char>() + group * plan_.group_inputs() * element_bytes_;
      product.row_starts = row_starts.data<int64_t>();
      weights_.Bind(*weights, group, product);
      product.c = operands.output->data<char>() + group * output_bytes;
      product.stage = template_.stage.With(operands.normalization, group * plan_.group_outputs());
      if (operands.bias != nullptr)
        product.bias = operands.bias->data<char>() + group * output_bytes;
      if (operands.residual != nullptr)
        product.residual = operands.residual->data<char>() + group * output_bytes;
      gemm.Run(product, workers);
    }
    return absl::OkStatus();
  }

  absl::Status LocateRows() {
    if (row_starts_.has_value()) return absl::OkStatus();
    ASSIGN_OR_RETURN(row_starts_, padded_.RowStarts());
    return absl::OkStatus();
  }

  const ConvolutionPlan plan_;
  const PaddedImage padded_;
  RightFactor weights_;
  const Gemm gemm_;
  const int64_t element_bytes_;
  std::vector<int64_t> taps_;
  Tensor row_starts_;
  GemmOperands template_;
};

}  // namespace

std::unique_ptr<SelectiveConvolution> MakeDirectConvolution(const ConvolutionPlan& plan,
                                                            const ContractionOptions& options) {
  return std::make_unique<DirectConvolution>(plan, options);
}

}  // namespace runnel
