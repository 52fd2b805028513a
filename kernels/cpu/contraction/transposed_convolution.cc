#include "kernels/cpu/contraction/transposed_convolution.h"

#include <algorithm>
#include <cstring>

#include "framework/base/errors.h"
#include "kernels/cpu/contraction/gemm.h"
#include "kernels/cpu/contraction/narrow_contraction.h"
#include "kernels/cpu/contraction/right_factor.h"
#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {
namespace {

// Calls `visit(tap, source)` for each position of the window, and tap of it, that covers `at`.
template <typename Visitor>
void ForEachCover(const WindowAxis& axis, int64_t at, Visitor visit) {
  const int64_t last = std::min((at + axis.pad_before) / axis.stride, axis.output - 1);
  for (int64_t source = last, reach = at - axis.Start(last); source >= 0 && reach < axis.extent();
       --source, reach += axis.stride) {
    if (axis.dilation == 1) {
      visit(reach, source);
    } else if (reach % axis.dilation == 0) {
      visit(reach / axis.dilation, source);
    }
  }
}

class TransposedConvolution final : public Contraction {
 public:
  TransposedConvolution(const ConvolutionPlan& plan, const ContractionOptions& options)
      : plan_(plan),
        pixels_(plan.window.output_pixels() / plan.window.batch),
        weights_(options, {.rows = plan.group_outputs(),
                           .columns = plan.window.taps() * plan.group_inputs(),
                           .row_stride = 1,
                           .column_stride = plan.out_channels,
                           .matrices = plan.groups,
                           .matrix_stride = plan.group_outputs()}),
        gemm_(weights_.kernel(), pixels_, weights_.panels().columns, plan.group_outputs(),
              options.threads),
        element_bytes_(static_cast<int64_t>(ElementSize(options.dtype))),
        add_(FindBinaryLoop("Add", options.dtype)) {
    if (plan.groups > 1) return;
    MatMulPlan shares = {
        .m = pixels_, .n = weights_.panels().columns, .k = plan.out_channels, .transpose_b = true};
    shares.SetBatch({}, {}, {});
    narrow_ = MakeNarrowMatMul(shares, options);
  }

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& buffers) override {
    Scratch packed(buffers), shares(buffers);
    const int64_t group_bytes = plan_.group_outputs() * element_bytes_;
    const Tensor* weights = nullptr;
    if (narrow_ == nullptr) {
      ASSIGN_OR_RETURN(weights, weights_.Get(*operands.weights, packed, workers));
    }
    RETURN_IF_ERROR(shares.Allocate(operands.input->dtype(),
                                    {pixels_, plan_.window.taps(), plan_.group_inputs()}));
    GemmOperands product = {.a_stride = plan_.out_channels,
                            .depth = plan_.group_outputs(),
                            .c = shares->data(),
                            .c_stride = shares->shape().ElementsFrom(1)};
    const int64_t image_bytes = plan_.output.ElementsFrom(1) * element_bytes_;
    for (int64_t image = 0; image < plan_.window.batch; ++image) {
      for (int64_t group = 0; group < plan_.groups; ++group) {
        if (narrow_ != nullptr) {
          const Tensor rows = operands.input->Row(image);
          RETURN_IF_ERROR(
              narrow_->Run({&rows, nullptr, nullptr, nullptr, &*shares}, workers, buffers));
        } else {
          product.a = operands.input->data<char>() +
                      image * pixels_ * plan_.out_channels * element_bytes_ + group * group_bytes;
          weights_.Bind(*weights, group, product);
          gemm_.Run(product, workers);
        }
        Sum(shares->data<char>(),
            operands.output->data<char>() + image * image_bytes +
                group * plan_.group_inputs() * element_bytes_,
            workers);
      }
    }
    return absl::OkStatus();
  }

 private:
  void Sum(const char* shares, char* image, Workers& workers) const {
    const auto& [depth, height, width] = plan_.window.axes;
    const int64_t channels = plan_.group_inputs(), share_bytes = channels * element_bytes_;
    ParallelFor(
        workers, depth.input * height.input,
        static_cast<double>(width.input) * (10 + 0.2 * static_cast<double>(channels)),
        [&](int64_t begin, int64_t end) {
          for (int64_t row = begin; row < end; ++row) {
            char* const line = image + row * width.input * plan_.in_channels * element_bytes_;
            for (int64_t x = 0; x < width.input; ++x)
              std::memset(line + x * plan_.in_channels * element_bytes_, 0, share_bytes);
            ForEachCover(depth, row / height.input, [&](int64_t z_tap, int64_t z) {
              ForEachCover(height, row % height.input, [&](int64_t y_tap, int64_t y) {
                const int64_t first = (z * height.output + y) * width.output * plan_.window.taps() +
                                      (z_tap * height.size + y_tap) * width.size;
                AddLine(shares + first * share_bytes, line);
              });
            });
          }
        });
  }

  // Adds what one line of the input gives, under one row of taps, to one line of the output.
  void AddLine(const char* shares, char* line) const {
    const WindowAxis& width = plan_.window.width();
    const int64_t channels = plan_.group_inputs();
    for (int64_t source = 0; source < width.output; ++source) {
      for (int64_t tap = 0, x = width.Start(source); tap < width.size; ++tap, x += width.dilation) {
        if (x < 0 || x >= width.input) continue;
        char* pixel = line + x * plan_.in_channels * element_bytes_;
        add_.run({pixel},
                 {shares + (source * plan_.window.taps() + tap) * channels * element_bytes_}, pixel,
                 1, channels);
      }
    }
  }

  const ConvolutionPlan plan_;
  const int64_t pixels_;  // Of one input image.
  RightFactor weights_;
  const Gemm gemm_;
  const int64_t element_bytes_;
  const BinaryLoop add_;
  std::unique_ptr<Contraction> narrow_;  // In place of `gemm_`, at a reduced precision.
};

}  // namespace

std::unique_ptr<Contraction> MakeTransposedConvolution(const ConvolutionPlan& plan,
                                                       const ContractionOptions& options) {
  return std::make_unique<TransposedConvolution>(plan, options);
}

}  // namespace runnel
