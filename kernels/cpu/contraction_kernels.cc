#include "kernels/cpu/contraction_kernels.h"

#include <array>
#include <map>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/ops/einsum_op.h"
#include "framework/weights/weight_store.h"
#include "kernels/contraction/packed_weights.h"
#include "kernels/cpu/block_copier.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/contraction/native_engine.h"
#include "kernels/cpu/elementwise_kernels.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/reduction_kernels.h"

namespace runnel {
namespace {

template <typename Plan>
using Method = std::unique_ptr<Contraction> (ContractionEngine::*)(const Plan&,
                                                                   const ContractionOptions&) const;

// What the kernels here share: the choice of engine, and whether the weights are constant.
class EngineKernel : public Kernel {
 public:
  EngineKernel(const Node& node, const ContractionEngine& engine, Outputs outputs)
      : Kernel(outputs),
        engine_(engine),
        precision_(PrecisionOf(node.attrs)),
        weight_(node.num_inputs() > 1 ? ConstantWeightOf(node.inputs[1]) : nullptr) {}

  bool holds_weight(int input) const final { return input == 1 && weight_ != nullptr; }

 protected:
  template <typename Plan>
  absl::Status Contract(KernelContext& c, Method<Plan> method, const Plan& plan,
                        const Epilogue& epilogue, const ContractionOperands& operands) const {
    if (operands.output->size() == 0) return absl::OkStatus();
    auto& contraction = c.state<std::shared_ptr<Contraction>>();
    if (contraction == nullptr) {
      ContractionOptions options = {.dtype = operands.output->dtype(),
                                    .epilogue = epilogue,
                                    .threads = c.workers().size(),
                                    .precision = precision_};
      if (weight_ != nullptr) {
        ASSIGN_OR_RETURN(options.constant_weights, Arranged(c, weight_));
      }
      contraction = (engine_.*method)(plan, options);
      if (contraction == nullptr) contraction = (NativeEngine().*method)(plan, options);
    }
    return contraction->Run(operands, c.workers(), c.buffers());
  }

 private:
  // The weight that the contraction multiplies by, where that is not the node's own.
  virtual absl::StatusOr<std::shared_ptr<Weight>> Arranged(
      KernelContext& /*c*/, const std::shared_ptr<Weight>& weight) const {
    return weight;
  }

  const ContractionEngine& engine_;
  const Precision precision_;
  const std::shared_ptr<Weight> weight_;  // Null unless the weights are constant.
};

template <typename Plan, Method<Plan> kMethod, int kInput = 0>
class ContractionKernel final : public EngineKernel {
 public:
  ContractionKernel(const Node& node, const ContractionEngine& engine)
      : EngineKernel(node, engine, Outputs::kAllocated),
        epilogue_(Epilogue::FromAttrs(node.attrs)) {}

  absl::Status Run(KernelContext& c) const override {
    const auto& plan = c.plan<Plan>();
    const ContractionOperands operands = {
        &c.input(kInput),
        &c.input(1),
        epilogue_.has_bias ? &c.input(2) : nullptr,
        epilogue_.has_residual ? &c.input(c.num_inputs() - 1) : nullptr,
        &c.output(0),
        epilogue_.has_normalization ? &c.input(epilogue_.normalization_input()) : nullptr};
    const bool has_terms = operands.input->size() > 0 && operands.weights->size() > 0;
    if (has_terms && (operands.residual == nullptr || operands.residual->shape() == plan.output))
      return Contract(c, kMethod, plan, epilogue_, operands);
    return RunUnfused(c, plan, operands, has_terms);
  }

 private:
  // For an empty sum, or a residual that broadcasts.
  absl::Status RunUnfused(KernelContext& c, const Plan& plan, const ContractionOperands& operands,
                          bool has_terms) const {
    Tensor& out = *operands.output;
    Scratch product(c.buffers());
    RETURN_IF_ERROR(product.Allocate(out.dtype(), plan.output));
    Clear(*product);
    if (has_terms)
      RETURN_IF_ERROR(Contract(c, kMethod, plan, {},
                               {operands.input, operands.weights, nullptr, nullptr, &*product}));
    const auto apply = [&](std::string_view op, const Tensor& operand, Tensor& result) {
      return RunBinary(
          FindBinaryLoop(op, out.dtype()),
          BroadcastPlan::Make(result.shape(), std::array{product->shape(), operand.shape()}),
          *product, operand, result, c.workers());
    };
    if (operands.bias != nullptr) RETURN_IF_ERROR(apply("Add", *operands.bias, *product));
    if (operands.normalization != nullptr) {
      Scratch row(c.buffers());
      RETURN_IF_ERROR(row.Allocate(out.dtype(), {plan.output.back()}));
      const std::array steps = {"Sub", epilogue_.divides ? "RealDiv" : "Mul", "Add"};
      for (int64_t i = 0; i < Epilogue::kNormalizationRows; ++i) {
        CopyElements(*operands.normalization, i * row->size(), *row, 0, row->size());
        RETURN_IF_ERROR(apply(steps[i], *row, *product));
      }
    }
    if (operands.residual != nullptr) {
      RETURN_IF_ERROR(apply("Add", *operands.residual, out));
    } else {
      CopyElements(*product, 0, out, 0, out.size());
    }
    if (epilogue_.activation != Activation::kNone)
      RunUnary(FindUnaryLoop(ActivationName(epilogue_.activation), out.dtype()), epilogue_.alpha,
               out, out, c.workers());
    return absl::OkStatus();
  }

  const Epilogue epilogue_;
};

class EinsumKernel final : public EngineKernel {
 public:
  EinsumKernel(const Node& node, const ContractionEngine& engine)
      : EngineKernel(node, engine, Outputs::kAllocated) {}

  absl::Status Run(KernelContext& c) const override {
    const auto& plan = c.plan<EinsumPlan>();
    Tensor& out = c.output(0);
    const bool is_zero = c.input(0).size() == 0 || c.input(c.num_inputs() - 1).size() == 0;
    if (is_zero || plan.clears_output) Clear(out);
    if (is_zero) return absl::OkStatus();
    Scratch left(c.buffers()), right(c.buffers()), product(c.buffers());
    RETURN_IF_ERROR(Arrange(c, 0, c.input(0), left));
    if (c.num_inputs() == 1) {
      CopyBlock(plan.scatter, &*left, out, c.workers());
      return absl::OkStatus();
    }
    if (holds_weight(1)) {
      *right = Tensor::Borrow(out.dtype(), {plan.operands[1].kept}, nullptr);
    } else {
      RETURN_IF_ERROR(Arrange(c, 1, c.input(1), right));
    }
    const bool is_in_order = plan.scatter.IsContiguous() && !plan.clears_output;
    if (!is_in_order) RETURN_IF_ERROR(product.Allocate(out.dtype(), plan.product.output));
    RETURN_IF_ERROR(Contract(c, &ContractionEngine::MatMul, plan.product, {},
                             {&*left, &*right, nullptr, nullptr, is_in_order ? &out : &*product}));
    if (!is_in_order) CopyBlock(plan.scatter, &*product, out, c.workers());
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::shared_ptr<Weight>> Arranged(
      KernelContext& c, const std::shared_ptr<Weight>& weight) const override {
    const auto& [gather, kept, summed] = c.plan<EinsumPlan>().operands[1];
    if (gather.IsContiguous() && summed == 1) return weight;
    const absl::MutexLock lock(mutex_);
    std::shared_ptr<Weight>& arranged = arrangements_[absl::StrFormat(
        "[%s] from [%s] to [%s], in sums of %d", absl::StrJoin(gather.dims, ","),
        absl::StrJoin(gather.from.strides, ","), absl::StrJoin(gather.to.strides, ","), summed)];
    if (arranged != nullptr) return arranged;
    ASSIGN_OR_RETURN(const Tensor plain, weight->Unpack());
    Scratch elements(c.buffers());
    RETURN_IF_ERROR(Arrange(c, 1, plain, elements));
    arranged = std::make_shared<Weight>(*elements);
    if (c.run().weights != nullptr) arranged = c.run().weights->Intern(arranged);
    return arranged;
  }

  static absl::Status Arrange(KernelContext& c, int index, const Tensor& input, Scratch& result) {
    const EinsumPlan::Operand& operand = c.plan<EinsumPlan>().operands[index];
    Scratch terms(c.buffers());
    Scratch& gathered = operand.summed == 1 ? result : terms;
    if (operand.gather.IsContiguous()) {
      *gathered = input;
    } else {
      RETURN_IF_ERROR(gathered.Allocate(input.dtype(), {operand.gather.size}));
      CopyBlock(operand.gather, &input, *gathered, c.workers());
    }
    if (operand.summed == 1) return absl::OkStatus();
    RETURN_IF_ERROR(result.Allocate(input.dtype(), {operand.kept}));
    ReduceAxis(FindReduceLoops("Sum", input.dtype()), {operand.kept, operand.summed, 1}, *terms,
               *result, c.workers());
    return absl::OkStatus();
  }

  mutable absl::Mutex mutex_;
  // A constant's shape is fixed, so only the rank of the other operand can call for another entry.
  mutable std::map<std::string, std::shared_ptr<Weight>> arrangements_ ABSL_GUARDED_BY(mutex_);
};

template <typename KernelType>
void Register(std::initializer_list<std::string_view> ops, KernelRegistry& kernels,
              const ContractionEngine& engine) {
  const KernelFactory factory = [&engine](const Node& node) -> std::unique_ptr<Kernel> {
    return kNativeTypes.contains(node.output_types[0]) ? std::make_unique<KernelType>(node, engine)
                                                       : nullptr;
  };
  for (const std::string_view op : ops) {
    kernels.AddFactory(op, factory);
    kernels.AddFactory(WithEpilogue(op), factory);
  }
}

}  // namespace

void RegisterContractionKernels(KernelRegistry& kernels, const ContractionEngine& engine) {
  using Engine = ContractionEngine;
  Register<ContractionKernel<MatMulPlan, &Engine::MatMul>>(
      {"MatMul", "BatchMatMul", "BatchMatMulV2"}, kernels, engine);
  Register<ContractionKernel<ConvolutionPlan, &Engine::Convolution>>(
      {"Conv2D", "Conv3D", "DepthwiseConv2dNative"}, kernels, engine);
  Register<ContractionKernel<ConvolutionPlan, &Engine::TransposedConvolution, 2>>(
      {"Conv2DBackpropInput", "Conv3DBackpropInputV2"}, kernels, engine);
  Register<EinsumKernel>({"Einsum"}, kernels, engine);
}

}  // namespace runnel
