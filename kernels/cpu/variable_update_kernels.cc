#include "kernels/cpu/variable_update_kernels.h"

#include <memory>

#include "framework/errors.h"
#include "framework/graph.h"
#include "framework/ops/variable_ops.h"
#include "framework/variable.h"
#include "kernels/cpu/broadcasting.h"

namespace runnel {
namespace {

// A variable cannot be widened as a value can, so narrow integers wrap around in a loop of their
// own.
template <typename T, bool kSubtracts>
const char* NarrowLoop(const RowOperand& x, const RowOperand& y, void* out, int64_t /*rows*/,
                       int64_t count) {
  const T *a = static_cast<const T*>(x.data), *b = static_cast<const T*>(y.data);
  for (int64_t i = 0; i < count; ++i)
    static_cast<T*>(out)[i] = kSubtracts ? a[i] - b[i] : a[i] + b[i];
  return nullptr;
}

class AccumulateKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const bool subtracts = node.Is("AssignSubVariableOp") || node.Is(kAssignSubRefOp);
    BinaryLoop loop = FindBinaryLoop(subtracts ? "Sub" : "AddV2", node.input_types[1]);
    VisitType<int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t>(
        node.input_types[1], [&]<typename T>() {
          loop = {subtracts ? NarrowLoop<T, true> : NarrowLoop<T, false>, 0.2};
        });
    return loop.run == nullptr ? nullptr : std::make_unique<AccumulateKernel>(loop);
  }
  explicit AccumulateKernel(const BinaryLoop& loop) : Kernel(Outputs::kSetByKernel), loop_(loop) {}

  absl::Status Run(KernelContext& c) const override {
    ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
    const Tensor& term = c.input(1);
    if (c.num_outputs() > 0) c.output(0) = c.input(0);
    return variable->Modify(term.dtype(), [&](Tensor& value) {
      if (value.shape() == term.shape()) return RunBinary(loop_, value, term, value, c.workers());
      return InvalidArgument("variable '%s' has shape %v, but the update has %v", variable->name(),
                             value.shape(), term.shape());
    });
  }

 private:
  BinaryLoop loop_;
};

}  // namespace

void RegisterVariableUpdateKernels(KernelRegistry& kernels) {
  for (const std::string_view op : std::initializer_list<std::string_view>{
           "AssignAddVariableOp", "AssignSubVariableOp", kAssignAddRefOp, kAssignSubRefOp}) {
    kernels.AddFactory(op, AccumulateKernel::Create);
  }
}

}  // namespace runnel
