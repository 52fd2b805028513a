#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/execution/buffer_pool.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "framework/ops/sequence/lstm_ops.h"
#include "framework/weights/weight.h"
#include "kernels/contraction/contraction.h"
#include "kernels/contraction/packed_weights.h"
#include "kernels/cpu/contraction/native_engine.h"
#include "kernels/cpu/sequence/family.h"
#include "kernels/cpu/simd/unary_loops.h"

namespace runnel {
namespace {

// What both directions have: the blocks of the gates, the peepholes, and a matmul in each step.
class RecurrenceKernel : public Kernel {
 public:
  // Input `weights` is the recurrent matrix, and the peepholes follow it.
  RecurrenceKernel(const Node& node, int weights)
      : Kernel(Outputs::kAllocated),
        weights_(weights),
        forget_block_(node.attrs["forget_first"].boolean() ? 1 : 2),
        has_peepholes_(node.attrs["use_peephole"].boolean()),
        constant_weights_(ConstantWeightOf(node.inputs[weights])) {}

  bool holds_weight(int input) const final {
    return input == weights_ && constant_weights_ != nullptr;
  }

  absl::Status Run(KernelContext& c) const final {
    const int64_t steps = c.input(0).IntAt(0), length = c.input(1).dim(0);
    if (steps < 0 || steps > length)
      return InvalidArgument("seq_len_max %d is not in [0, %d]", steps, length);
    for (int i = 0; i < c.num_outputs(); ++i) Clear(c.output(i));
    if (c.output(0).size() == 0) return absl::OkStatus();
    return Recur(c, steps);
  }

 protected:
  struct Gates {
    float *input, *forget, *candidate, *output;
  };

  virtual absl::Status Recur(KernelContext& c, int64_t steps) const = 0;

  std::unique_ptr<Contraction> MakeProduct(KernelContext& c, MatMulPlan plan,
                                           Epilogue epilogue) const {
    plan.SetBatch({}, {}, {});
    // Weights that change between runs are still packed only once for all the steps of one.
    const std::shared_ptr<Weight> weights = constant_weights_ != nullptr
                                                ? constant_weights_
                                                : std::make_shared<Weight>(c.input(weights_));
    return NativeEngine().MatMul(
        plan, {.epilogue = epilogue, .constant_weights = weights, .threads = c.workers().size()});
  }

  Gates GatesOf(Tensor& gates, int64_t row) const {
    const int64_t cells = gates.dim(1) / 4;
    float* const first = gates.data<float>() + row * 4 * cells;
    return {first, first + forget_block_ * cells, first + (3 - forget_block_) * cells,
            first + 3 * cells};
  }

  // Adds to `sum` the product of `factor` and wci, wcf or wco, for `which` 0, 1 or 2.
  void AddPeephole(const KernelContext& c, int which, const float* factor, float* sum) const {
    if (!has_peepholes_) return;
    const Tensor& peephole = c.input(weights_ + 1 + which);
    for (int64_t k = 0; k < peephole.size(); ++k) sum[k] += factor[k] * peephole.data<float>()[k];
  }

  const Tensor& weights(const KernelContext& c) const { return c.input(weights_); }

 private:
  const int weights_;
  const int64_t forget_block_;
  const bool has_peepholes_;
  const std::shared_ptr<Weight> constant_weights_;  // Null unless the recurrent matrix is constant.
};

class ForwardKernel final : public RecurrenceKernel {
 public:
  explicit ForwardKernel(const Node& node)
      : RecurrenceKernel(node, 4),
        forget_bias_(node.attrs["forget_bias"].real()),
        clip_(node.attrs["cell_clip"].real()) {}

 private:
  enum Output : uint8_t { kI, kCs, kF, kO, kCi, kCo, kH, kOutputs };

  absl::Status Recur(KernelContext& c, int64_t steps) const override {
    Tensor state = c.input(2), hidden = c.input(3);
    const int64_t batch = state.dim(0), cells = state.dim(1);
    const auto product =
        MakeProduct(c, {.m = batch, .n = 4 * cells, .k = cells}, {.has_residual = true});
    Scratch gates(c.buffers());
    RETURN_IF_ERROR(gates.Allocate(DataType::kFloat32, {batch, 4 * cells}));
    for (int64_t step = 0; step < steps; ++step) {
      if (c.run().limits.any()) RETURN_IF_ERROR(c.run().limits.Check());
      const Tensor given = c.input(1).Row(step);
      RETURN_IF_ERROR(
          product->Run({&hidden, &weights(c), nullptr, &given, &*gates}, c.workers(), c.buffers()));
      for (int64_t row = 0; row < batch; ++row)
        Advance(c, GatesOf(*gates, row), state.data<float>() + row * cells,
                (step * batch + row) * cells);
      state = c.output(kCs).Row(step);
      hidden = c.output(kH).Row(step);
    }
    return absl::OkStatus();
  }

  // One step of one sequence, whose results begin at `offset`.
  void Advance(KernelContext& c, const Gates& gates, const float* before, int64_t offset) const {
    const int64_t cells = weights(c).dim(0);
    std::array<float*, kOutputs> outputs;
    for (int index = 0; index < kOutputs; ++index)
      outputs[index] = c.output(index).data<float>() + offset;
    const auto [i, cs, f, o, ci, co, h] = outputs;

    for (int64_t k = 0; k < cells; ++k) gates.forget[k] += forget_bias_;
    AddPeephole(c, 0, before, gates.input);
    AddPeephole(c, 1, before, gates.forget);
    sigmoid_.run(gates.input, i, cells, 0);
    sigmoid_.run(gates.forget, f, cells, 0);
    tanh_.run(gates.candidate, ci, cells, 0);
    for (int64_t k = 0; k < cells; ++k) {
      const float state = i[k] * ci[k] + f[k] * before[k];
      cs[k] = clip_ > 0 ? std::clamp(state, -clip_, clip_) : state;
    }
    AddPeephole(c, 2, cs, gates.output);
    sigmoid_.run(gates.output, o, cells, 0);
    tanh_.run(cs, co, cells, 0);
    for (int64_t k = 0; k < cells; ++k) h[k] = o[k] * co[k];
  }

  const float forget_bias_, clip_;
  const UnaryLoop sigmoid_ = FindUnaryLoop("Sigmoid", DataType::kFloat32),
                  tanh_ = FindUnaryLoop("Tanh", DataType::kFloat32);
};

// Outputs 1 and 2 carry the gradients of cs and h from each step to the one before.
class BackwardKernel final : public RecurrenceKernel {
 public:
  explicit BackwardKernel(const Node& node) : RecurrenceKernel(node, 2) {}

 private:
  absl::Status Recur(KernelContext& c, int64_t steps) const override {
    const int64_t batch = c.output(1).dim(0), cells = c.output(1).dim(1);
    const auto product =
        MakeProduct(c, {.m = batch, .n = cells, .k = 4 * cells, .transpose_b = true}, {});
    for (int64_t step = steps - 1; step >= 0; --step) {
      if (c.run().limits.any()) RETURN_IF_ERROR(c.run().limits.Check());
      Tensor gates = c.output(0).Row(step);
      for (int64_t row = 0; row < batch; ++row)
        Retreat(c, GatesOf(gates, row), row * cells, (step * batch + row) * cells);
      RETURN_IF_ERROR(product->Run({&gates, &weights(c), nullptr, nullptr, &c.output(2)},
                                   c.workers(), c.buffers()));
    }
    return absl::OkStatus();
  }

  // One step of one sequence, which begins at `carried` in the outputs and `offset` in the inputs.
  void Retreat(KernelContext& c, const Gates& gates, int64_t carried, int64_t offset) const {
    const int64_t cells = weights(c).dim(0);
    const auto at = [&](int input) { return c.input(input).data<float>() + offset; };
    const float *before = at(1), *i = at(6), *f = at(7), *o = at(8), *ci = at(9), *co = at(10),
                *cs_grad = at(11), *h_grad = at(12),
                *later_h_grad = c.output(2).data<float>() + carried;
    float* const dcs = c.output(1).data<float>() + carried;

    for (int64_t k = 0; k < cells; ++k) {
      const float dh = h_grad[k] + later_h_grad[k];
      gates.output[k] = o[k] * (1 - o[k]) * dh * co[k];
      dcs[k] += cs_grad[k] + (1 - co[k] * co[k]) * dh * o[k];
    }
    AddPeephole(c, 2, gates.output, dcs);
    for (int64_t k = 0; k < cells; ++k) {
      gates.input[k] = i[k] * (1 - i[k]) * dcs[k] * ci[k];
      gates.forget[k] = f[k] * (1 - f[k]) * dcs[k] * before[k];
      gates.candidate[k] = (1 - ci[k] * ci[k]) * dcs[k] * i[k];
      dcs[k] *= f[k];
    }
    AddPeephole(c, 0, gates.input, dcs);
    AddPeephole(c, 1, gates.forget, dcs);
  }
};

template <typename KernelType>
std::unique_ptr<Kernel> Create(const Node& node) {
  return node.output_types[0] == DataType::kFloat32 ? std::make_unique<KernelType>(node) : nullptr;
}

}  // namespace

void RegisterLstmKernels(KernelRegistry& kernels) {
  kernels.AddFactory(kLstmForwardOp, Create<ForwardKernel>);
  kernels.AddFactory(kLstmBackwardOp, Create<BackwardKernel>);
}

}  // namespace runnel
