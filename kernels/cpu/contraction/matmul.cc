#include "kernels/cpu/contraction/matmul.h"

#include "framework/base/errors.h"
#include "kernels/cpu/block_copier.h"
#include "kernels/cpu/contraction/gemm.h"
#include "kernels/cpu/contraction/right_factor.h"

namespace runnel {
namespace {

class MatMul final : public Contraction {
 public:
  MatMul(const MatMulPlan& plan, const ContractionOptions& options)
      : plan_(plan),
        // With enough matmuls, each thread takes whole ones.
        splits_batch_(plan.batch.size >= int64_t{2} * options.threads && plan.batch.size > 1),
        weights_(options, {.rows = plan.k,
                           .columns = plan.n,
                           .row_stride = plan.transpose_b ? 1 : plan.n,
                           .column_stride = plan.transpose_b ? plan.k : 1,
                           .matrices = plan.batch.OffsetOf(1, plan.batch.size - 1) + 1,
                           .matrix_stride = plan.k * plan.n}),
        gemm_(weights_.kernel(), plan.m, plan.n, plan.k, splits_batch_ ? 1 : options.threads),
        element_bytes_(static_cast<int64_t>(ElementSize(options.dtype))),
        // Packing costs as much as a few rows' worth of multiplying.
        reads_b_in_place_(options.constant_weights == nullptr && !plan.transpose_b &&
                          plan.m <= int64_t{2} * kGemmTileRows &&
                          plan.n % gemm_.panel_columns() == 0) {
    template_.a_stride = template_.depth = plan.k;
    template_.c_stride = plan.n;
    template_.b_row_stride = plan.n;
    template_.b_panel_stride = gemm_.panel_columns();
    template_.stage = OutputStage::Of(options.epilogue, options.dtype);
  }

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& buffers) override {
    Scratch transposed(buffers), packed(buffers);
    const Tensor *a = operands.input, *b = operands.weights;
    if (plan_.transpose_a) {
      RETURN_IF_ERROR(Transpose(*a, transposed, workers));
      a = &*transposed;
    }
    if (!reads_b_in_place_) {
      ASSIGN_OR_RETURN(b, weights_.Get(*b, packed, workers));
    }
    if (splits_batch_) {
      ParallelFor(workers, plan_.batch.size, gemm_.nanoseconds() + 20,
                  [&](int64_t begin, int64_t end) {
                    for (int64_t index = begin; index < end; ++index)
                      gemm_.RunAlone(Product(index, *a, *b, operands), plan_.m);
                  });
    } else {
      for (int64_t index = 0; index < plan_.batch.size; ++index)
        gemm_.Run(Product(index, *a, *b, operands), workers);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Transpose(const Tensor& a, Scratch& result, Workers& workers) const {
    const Shape shape = {a.size() / (plan_.m * plan_.k), plan_.m, plan_.k};
    RETURN_IF_ERROR(result.Allocate(a.dtype(), shape));
    CopyBlock(
        BlockCopy::Make(shape, {0, {plan_.m * plan_.k, 1, plan_.m}}, StridedView::Dense(shape)), &a,
        *result, workers);
    return absl::OkStatus();
  }

  GemmOperands Product(int64_t index, const Tensor& a, const Tensor& b,
                       const ContractionOperands& operands) const {
    const auto matrix = [&](int operand) {
      return index == 0 ? 0 : plan_.batch.OffsetOf(operand, index) * element_bytes_;
    };
    const int64_t output = index * plan_.m * plan_.n * element_bytes_;
    GemmOperands product = template_;
    product.a = a.data<char>() + matrix(0) * plan_.m * plan_.k;
    if (reads_b_in_place_) {
      product.b = b.data<char>() + matrix(1) * plan_.k * plan_.n;
    } else {
      weights_.Bind(b, index == 0 ? 0 : plan_.batch.OffsetOf(1, index), product);
    }
    product.c = operands.output->data<char>() + output;
    product.stage = template_.stage.With(operands.normalization);
    if (operands.bias != nullptr) product.bias = operands.bias->data();
    if (operands.residual != nullptr) product.residual = operands.residual->data<char>() + output;
    return product;
  }

  const MatMulPlan plan_;
  const bool splits_batch_;
  RightFactor weights_;
  const Gemm gemm_;
  const int64_t element_bytes_;
  const bool reads_b_in_place_;
  GemmOperands template_;
};

}  // namespace

std::unique_ptr<Contraction> MakeMatMul(const MatMulPlan& plan, const ContractionOptions& options) {
  return std::make_unique<MatMul>(plan, options);
}

}  // namespace runnel
