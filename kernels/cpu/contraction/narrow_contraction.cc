#include "kernels/cpu/contraction/narrow_contraction.h"

#include <algorithm>
#include <optional>

#include "framework/base/errors.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "kernels/cpu/contraction/gemm.h"
#include "kernels/cpu/contraction/narrow_weights.h"
#include "kernels/cpu/contraction/padded_image.h"
#include "kernels/cpu/contraction/winograd_convolution.h"

namespace runnel {
namespace {

// Whether each output pixel depends on the input pixel of its own number alone, as in a matmul.
bool IsPointwise(const Window& window) {
  return std::ranges::all_of(window.axes, [](const WindowAxis& axis) {
    return axis.size == 1 && axis.stride == 1 && axis.output == axis.input;
  });
}

// How many rows a task encodes and multiplies while they are in its cache. It is 0 where the
// weights are the larger factor, since each task would read them all.
int64_t RowsOfTask(const ConvolutionPlan& plan, int64_t row_words, int threads) {
  constexpr int64_t kMostWords = 48 << 10, kLeastRows = 48, kMostRows = 192, kTasksPerThread = 4;
  const int64_t rows = plan.window.output_pixels();
  if (!IsPointwise(plan.window) || rows <= plan.out_channels || rows < 2 * kLeastRows * threads)
    return 0;
  const int64_t most = std::clamp(
      std::min(kMostWords / row_words, rows / (kTasksPerThread * threads)), kLeastRows, kMostRows);
  return RoundUp(CeilDiv(rows, RoundUp(CeilDiv(rows, most), threads)), kGemmTileRows);
}

class NarrowContraction final : public Contraction {
 public:
  NarrowContraction(const DotKernel& kernel, const ConvolutionPlan& plan,
                    bool has_transposed_weights, const ContractionOptions& options)
      : kernel_(kernel),
        plan_(plan),
        weight_(options.constant_weights),
        panels_{.rows = plan.window.taps() * plan.in_channels,
                .columns = plan.out_channels,
                .width = kernel.gemm.panel_columns,
                .row_stride = has_transposed_weights ? 1 : plan.out_channels,
                .column_stride = has_transposed_weights ? plan.in_channels : 1,
                .interleaved_rows = kernel.channels_per_word},
        row_words_(kernel.RowWords(plan.in_channels)),
        task_rows_(RowsOfTask(plan, row_words_, options.threads)),
        image_(plan.window, row_words_),
        taps_(image_.Taps(/*joins_rows=*/false)),
        gemm_(kernel.gemm, task_rows_ > 0 ? task_rows_ : plan.window.output_pixels(),
              plan.out_channels, kernel.Depth(panels_.rows), task_rows_ > 0 ? 1 : options.threads),
        template_{.a_stride = row_words_,
                  .taps = taps_,
                  .depth = kernel.Depth(plan.in_channels),
                  .c_stride = plan.out_channels,
                  .stage = OutputStage::Of(options.epilogue, options.dtype)} {}

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& buffers) override {
    if (!packed_.has_value()) RETURN_IF_ERROR(Prepare(workers));
    Scratch encoded(buffers);
    if (task_rows_ > 0) {
      RETURN_IF_ERROR(encoded.Allocate(DataType::kInt32, {workers.size(), task_rows_, row_words_}));
      RunByRows(operands, encoded->data<int32_t>(), workers);
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(encoded.Allocate(DataType::kInt32, image_.shape()));
    const auto encode = [&](int64_t first, int64_t count, void* to) {
      Encode(operands, first, count, static_cast<int32_t*>(to));
    };
    if (row_starts_.has_value()) {
      image_.Fill(*encoded, workers, encode);
    } else {
      ParallelFor(workers, plan_.window.input_pixels(),
                  0.1 * static_cast<double>(plan_.in_channels), [&](int64_t begin, int64_t end) {
                    encode(begin, end - begin, encoded->data<int32_t>() + begin * row_words_);
                  });
    }
    gemm_.Run(FromRow(0, encoded->data<int32_t>(), operands), workers);
    return absl::OkStatus();
  }

 private:
  absl::Status Prepare(Workers& workers) {
    if (!IsPointwise(plan_.window)) {
      ASSIGN_OR_RETURN(row_starts_, image_.RowStarts());
      template_.row_starts = row_starts_.data<int64_t>();
    }
    if (kernel_.channels_per_word == 2) {
      ASSIGN_OR_RETURN(packed_, Bfloat16Panels(*weight_, panels_, workers));
    } else {
      ASSIGN_OR_RETURN(const auto int8,
                       Int8Weights::Of(*weight_, panels_, plan_.in_channels, workers));
      packed_ = int8.form;
      template_.steps.scales = int8.column_scales;
      channel_scales_ = int8.channel_scales;
    }
    gemm_.UsePacked(packed_.data(), template_);
    return absl::OkStatus();
  }

  void Encode(const ContractionOperands& operands, int64_t first, int64_t count,
              int32_t* to) const {
    kernel_.encode(operands.input->data<float>() + first * plan_.in_channels, count,
                   plan_.in_channels, channel_scales_, to);
  }

  GemmOperands FromRow(int64_t row, const int32_t* encoded,
                       const ContractionOperands& operands) const {
    GemmOperands product = template_;
    product.a = encoded;
    product.c = operands.output->data<float>() + row * plan_.out_channels;
    product.stage = template_.stage.With(operands.normalization);
    if (operands.bias != nullptr) product.bias = operands.bias->data();
    if (operands.residual != nullptr)
      product.residual = operands.residual->data<float>() + row * plan_.out_channels;
    return product;
  }

  void RunByRows(const ContractionOperands& operands, int32_t* scratch, Workers& workers) const {
    const int64_t rows = plan_.window.output_pixels();
    workers.Run(CeilDiv(rows, task_rows_), [&](int64_t task, int worker) {
      const int64_t first = task * task_rows_, count = std::min(task_rows_, rows - first);
      int32_t* const encoded = scratch + worker * task_rows_ * row_words_;
      Encode(operands, first, count, encoded);
      gemm_.RunAlone(FromRow(first, encoded, operands), count, packed_.data());
    });
  }

  const DotKernel kernel_;
  const ConvolutionPlan plan_;
  const std::shared_ptr<Weight> weight_;
  const Panels panels_;
  const int64_t row_words_, task_rows_;
  const PaddedImage image_;
  const std::vector<int64_t> taps_;
  const Gemm gemm_;
  GemmOperands template_;
  Tensor packed_, row_starts_;
  const float* channel_scales_ = nullptr;
};

std::optional<DotKernel> KernelFor(Precision precision) {
  if (precision == Precision::kExact) return std::nullopt;
  if (precision == Precision::kBfloat16) return Bfloat16Kernel();
  // AVX-512 without VNNI multiplies floats as fast as it does widened bytes.
  const DotKernel best = Int8Kernels().front();
  if (best.gemm.panel_columns < GemmKernel::For(DataType::kFloat32).panel_columns)
    return std::nullopt;
  return best;
}

std::unique_ptr<Contraction> MakeIfFaster(const ConvolutionPlan& plan, bool has_transposed_weights,
                                          const ContractionOptions& options) {
  if (options.precision == Precision::kExact || options.dtype != DataType::kFloat32 ||
      options.constant_weights == nullptr || plan.groups != 1 ||
      !RepaysNarrowFactors(plan.window.output_pixels(), plan.window.taps(), plan.in_channels,
                           plan.out_channels))
    return nullptr;
  const std::optional<DotKernel> kernel = KernelFor(options.precision);
  if (!kernel.has_value()) return nullptr;
  if (plan.window.taps() > 1 && plan.in_channels % kernel->channels_per_word != 0) return nullptr;
  // Winograd's method gains about as much as bfloat16 does, and more than widened bytes.
  if (kernel->widens && MakeWinogradConvolution(plan, options) != nullptr) return nullptr;
  return MakeNarrowContraction(*kernel, plan, has_transposed_weights, options);
}

}  // namespace

bool HasNarrowKernels(Precision precision) { return KernelFor(precision).has_value(); }

std::unique_ptr<Contraction> MakeNarrowMatMul(const MatMulPlan& plan,
                                              const ContractionOptions& options) {
  if (plan.batch.size != 1 || plan.transpose_a) return nullptr;
  ConvolutionPlan pointwise;
  pointwise.window.batch = plan.m;
  pointwise.in_channels = plan.k;
  pointwise.out_channels = plan.n;
  return MakeIfFaster(pointwise, plan.transpose_b, options);
}

std::unique_ptr<Contraction> MakeNarrowConvolution(const ConvolutionPlan& plan,
                                                   const ContractionOptions& options) {
  return MakeIfFaster(plan, /*has_transposed_weights=*/false, options);
}

std::unique_ptr<Contraction> MakeNarrowContraction(const DotKernel& kernel,
                                                   const ConvolutionPlan& plan,
                                                   bool has_transposed_weights,
                                                   const ContractionOptions& options) {
  return std::make_unique<NarrowContraction>(kernel, plan, has_transposed_weights, options);
}

}  // namespace runnel
