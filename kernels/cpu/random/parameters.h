#ifndef RUNNEL_KERNELS_CPU_RANDOM_PARAMETERS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_PARAMETERS_H_

#include <cstdint>
#include <vector>

#include "framework/execution/kernel.h"
#include "framework/ops/broadcast_plan.h"

namespace runnel {

// The parameters of a batch of distributions: a node's last inputs, broadcast together. Their dtype
// is floating, int32 or int64.
class Parameters {
 public:
  Parameters(const KernelContext& c, int count);

  int64_t distributions() const { return distributions_; }
  double Get(int parameter, int64_t distribution) const;

 private:
  std::vector<const Tensor*> tensors_;
  std::vector<BroadcastPlan> sources_;
  int64_t distributions_;
};

// For the same dtypes. An integer that cannot hold `value` gets its least, as in TensorFlow.
void StoreSample(Tensor& tensor, int64_t index, double value);

// The logarithm of k!.
double LogFactorial(double k);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_PARAMETERS_H_
