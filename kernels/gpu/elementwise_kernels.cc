#include "kernels/gpu/elementwise_kernels.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/epilogue_ops.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/gpu_kernel.h"
#include "kernels/gpu/walks.h"

namespace runnel::gpu {
namespace {

// Ops that are others under another name.
constexpr auto kAliases =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"AddV2", "Add"},
                                                                  {"BiasAdd", "Add"},
                                                                  {"Inv", "Reciprocal"},
                                                                  {"Mod", "TruncateMod"},
                                                                  {"RealDiv", "Div"},
                                                                  {"Rint", "Round"}});

std::string_view FunctionName(std::string_view op) {
  const auto* alias =
      std::ranges::find(kAliases, op, [](const auto& names) { return names.first; });
  return alias == kAliases.end() ? op : alias->second;
}

std::string_view FunctionName(const Node& node) {
  return node.Is(kActivationOp) ? node.attrs["activation"].text() : FunctionName(node.op);
}

std::unique_ptr<Kernel> CreateUnary(const Node& node) {
  std::unique_ptr<Kernel> kernel;
  VisitAmong(NumbersAndBool(), node.input_types[0], [&]<typename T>() {
    const int64_t op = IndexOfName(typename Unary<T>::Ops(), FunctionName(node));
    if (op < 0) return;
    kernel = MakeGpuKernel(
        node, [op, alpha = node.attrs["alpha"].real()](KernelContext& c, GpuStream& stream) {
          stream.Launch(c.output(0).size(),
                        Unary<T>{c.input(0).data<T>(), c.output(0).data(), op, alpha});
          return absl::OkStatus();
        });
  });
  return kernel;
}

template <typename T>
absl::Status LaunchBinary(int64_t op, const BroadcastPlan& plan, const Tensor& x, const Tensor& y,
                          Tensor& out, GpuStream& stream) {
  const char* rejection = nullptr;
  Binary<T>::Ops::Visit(op, [&]<typename Op>(std::type_identity<Op>) {
    if constexpr (MayReject<Op, T>) rejection = Op::kRejection;
  });
  ASSIGN_OR_RETURN(const Fault fault,
                   rejection == nullptr ? Fault() : stream.AddCheck({rejection}));
  ForEachWalk<2>(
      plan.dims, {&plan.strides[0], &plan.strides[1]},
      [&](const Walk<2>& walk, const auto& starts, int64_t first, int64_t count) {
        stream.Launch(
            count, Binary<T>{x.data<T>() + starts[0], y.data<T>() + starts[1],
                             out.data<char>() + first * ElementSize(out.dtype()), op, fault, walk});
      });
  return absl::OkStatus();
}

std::unique_ptr<Kernel> CreateBinary(const Node& node) {
  const AttrValue* must_broadcast = node.attrs.Find("incompatible_shape_error");
  const bool may_not_broadcast = must_broadcast != nullptr && !must_broadcast->boolean();
  std::unique_ptr<Kernel> kernel;
  VisitAmong(NumbersAndBool(), node.input_types[0], [&]<typename T>() {
    const int64_t op = IndexOfName(typename Binary<T>::Ops(), FunctionName(node));
    if (op < 0 || (node.Is("RealDiv") && std::is_integral_v<T>)) return;
    kernel = MakeGpuKernel(node, [op, may_not_broadcast, differs = node.Is("NotEqual")](
                                     KernelContext& c, GpuStream& stream) {
      const auto& plan = c.plan<BroadcastPlan>();
      if (may_not_broadcast && plan.dims.empty())
        return stream.CopyToDevice(&differs, c.output(0).data(), sizeof(bool));
      return LaunchBinary<T>(op, plan, c.input(0), c.input(1), c.output(0), stream);
    });
  });
  return kernel;
}

template <typename Functor, typename First, typename T>
void LaunchTernary(const BroadcastPlan& plan, const Tensor& x, const Tensor& y, const Tensor& z,
                   Tensor& out, GpuStream& stream) {
  ForEachWalk<3>(plan.dims, {&plan.strides[0], &plan.strides[1], &plan.strides[2]},
                 [&](const Walk<3>& walk, const auto& starts, int64_t first, int64_t count) {
                   stream.Launch(count,
                                 Functor{x.data<First>() + starts[0], y.data<T>() + starts[1],
                                         z.data<T>() + starts[2], out.data<T>() + first, walk});
                 });
}

void LaunchSelect(const BroadcastPlan& plan, const Tensor& condition, const Tensor& if_true,
                  const Tensor& if_false, Tensor& out, GpuStream& stream) {
  VisitUnit(ElementSize(out.dtype()), [&]<typename Unit>() {
    LaunchTernary<Select<Unit>, bool, Unit>(plan, condition, if_true, if_false, out, stream);
  });
}

absl::Status SelectKernel(KernelContext& c, GpuStream& stream) {
  LaunchSelect(c.plan<BroadcastPlan>(), c.input(0), c.input(1), c.input(2), c.output(0), stream);
  return absl::OkStatus();
}

absl::Status ClipKernel(KernelContext& c, GpuStream& stream) {
  VisitAmong(Numbers(), c.output_dtype(0), [&]<typename T>() {
    LaunchTernary<Clip<T>, T, T>(c.plan<BroadcastPlan>(), c.input(0), c.input(1), c.input(2),
                                 c.output(0), stream);
  });
  return absl::OkStatus();
}

absl::Status AddN(KernelContext& c, GpuStream& stream) {
  ASSIGN_OR_RETURN(c.output(0), c.num_inputs() == 1
                                    ? c.input(0)
                                    : stream.Allocate(c.output_dtype(0), c.output_shape(0)));
  for (int i = 1; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(
        AddOnDevice(i == 1 ? c.input(0) : c.output(0), c.input(i), c.output(0), stream));
  return absl::OkStatus();
}

// The index of `dtype` in Cast::Types, or -1.
template <typename... Types>
int64_t CastIndex(TypeList<Types...> /*types*/, DataType dtype) {
  if (dtype == DataType::kFloat16) return Cast::Types::kIndexOf<Float16>;
  if (dtype == DataType::kBfloat16) return Cast::Types::kIndexOf<Bfloat16>;
  int64_t index = -1;
  VisitType<Types...>(dtype, [&]<typename T>() { index = Cast::Types::kIndexOf<T>; });
  return index;
}

std::unique_ptr<Kernel> CreateCast(const Node& node) {
  const DataType source = node.input_types[0], target = node.output_types[0];
  const int64_t from = CastIndex(Cast::Types(), source), to = CastIndex(Cast::Types(), target);
  if (from < 0 || to < 0 || node.attrs["Truncate"].boolean()) return nullptr;
  const auto cast = [from, to](KernelContext& c, GpuStream& stream) -> absl::Status {
    ASSIGN_OR_RETURN(c.output(0), from == to
                                      ? c.input(0)
                                      : stream.Allocate(c.output_dtype(0), c.output_shape(0)));
    if (from != to)
      stream.Launch(c.output(0).size(), Cast{c.input(0).data(), c.output(0).data(), from, to});
    return absl::OkStatus();
  };
  return MakeGpuKernel(node, cast, Outputs::kSetByKernel);
}

template <typename... Ops>
void AddFactories(TypeList<Ops...> /*ops*/, const KernelFactory& factory, KernelRegistry& kernels) {
  for (const std::string_view name : {std::string_view(Ops::kName)...}) {
    kernels.AddFactory(name, factory);
    for (const auto& [alias, original] : kAliases) {
      if (original == name) kernels.AddFactory(alias, factory);
    }
  }
}

}  // namespace

absl::Status AddOnDevice(const Tensor& x, const Tensor& y, Tensor& out, GpuStream& stream) {
  absl::Status status;
  VisitAmong(Numbers(), out.dtype(), [&]<typename T>() {
    status = LaunchBinary<T>(Binary<T>::Ops::template kIndexOf<binary::Add>,
                             BroadcastPlan::Make(out.shape(), std::array{x.shape(), y.shape()}), x,
                             y, out, stream);
  });
  return status;
}

absl::StatusOr<Tensor> ApplyOnDevice(std::string_view op, std::span<const Tensor> operands,
                                     DataType dtype, GpuStream& stream) {
  Shape shape;
  std::vector<Shape> shapes;
  for (const Tensor& operand : operands)
    shape = Broadcast(shape, shapes.emplace_back(operand.shape())).value();
  const BroadcastPlan plan = BroadcastPlan::Make(shape, shapes);
  const Tensor& x = operands[0];
  ASSIGN_OR_RETURN(Tensor out, stream.Allocate(dtype, shape));
  if (op == "SelectV2") {
    LaunchSelect(plan, x, operands[1], operands[2], out, stream);
    return out;
  }
  const int64_t from = CastIndex(Cast::Types(), x.dtype()), to = CastIndex(Cast::Types(), dtype);
  if (op == "Cast" && from >= 0 && to >= 0) {
    stream.Launch(out.size(), Cast{x.data(), out.data(), from, to});
    return out;
  }
  absl::Status status = Unimplemented("the GPU has no %s of %v", op, x.dtype());
  VisitAmong(NumbersAndBool(), x.dtype(), [&]<typename T>() {
    if (const int64_t unary = IndexOfName(typename Unary<T>::Ops(), FunctionName(op)); unary >= 0) {
      stream.Launch(out.size(), Unary<T>{x.data<T>(), out.data(), unary, 0});
      status = absl::OkStatus();
    } else if (const int64_t binary = IndexOfName(typename Binary<T>::Ops(), FunctionName(op));
               binary >= 0 && (op != "RealDiv" || std::is_floating_point_v<T>)) {
      status = LaunchBinary<T>(binary, plan, x, operands[1], out, stream);
    }
  });
  RETURN_IF_ERROR(status);
  return out;
}

void RegisterElementwiseKernels(KernelRegistry& kernels) {
  AddFactories(Unary<float>::Ops() + Unary<bool>::Ops(), CreateUnary, kernels);
  kernels.AddFactory(kActivationOp, CreateUnary);
  AddFactories(Binary<float>::Ops() + Binary<bool>::Ops(), CreateBinary, kernels);
  for (const char* op : {"Select", "SelectV2"})
    AddGpuKernel(kernels, op, kPlainTypes, SelectKernel);
  AddGpuKernel(kernels, "ClipByValue", kNumberDtypes, ClipKernel);
  AddGpuKernel(kernels, "AddN", kNumberDtypes, AddN, Outputs::kSetByKernel);
  kernels.AddFactory("Cast", CreateCast);
}

}  // namespace runnel::gpu
