#include <any>
#include <memory>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/variable.h"
#include "framework/graph/graph.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/slice_ops.h"
#include "framework/ops/variable_ops.h"
#include "kernels/cpu/block_copier.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/cpu/update_loops.h"

namespace runnel {
namespace {

class AccumulateKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const bool subtracts = node.Is("AssignSubVariableOp") || node.Is(HandleFormOf("AssignSub"));
    const BinaryLoop loop = FindUpdateLoop(subtracts ? "Sub" : "AddV2", node.input_types[1]);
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

class SliceAssignKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    return node.input_types[4] == DataType::kVariant ? nullptr
                                                     : std::make_unique<SliceAssignKernel>(node);
  }
  explicit SliceAssignKernel(const Node& node)
      : Kernel(Outputs::kSetByKernel), attrs_(node.attrs) {}

  absl::Status Run(KernelContext& c) const override {
    ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
    if (c.num_outputs() > 0) c.output(0) = c.input(0);
    return variable->Modify(c.input(4).dtype(), [&](Tensor& value) -> absl::Status {
      std::vector<ShapeContext::Input> inputs = {{&value.shape(), nullptr}};
      for (int i = 1; i < c.num_inputs(); ++i) inputs.push_back({&c.input(i).shape(), &c.input(i)});
      Shape output;
      std::any plan;
      ShapeContext shapes(attrs_, inputs, {&output, 1}, &plan);
      RETURN_IF_ERROR(StridedSliceUpdateShape(shapes));
      for (const BlockCopy& copy : std::any_cast<CopyPlan&>(plan).copies)
        CopyBlock(copy, &c.input(4), value, c.workers());
      return absl::OkStatus();
    });
  }

 private:
  AttrMap attrs_;
};

}  // namespace

void RegisterVariableUpdateKernels(KernelRegistry& kernels) {
  kernels.AddFactory("ResourceStridedSliceAssign", SliceAssignKernel::Create);
  kernels.AddFactory(HandleFormOf("StridedSliceAssign"), SliceAssignKernel::Create);
  for (const std::string op : {"AssignAdd", "AssignSub"}) {
    kernels.AddFactory(op + "VariableOp", AccumulateKernel::Create);
    kernels.AddFactory(HandleFormOf(op), AccumulateKernel::Create);
  }
}

}  // namespace runnel
