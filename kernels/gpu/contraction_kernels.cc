#include <memory>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/einsum_op.h"
#include "framework/ops/epilogue_ops.h"
#include "kernels/gpu/convolve.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/elementwise_kernels.h"
#include "kernels/gpu/gpu_kernel.h"
#include "kernels/gpu/gpu_kernels.h"
#include "kernels/gpu/multiply.h"
#include "kernels/gpu/reduction_kernels.h"

namespace runnel::gpu {
namespace {

// Calls `contract(finish, out)`, where `out` has the plain op's shape.
template <typename Contract>
absl::Status WithFinish(const Epilogue& epilogue, const Shape& shape, KernelContext& c,
                        GpuStream& stream, Contract contract) {
  Tensor& out = c.output(0);
  Finish finish = {.channels = shape.back(), .divides = epilogue.divides ? 1 : 0};
  if (epilogue.has_bias) finish.bias = c.input(2).data<float>();
  if (epilogue.has_normalization)
    finish.normalization = c.input(epilogue.normalization_input()).data<float>();
  const Tensor* residual = epilogue.has_residual ? &c.input(c.num_inputs() - 1) : nullptr;
  const int64_t activation = IndexOfName(Activations(), ActivationName(epilogue.activation));
  if (residual == nullptr || residual->shape() == shape) {
    if (residual != nullptr) finish.residual = residual->data<float>();
    finish.activation = activation;
    finish.alpha = epilogue.alpha;
    return contract(finish, out);
  }
  ASSIGN_OR_RETURN(Tensor sums, stream.Allocate(out.dtype(), shape));
  RETURN_IF_ERROR(contract(finish, sums));
  RETURN_IF_ERROR(AddOnDevice(sums, *residual, out, stream));
  FinishAll({.activation = activation, .alpha = epilogue.alpha}, out.data(), out.size(), stream);
  return absl::OkStatus();
}

bool Supports(const Node& node, TypeSet types) {
  return types.contains(node.output_types[0]) &&
         (node.attrs.Find("has_bias") == nullptr || node.output_types[0] == DataType::kFloat32);
}

std::unique_ptr<Kernel> CreateMatMul(const Node& node) {
  if (!Supports(node, kNumberDtypes)) return nullptr;
  return MakeGpuKernel(
      node, [epilogue = Epilogue::FromAttrs(node.attrs)](KernelContext& c, GpuStream& stream) {
        const auto& plan = c.plan<MatMulPlan>();
        return WithFinish(epilogue, plan.output, c, stream, [&](const Finish& finish, Tensor& out) {
          return Multiply(plan, c.input(0), c.input(1), finish, out, stream);
        });
      });
}

std::unique_ptr<Kernel> CreateConvolution(const Node& node) {
  if (!Supports(node, kFloatDtypes)) return nullptr;
  return MakeGpuKernel(
      node, [epilogue = Epilogue::FromAttrs(node.attrs)](KernelContext& c, GpuStream& stream) {
        const auto& plan = c.plan<ConvolutionPlan>();
        return WithFinish(epilogue, plan.output, c, stream, [&](const Finish& finish, Tensor& out) {
          return Convolve(plan, c.input(0), c.input(1), finish, out, stream);
        });
      });
}

absl::Status TransposedConvolution(KernelContext& c, GpuStream& stream) {
  return ConvolveTransposed(c.plan<ConvolutionPlan>(), c.input(2), c.input(1), c.output(0), stream);
}

absl::StatusOr<Tensor> Arrange(const EinsumPlan::Operand& operand, const Tensor& input,
                               GpuStream& stream) {
  const bool is_in_order = operand.gather.IsContiguous();
  ASSIGN_OR_RETURN(Tensor gathered,
                   is_in_order ? input : stream.Allocate(input.dtype(), {operand.gather.size}));
  if (!is_in_order) MoveBlock(operand.gather, &input, gathered, stream);
  if (operand.summed == 1) return gathered;
  RETURN_IF_ERROR(Widen(gathered, stream));
  ASSIGN_OR_RETURN(Tensor sums, stream.Allocate(gathered.dtype(), {operand.kept}));
  RETURN_IF_ERROR(
      ReduceOnDevice("Add", {operand.kept, operand.summed, 1}, 1, gathered, sums, stream));
  return sums;
}

absl::Status Einsum(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<EinsumPlan>();
  Tensor& out = c.output(0);
  const bool is_zero = c.input(0).size() == 0 || c.input(c.num_inputs() - 1).size() == 0;
  if (is_zero || plan.clears_output) ClearOnDevice(out, stream);
  if (is_zero) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Tensor left, Arrange(plan.operands[0], c.input(0), stream));
  if (c.num_inputs() == 1) {
    MoveBlock(plan.scatter, &left, out, stream);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const Tensor right, Arrange(plan.operands[1], c.input(1), stream));
  const bool is_in_order = plan.scatter.IsContiguous() && !plan.clears_output;
  ASSIGN_OR_RETURN(Tensor sums,
                   is_in_order ? out : stream.Allocate(out.dtype(), plan.product.output));
  RETURN_IF_ERROR(Multiply(plan.product, left, right, {}, sums, stream));
  if (!is_in_order) MoveBlock(plan.scatter, &sums, out, stream);
  return absl::OkStatus();
}

}  // namespace

void RegisterContractionKernels(KernelRegistry& kernels) {
  const auto add = [&](std::initializer_list<std::string_view> ops, const KernelFactory& factory) {
    for (const std::string_view op : ops) {
      kernels.AddFactory(op, factory);
      kernels.AddFactory(WithEpilogue(op), factory);
    }
  };
  add({"MatMul", "BatchMatMul", "BatchMatMulV2"}, CreateMatMul);
  add({"Conv2D", "Conv3D", "DepthwiseConv2dNative"}, CreateConvolution);
  for (const char* op : {"Conv2DBackpropInput", "Conv3DBackpropInputV2"})
    AddGpuKernel(kernels, op, kFloatDtypes, TransposedConvolution);
  AddGpuKernel(kernels, "Einsum", kNumberDtypes, Einsum);
}

}  // namespace runnel::gpu
