#include "tools/command/deviation.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "framework/tensor/narrow_float.h"

namespace runnel {
namespace {

double FloatAt(const Tensor& tensor, int64_t index) {
  if (tensor.dtype() == DataType::kFloat64) return tensor.data<double>()[index];
  if (tensor.dtype() == DataType::kFloat32) return tensor.data<float>()[index];
  float wide = 0;
  WidenToFloat(tensor.dtype(), tensor.data<uint16_t>() + index, &wide, 1);
  return wide;
}

double RelativeError(const Tensor& got, const Tensor& exact) {
  double error = 0, norm = 0;
  for (int64_t i = 0; i < exact.size(); ++i) {
    const double x = FloatAt(got, i), y = FloatAt(exact, i);
    if (std::isfinite(x) != std::isfinite(y)) return 1;
    if (!std::isfinite(y)) continue;
    error += (x - y) * (x - y);
    norm += y * y;
  }
  return norm > 0 ? std::sqrt(error / norm) : error > 0 ? 1 : 0;
}

bool DiffersAt(const Tensor& got, const Tensor& exact, int64_t index) {
  if (exact.dtype() == DataType::kString)
    return got.data<std::string>()[index] != exact.data<std::string>()[index];
  const size_t size = ElementSize(exact.dtype());
  return kPlainTypes.contains(exact.dtype()) &&
         got.bytes().substr(index * size, size) != exact.bytes().substr(index * size, size);
}

}  // namespace

Deviation Deviation::Of(const Tensor& got, const Tensor& exact) {
  if (got.shape() != exact.shape()) return {.share = 1};
  if (kFloatTypes.contains(exact.dtype())) return {RelativeError(got, exact), true};
  double differing = 0;
  for (int64_t i = 0; i < exact.size(); ++i) differing += DiffersAt(got, exact, i) ? 1 : 0;
  return {.share = differing > 0 ? differing / static_cast<double>(exact.size()) : 0};
}

std::string Deviation::ToString() const {
  return absl::StrFormat("%.3g%% of its %s", 100 * share, is_of_norm ? "norm" : "elements");
}

}  // namespace runnel
