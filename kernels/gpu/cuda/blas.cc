#include "kernels/gpu/cuda/blas.h"

#include <cublas_v2.h>

#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/gpu/cuda/driver.h"

namespace runnel::gpu {
namespace {

struct Functions {
  // The header overloads the name, so its type is spelled out.
  using StridedGemm = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                     int, const void*, const void*, cudaDataType, int, long long,
                                     const void*, cudaDataType, int, long long, const void*, void*,
                                     cudaDataType, int, long long, int, cublasComputeType_t,
                                     cublasGemmAlgo_t);

  SharedLibrary library{"libcublas.so.13"};
  RUNNEL_IMPORT(cublasCreate_v2);
  RUNNEL_IMPORT(cublasGetStatusString);
  RUNNEL_IMPORT(cublasSetStream_v2);
  RUNNEL_IMPORT(cublasSetWorkspace_v2);
  StridedGemm* gemm = library.Find<StridedGemm>("cublasGemmStridedBatchedEx");
};

const Functions& Api() {
  static const auto* const functions = new Functions;
  return *functions;
}

absl::Status Check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return absl::OkStatus();
  return {status == CUBLAS_STATUS_ALLOC_FAILED ? absl::StatusCode::kResourceExhausted
                                               : absl::StatusCode::kInternal,
          absl::StrFormat("cuBLAS failed: %s; RUNNEL_DEVICE=cpu avoids the GPU",
                          Api().cublasGetStatusString(status))};
}

// cuBLAS is column-major, so it sees the transpose of a row-major matrix.
std::pair<cublasOperation_t, int> LayoutOf(const Gemm::Operand& operand, int64_t rows,
                                           int64_t columns) {
  if (operand.column_stride == 1 && operand.row_stride >= columns)
    return {CUBLAS_OP_N, static_cast<int>(operand.row_stride)};
  return {CUBLAS_OP_T, static_cast<int>(std::max(operand.column_stride, rows))};
}

}  // namespace

absl::Status Blas::Load() { return Api().library.status(); }

absl::Status Blas::Open() {
  if (handle_ != nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(Check(Api().cublasCreate_v2(&handle_)));
  return Check(Api().cublasSetStream_v2(handle_, stream_));
}

absl::Status Blas::Multiply(const LibraryGemm& call) {
  static constexpr float kFloats[] = {0, 1};
  static constexpr double kDoubles[] = {0, 1};
  RETURN_IF_ERROR(Open());
  RETURN_IF_ERROR(
      Check(Api().cublasSetWorkspace_v2(handle_, call.workspace.data, call.workspace.bytes)));
  const Gemm& gemm = call.gemm;
  const auto dtype = static_cast<DataType>(call.operand_dtype);
  const bool is_double = dtype == DataType::kFloat64;
  const auto scalar = [&](int value) {
    return is_double ? static_cast<const void*>(&kDoubles[value]) : &kFloats[value];
  };
  const cudaDataType result_type = is_double ? CUDA_R_64F : CUDA_R_32F;
  const cudaDataType type = dtype == DataType::kFloat16    ? CUDA_R_16F
                            : dtype == DataType::kBfloat16 ? CUDA_R_16BF
                                                           : result_type;
  const cublasComputeType_t arithmetic = is_double ? CUBLAS_COMPUTE_64F
                                         : allows_tf32_ && type == CUDA_R_32F
                                             ? CUBLAS_COMPUTE_32F_FAST_TF32
                                             : CUBLAS_COMPUTE_32F;
  const auto [a_order, a_stride] = LayoutOf(gemm.a, gemm.m, gemm.k);
  const auto [b_order, b_stride] = LayoutOf(gemm.b, gemm.k, gemm.n);
  return Check(Api().gemm(handle_, b_order, a_order, static_cast<int>(gemm.n),
                          static_cast<int>(gemm.m), static_cast<int>(gemm.k), scalar(1),
                          gemm.b.data, type, b_stride, gemm.b.batch_stride, gemm.a.data, type,
                          a_stride, gemm.a.batch_stride, scalar(0), gemm.c, result_type,
                          static_cast<int>(gemm.c_row_stride), gemm.c_batch_stride,
                          static_cast<int>(gemm.batch), arithmetic, CUBLAS_GEMM_DEFAULT));
}

}  // namespace runnel::gpu
