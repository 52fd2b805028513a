#include "compiler/lowering/lib/matmul.h"

#include "compiler/lowering/lib/rearrange.h"
#include "framework/weights/weight.h"

namespace runnel::lowering {

bool IsLargeMatMul(int64_t m, int64_t k, int64_t n) {
  constexpr int64_t kMostWeights = 500'000, kFewRows = 16;
  return m > kFewRows && k * n > kMostWeights;
}

bool OnlyKernelsShare(Array factor, int64_t matrices) {
  constexpr int64_t kLeastElements = 1 << 16;
  const Weight* weight = factor.value()->weight();
  return weight != nullptr && weight->size() >= kLeastElements &&
         (weight->narrow() != nullptr || matrices > 1);
}

Array Multiply(Array a, Array b) {
  Dims dims = a.dims();
  dims.back() = b.dims().back();
  const DataType sums = ir::DtypeOfSums(a.dtype());
  if (a.size() == 0 || b.size() == 0) return Splat(Cast(a, sums).Number(0), dims);
  if (a.dtype() != b.dtype()) a = Cast(a, sums), b = Cast(b, sums);
  if (b.rank() == 2) a = Reshape(a, {ir::Product(ir::Part(dims, 0, dims.size() - 1)), b.dims()[0]});
  return Reshape({a.builder(), a.builder().Dot(a.value(), b.value())}, dims);
}

}  // namespace runnel::lowering
