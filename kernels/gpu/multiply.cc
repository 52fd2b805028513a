#include "kernels/gpu/multiply.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/gpu/gpu_kernel.h"

namespace runnel::gpu {
namespace {

bool SuitsLibrary(DataType dtype, const Gemm& gemm) {
  // Below this, one launch with the epilogue in it beats cuBLAS and a second launch.
  constexpr int64_t kLeastMultiplications = 1 << 22;
  if (kNarrowFloatDtypes.contains(dtype)) return true;
  const int64_t largest =
      std::max({gemm.batch, gemm.m, gemm.n, gemm.k, gemm.a.row_stride, gemm.a.column_stride,
                gemm.b.row_stride, gemm.b.column_stride, gemm.c_row_stride});
  return kFloatDtypes.contains(dtype) &&
         Shape{gemm.batch, gemm.m, gemm.n, gemm.k}.num_elements() >= kLeastMultiplications &&
         largest <= std::numeric_limits<int32_t>::max();
}

}  // namespace

Finish From(Finish finish, int64_t first) {
  if (finish.residual != nullptr) finish.residual += first;
  return finish;
}

void FinishAll(const Finish& finish, void* out, int64_t count, GpuStream& stream) {
  if (!finish.IsEmpty()) stream.Launch(count, FinishInPlace{static_cast<float*>(out), finish});
}

absl::Status Widen(Tensor& tensor, GpuStream& stream) {
  if (!kNarrowFloatDtypes.contains(tensor.dtype())) return absl::OkStatus();
  ASSIGN_OR_RETURN(Tensor wide, stream.Allocate(DataType::kFloat32, tensor.shape()));
  const int64_t from = tensor.dtype() == DataType::kFloat16 ? Cast::Types::kIndexOf<Float16>
                                                            : Cast::Types::kIndexOf<Bfloat16>;
  stream.Launch(wide.size(), Cast{tensor.data(), wide.data(), from, Cast::Types::kIndexOf<float>});
  tensor = std::move(wide);
  return absl::OkStatus();
}

absl::Status Multiply(DataType dtype, const Gemm& gemm, const Finish& finish, GpuStream& stream) {
  const int64_t results = gemm.batch * gemm.m * gemm.n;
  if (SuitsLibrary(dtype, gemm)) {
    RETURN_IF_ERROR(stream.Multiply(dtype, gemm));
    FinishAll(finish, gemm.c, results, stream);
    return absl::OkStatus();
  }
  const bool items_are_adjacent = gemm.b.column_stride == 1 && gemm.n > 1;
  VisitAmong(Numbers(), dtype, [&]<typename T>() {
    stream.Launch(TeamsFor(results, gemm.k, items_are_adjacent), SmallMatMul<T>{{}, gemm, finish});
  });
  return absl::OkStatus();
}

absl::Status Multiply(const MatMulPlan& plan, Tensor a, Tensor b, const Finish& finish, Tensor& out,
                      GpuStream& stream) {
  if (a.dtype() != b.dtype() || !FitsLibrary(a.size()) || !FitsLibrary(b.size())) {
    RETURN_IF_ERROR(Widen(a, stream));
    RETURN_IF_ERROR(Widen(b, stream));
  }
  const auto bytes = static_cast<int64_t>(ElementSize(a.dtype()));
  const int64_t run = plan.batch.dims.back(), m = plan.m, n = plan.n, k = plan.k;
  for (int64_t first = 0; first < plan.batch.size && out.size() > 0; first += run) {
    const auto operand = [&](int index, const Tensor& tensor, int64_t rows, int64_t columns,
                             bool is_transposed) {
      return Gemm::Operand{
          tensor.data<char>() + plan.batch.OffsetOf(index, first) * rows * columns * bytes,
          plan.batch.strides[index].back() * rows * columns, is_transposed ? 1 : columns,
          is_transposed ? rows : 1};
    };
    const Gemm gemm = {run,
                       m,
                       n,
                       k,
                       operand(0, a, m, k, plan.transpose_a),
                       operand(1, b, k, n, plan.transpose_b),
                       out.data<char>() + first * m * n * ElementSize(out.dtype()),
                       m * n,
                       n};
    RETURN_IF_ERROR(Multiply(a.dtype(), gemm, From(finish, first * m * n), stream));
  }
  return absl::OkStatus();
}

}  // namespace runnel::gpu
