#include "kernels/cpu/random/parameters.h"

#include <cmath>
#include <limits>
#include <type_traits>

#include "framework/tensor/narrow_float.h"
#include "kernels/cpu/native_types.h"

namespace runnel {

Parameters::Parameters(const KernelContext& c, int count) {
  Shape joint;
  for (int i = c.num_inputs() - count; i < c.num_inputs(); ++i) {
    tensors_.push_back(&c.input(i));
    joint = Broadcast(joint, c.input(i).shape()).value();
  }
  distributions_ = joint.num_elements();
  for (const Tensor* tensor : tensors_)
    sources_.push_back(BroadcastPlan::Make(joint, {&tensor->shape(), 1}));
}

double Parameters::Get(int parameter, int64_t distribution) const {
  const Tensor& tensor = *tensors_[parameter];
  const int64_t index = sources_[parameter].OffsetOf(0, distribution);
  double value = 0;
  if (VisitNativeType(tensor.dtype(),
                      [&]<typename T>() { value = static_cast<double>(tensor.data<T>()[index]); }))
    return value;
  float widened = 0;
  WidenToFloat(tensor.dtype(), tensor.data<uint16_t>() + index, &widened, 1);
  return widened;
}

void StoreSample(Tensor& tensor, int64_t index, double value) {
  const auto store = [&]<typename T>() {
    constexpr T kLeast = std::numeric_limits<T>::lowest();
    const bool fits = std::is_floating_point_v<T> || std::abs(value) < -static_cast<double>(kLeast);
    tensor.data<T>()[index] = fits ? static_cast<T>(value) : kLeast;
  };
  if (VisitNativeType(tensor.dtype(), store)) return;
  const auto rounded = static_cast<float>(value);
  NarrowFromFloat(tensor.dtype(), &rounded, tensor.data<uint16_t>() + index, 1);
}

double LogFactorial(double k) {
  int sign = 0;  // std::lgamma would write it to a global.
  return lgamma_r(k + 1, &sign);
}

}  // namespace runnel
