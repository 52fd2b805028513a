#include "kernels/cpu/variable_update_kernels.h"

#include <algorithm>
#include <any>
#include <memory>
#include <vector>

#include "absl/strings/strip.h"
#include "framework/errors.h"
#include "framework/graph.h"
#include "framework/ops/slice_ops.h"
#include "framework/ops/variable_ops.h"
#include "framework/shape_context.h"
#include "framework/variable.h"
#include "framework/variant.h"
#include "kernels/cpu/block_copier.h"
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

// Combines the rows that the indices name with the updates, or with one scalar update, in order.
class ScatterKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const std::string_view combiner = absl::StripPrefix(node.op, "ResourceScatter");
    const BinaryLoop loop = FindBinaryLoop(combiner == "Min"   ? "Minimum"
                                           : combiner == "Max" ? "Maximum"
                                                               : combiner,
                                           node.input_types[2]);
    return loop.run == nullptr && combiner != "Update" ? nullptr
                                                       : std::make_unique<ScatterKernel>(loop);
  }
  explicit ScatterKernel(const BinaryLoop& loop) : Kernel(Outputs::kSetByKernel), loop_(loop) {}

  absl::Status Run(KernelContext& c) const override {
    ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
    ASSIGN_OR_RETURN(const Tensor updates, loop_.run == nullptr ? Retain(c.input(2)) : c.input(2));
    return variable->Modify(updates.dtype(),
                            [&](Tensor& value) { return Scatter(c.input(1), updates, value); });
  }

 private:
  absl::Status Scatter(const Tensor& indices, const Tensor& updates, Tensor& value) const {
    const bool repeats = updates.rank() == 0;
    if (value.rank() == 0 ||
        (!repeats && updates.shape() != indices.shape().Concat(value.shape().From(1)))) {
      return InvalidArgument("updates %v do not fit indices %v into a variable %v", updates.shape(),
                             indices.shape(), value.shape());
    }
    const Ints rows = indices.ToInts();
    const auto bad =
        std::ranges::find_if(rows, [&](int64_t row) { return row < 0 || row >= value.dim(0); });
    if (bad != rows.end())
      return InvalidArgument("indices[%d] = %d is not in [0, %d)", bad - rows.begin(), *bad,
                             value.dim(0));
    for (int64_t i = 0; i < std::ssize(rows); ++i) {
      Tensor row = value.Row(rows[i]);
      const Tensor update = repeats ? updates : updates.View(row.shape(), i * row.size());
      if (loop_.run == nullptr) {
        repeats ? FillElements(update, row, 0, row.size())
                : CopyElements(update, 0, row, 0, row.size());
      } else if (const char* rejection = loop_.run({row.data()}, {update.data(), repeats ? 0 : 1},
                                                   row.data(), 1, row.size())) {
        return absl::InvalidArgumentError(rejection);
      }
    }
    return absl::OkStatus();
  }

  BinaryLoop loop_;  // Null to replace.
};

class SliceAssignKernel final : public Kernel {
 public:
  explicit SliceAssignKernel(const Node& node)
      : Kernel(Outputs::kSetByKernel), attrs_(node.attrs) {}

  absl::Status Run(KernelContext& c) const override {
    ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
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
  kernels.AddFactory("ResourceStridedSliceAssign", [](const Node& node) {
    return node.input_types[4] == DataType::kVariant ? nullptr
                                                     : std::make_unique<SliceAssignKernel>(node);
  });
  for (const char* combiner : {"Update", "Add", "Sub", "Mul", "Div", "Min", "Max"}) {
    kernels.AddFactory(std::string("ResourceScatter") + combiner, ScatterKernel::Create);
  }
  for (const std::string_view op : std::initializer_list<std::string_view>{
           "AssignAddVariableOp", "AssignSubVariableOp", kAssignAddRefOp, kAssignSubRefOp}) {
    kernels.AddFactory(op, AccumulateKernel::Create);
  }
}

}  // namespace runnel
