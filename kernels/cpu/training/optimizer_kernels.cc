#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/variable.h"
#include "framework/graph/graph.h"
#include "framework/tensor/narrow_float.h"
#include "kernels/cpu/training/family.h"
#include "kernels/cpu/training/optimizer_loops.h"

namespace runnel {

namespace {

// The inputs of an optimizer's dense op, with values in place of handles.
using Values = std::array<Tensor, Optimizer::kMostInputs>;

struct Target {
  Variable* variable;
  int input;
};

// Calls `update` once all the variables are locked, and their values are among `values`.
absl::Status ModifyAll(std::span<const Target> targets, DataType dtype, Values& values,
                       absl::FunctionRef<absl::Status()> update) {
  if (targets.empty()) return update();
  return targets[0].variable->Modify(dtype, [&](Tensor& value) {
    values[targets[0].input] = value;
    const absl::Status status = ModifyAll(targets.subspan(1), dtype, values, update);
    values[targets[0].input] = Tensor();
    return status;
  });
}

double RealValue(const Tensor& scalar) {
  if (scalar.dtype() == DataType::kFloat64) return scalar.scalar<double>();
  if (scalar.dtype() == DataType::kFloat32) return scalar.scalar<float>();
  float value = 0;
  WidenToFloat(scalar.dtype(), scalar.data<uint16_t>(), &value, 1);
  return value;
}

class OptimizerKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node, const OptimizerLoops& loops) {
    const DataType dtype = node.attrs["T"].type();
    const bool widens = kFloatTypes.contains(dtype) && ElementSize(dtype) < sizeof(float) &&
                        !loops.optimizer.Has(Optimizer::kWideOnly);
    const OptimizerLoop loop = loops.find(widens ? DataType::kFloat32 : dtype);
    return loop == nullptr ? nullptr
                           : std::make_unique<OptimizerKernel>(node, loops.optimizer, loop, widens);
  }
  OptimizerKernel(const Node& node, const Optimizer& optimizer, OptimizerLoop loop, bool widens)
      : Kernel(Outputs::kSetByKernel),
        optimizer_(optimizer),
        op_(*node.def),
        loop_(loop),
        dtype_(node.attrs["T"].type()),
        inputs_(optimizer.inputs()),
        variables_(optimizer.variables()),
        gradient_(optimizer.gradient()),
        is_sparse_(node.num_inputs() > inputs_),
        widens_(widens),
        flag_(node.attrs[optimizer.flag.name].boolean()) {}

  absl::Status Run(KernelContext& c) const override {
    if (c.num_outputs() > 0) c.output(0) = c.input(0);
    absl::InlinedVector<Target, 4> targets;
    for (int i = 0; i < variables_; ++i) {
      ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(i)));
      if (std::ranges::count(targets, variable, &Target::variable) > 0)
        return Unimplemented("variable '%s' cannot serve an optimizer twice", variable->name());
      targets.push_back({variable, i});
    }
    // Locking in one order keeps steps that share variables from waiting for each other.
    std::ranges::sort(targets, {}, &Target::variable);
    Values values;
    for (int i = variables_; i < inputs_; ++i) {
      ASSIGN_OR_RETURN(values[i], ValueOf(c, i));
    }
    return ModifyAll(targets, dtype_, values, [&]() -> absl::Status {
      const Shape& shape = values[0].shape();
      for (int i = 1; i < variables_; ++i) {
        if (values[i].shape() != shape)
          return InvalidArgument("var is %v, but %s is %v", shape, op_.inputs[i].name,
                                 values[i].shape());
      }
      return is_sparse_ ? UpdateRows(values, c.input(gradient_ + 1))
                        : UpdateAll(values, c.workers());
    });
  }

 private:
  absl::StatusOr<Tensor> ValueOf(const KernelContext& c, int dense_input) const {
    const int input = dense_input + (is_sparse_ && dense_input > gradient_ ? 1 : 0);
    const Tensor& value = c.input(input);
    if (value.dtype() == DataType::kInt64) {
      const auto step = static_cast<double>(value.IntAt(0));
      return dtype_ == DataType::kFloat32 ? Tensor::Scalar(static_cast<float>(step))
                                          : Tensor::Scalar(step);
    }
    if (dense_input == gradient_ || !optimizer_.Has(Optimizer::kChecksSigns)) return value;
    const std::string& name = op_.inputs[input].name;
    const double number = RealValue(value);
    const bool is_power = name == "lr_power", divides = name == "lr" && !flag_;
    if (is_power ? number <= 0 : divides ? number > 0 : number >= 0) return value;
    return InvalidArgument("%s is %g, but must be %s", name, number,
                           is_power  ? "at most 0"
                           : divides ? "positive"
                                     : "at least 0");
  }

  absl::Status UpdateAll(Values& values, Workers& workers) const {
    if (values[gradient_].shape() != values[0].shape()) {
      return InvalidArgument("var is %v, but its gradient is %v", values[0].shape(),
                             values[gradient_].shape());
    }
    ParallelFor(workers, values[0].size(), 0.3 * variables_,
                [&](int64_t begin, int64_t end) { Update(values, begin, begin, end - begin); });
    return absl::OkStatus();
  }

  // A row that is named several times takes several steps.
  absl::Status UpdateRows(Values& values, const Tensor& indices) const {
    const Shape &shape = values[0].shape(), &gradient = values[gradient_].shape();
    if (shape.rank() == 0 || gradient != shape.WithDim(0, indices.size())) {
      return InvalidArgument("grad %v does not hold %d rows of var %v", gradient, indices.size(),
                             shape);
    }
    const int64_t width = shape.ElementsFrom(1);
    if (width == 0 && optimizer_.Has(Optimizer::kFullRows))
      return InvalidArgument("the rows of var %v must not be empty", shape);
    const Ints rows = indices.ToInts();
    for (int64_t i = 0; i < indices.size(); ++i) {
      if (rows[i] < 0 || rows[i] >= shape.dim(0))
        return InvalidArgument("indices[%d] = %d is not in [0, %d)", i, rows[i], shape.dim(0));
    }
    for (int64_t i = 0; width > 0 && i < indices.size(); ++i)
      Update(values, rows[i] * width, i * width, width);
    return absl::OkStatus();
  }

  void Update(Values& values, int64_t first, int64_t first_gradient, int64_t count) const {
    OptimizerOperands operands = {};
    for (int i = 0; i < inputs_; ++i) {
      const int64_t offset = i < variables_ ? first : i == gradient_ ? first_gradient : 0;
      operands[i] = values[i].data<char>() + offset * ElementSize(dtype_);
    }
    widens_ ? UpdateInFloats(operands, count) : loop_(operands, count, flag_);
  }

  void UpdateInFloats(const OptimizerOperands& narrow, int64_t count) const {
    constexpr int64_t kPiece = 256;
    float floats[Optimizer::kMostInputs][kPiece];
    OptimizerOperands wide = {};
    std::ranges::copy(floats, wide.begin());
    for (int64_t done = 0; done < count; done += kPiece) {
      const int64_t size = std::min(kPiece, count - done);
      for (int i = 0; i < inputs_; ++i) {
        const bool is_scalar = i >= variables_ && i != gradient_;
        WidenToFloat(dtype_, static_cast<uint16_t*>(narrow[i]) + (is_scalar ? 0 : done), floats[i],
                     is_scalar ? 1 : size);
      }
      loop_(wide, size, flag_);
      for (int i = 0; i < variables_; ++i)
        NarrowFromFloat(dtype_, floats[i], static_cast<uint16_t*>(narrow[i]) + done, size);
    }
  }

  const Optimizer optimizer_;
  const OpDef& op_;
  const OptimizerLoop loop_;
  const DataType dtype_;
  const int inputs_, variables_, gradient_;
  const bool is_sparse_, widens_, flag_;
};

}  // namespace

void RegisterOptimizerKernels(KernelRegistry& kernels) {
  for (const OptimizerLoops& loops : AllOptimizerLoops()) {
    for (const bool is_sparse : {false, true}) {
      for (const std::string& op : loops.optimizer.PlannedOps(is_sparse))
        kernels.AddFactory(
            op, [loops](const Node& node) { return OptimizerKernel::Create(node, loops); });
    }
  }
}

}  // namespace runnel
