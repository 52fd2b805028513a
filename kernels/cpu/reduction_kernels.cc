#include "kernels/cpu/reduction_kernels.h"

#include <algorithm>
#include <memory>

#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/ops/reduction_ops.h"
#include "kernels/cpu/native_types.h"

namespace runnel {
namespace {

class ReductionKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const ReduceLoops loops =
        FindReduceLoops(node.Is("Mean") ? "Sum" : node.op, node.input_types[0]);
    return loops.rows == nullptr ? nullptr
                                 : std::make_unique<ReductionKernel>(loops, node.Is("Mean"));
  }
  ReductionKernel(const ReduceLoops& loops, bool averages)
      : Kernel(Outputs::kAllocated), loops_(loops), averages_(averages) {}

  absl::Status Run(KernelContext& c) const override {
    const auto& plan = c.plan<ReductionPlan>();
    Tensor& out = c.output(0);
    Tensor partial = c.input(0);
    for (const AxisPlan& stage : std::span(plan.stages).first(plan.stages.size() - 1)) {
      ASSIGN_OR_RETURN(Tensor next, c.buffers().Allocate(out.dtype(), {stage.outer, stage.inner}));
      ReduceAxis(loops_, stage, partial, next, c.workers());
      c.buffers().Release(partial);
      partial = std::move(next);
    }
    ReduceAxis(loops_, plan.stages.back(), partial, out, c.workers());
    c.buffers().Release(partial);
    if (!averages_) return absl::OkStatus();
    VisitType<float, double, int64_t, uint64_t>(out.dtype(), [&]<typename T>() {
      // The mean of no floats is NaN, and that of no integers zero.
      const T count = std::is_integral_v<T> ? std::max<int64_t>(plan.count, 1) : plan.count;
      for (T& sum : out.flat<T>()) sum /= count;
    });
    return absl::OkStatus();
  }

 private:
  ReduceLoops loops_;
  bool averages_;
};

// The mean of int32 values always fits, although their sum may not.
absl::Status MeanOfInt32(KernelContext& c) {
  const auto& plan = c.plan<ReductionPlan>();
  const ReduceLoops sum = FindReduceLoops("Sum", DataType::kInt64);
  ASSIGN_OR_RETURN(Tensor partial, Tensor::Allocate(DataType::kInt64, c.input(0).shape()));
  std::ranges::copy(c.input(0).flat<int32_t>(), partial.data<int64_t>());
  for (const AxisPlan& stage : plan.stages) {
    ASSIGN_OR_RETURN(Tensor next, Tensor::Allocate(DataType::kInt64, {stage.outer, stage.inner}));
    ReduceAxis(sum, stage, partial, next, c.workers());
    partial = std::move(next);
  }
  std::ranges::transform(partial.flat<int64_t>(), c.output(0).data<int32_t>(),
                         [&](int64_t total) { return total / std::max<int64_t>(plan.count, 1); });
  return absl::OkStatus();
}

template <bool kLogarithm>
absl::Status Softmax(KernelContext& c) {
  const auto [rows, length, inner] = c.plan<AxisPlan>();
  const SoftmaxLoop loop = FindSoftmaxLoop(c.output_dtype(0));
  const size_t row_bytes = length * ElementSize(c.output_dtype(0));
  ParallelFor(c.workers(), length == 0 ? 0 : rows, 10 + 0.7 * static_cast<double>(length),
              [&](int64_t begin, int64_t end) {
                loop(c.input(0).data<char>() + begin * row_bytes,
                     c.output(0).data<char>() + begin * row_bytes, end - begin, length, kLogarithm);
              });
  return absl::OkStatus();
}

}  // namespace

void ReduceAxis(const ReduceLoops& loops, const AxisPlan& axis, const Tensor& in, Tensor& out,
                Workers& workers) {
  const auto [outer, length, inner] = axis;
  const auto bytes = static_cast<int64_t>(ElementSize(in.dtype()));
  const double cost = 0.02 * static_cast<double>(bytes) * static_cast<double>(length) + 0.2;
  ParallelFor(workers, outer * inner, cost, [&](int64_t begin, int64_t end) {
    if (inner == 1)
      return loops.rows(in.data<char>() + begin * length * bytes, out.data<char>() + begin * bytes,
                        end - begin, length);
    for (int64_t count = 0; begin < end; begin += count) {
      const int64_t column = begin % inner;
      count = std::min(inner - column, end - begin);
      loops.columns(in.data<char>() + ((begin - column) * length + column) * bytes,
                    out.data<char>() + begin * bytes, length, inner, count);
    }
  });
}

void RegisterReductionKernels(KernelRegistry& kernels) {
  for (const char* op : {"Sum", "Mean", "Prod", "Max", "Min", "All", "Any"})
    kernels.AddFactory(op, ReductionKernel::Create);
  kernels.AddFactory("Mean", [](const Node& node) {
    return node.input_types[0] == DataType::kInt32 ? MakeKernel(MeanOfInt32, Outputs::kAllocated)
                                                   : nullptr;
  });
  kernels.Add("Softmax", Softmax<false>, Outputs::kMayOverwrite, kNativeTypes);
  kernels.Add("LogSoftmax", Softmax<true>, Outputs::kMayOverwrite, kNativeTypes);
}

}  // namespace runnel
