#include "kernels/cpu/elementwise_kernels.h"

#include <memory>

#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/native_types.h"
#include "kernels/math/float_math.h"

namespace runnel {
namespace {

class UnaryKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const UnaryLoop loop = FindUnaryLoop(
        node.Is(kActivationOp) ? node.attrs["activation"].text() : node.op, node.input_types[0]);
    return loop.run == nullptr ? nullptr
                               : std::make_unique<UnaryKernel>(loop, node.attrs["alpha"].real());
  }
  UnaryKernel(const UnaryLoop& loop, float alpha)
      : Kernel(Outputs::kMayOverwrite), loop_(loop), alpha_(alpha) {}

  absl::Status Run(KernelContext& c) const override {
    RunUnary(loop_, alpha_, c.input(0), c.output(0), c.workers());
    return absl::OkStatus();
  }

 private:
  UnaryLoop loop_;
  float alpha_;
};

class BinaryKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const BinaryLoop loop = FindBinaryLoop(node.op, node.input_types[0]);
    return loop.run == nullptr ? nullptr
                               : std::make_unique<BinaryKernel>(loop, node.Is("NotEqual"));
  }
  BinaryKernel(const BinaryLoop& loop, bool if_incompatible)
      : Kernel(Outputs::kMayOverwrite), loop_(loop), if_incompatible_(if_incompatible) {}

  absl::Status Run(KernelContext& c) const override {
    const auto& plan = c.plan<BroadcastPlan>();
    // The arithmetic of loop counters and small cells is mostly this case, and all overhead.
    if (plan.dims.size() == 1 &&
        static_cast<double>(plan.size) * loop_.nanoseconds < kMinParallelNanoseconds) {
      const char* rejection =
          loop_.run({c.input(0).data(), plan.strides[0][0]},
                    {c.input(1).data(), plan.strides[1][0]}, c.output(0).data(), 1, plan.size);
      return rejection == nullptr ? absl::OkStatus() : absl::InvalidArgumentError(rejection);
    }
    if (!plan.dims.empty())
      return RunBinary(loop_, plan, c.input(0), c.input(1), c.output(0), c.workers());
    *c.output(0).data<bool>() = if_incompatible_;
    return absl::OkStatus();
  }

 private:
  BinaryLoop loop_;
  bool if_incompatible_;
};

using Triple = std::array<RowOperand, 3>;

// Applies `Op` to rows of three operands, of which the first has type `First`.
template <typename Op, typename First, typename T>
struct TernaryLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const Triple& in, T* out, int64_t rows, int64_t count) {
    for (int64_t row = 0; row < rows; ++row, out += count) {
      const First* a = static_cast<const First*>(in[0].data) + row * in[0].row_stride;
      const T* b = static_cast<const T*>(in[1].data) + row * in[1].row_stride;
      const T* c = static_cast<const T*>(in[2].data) + row * in[2].row_stride;
      // Masks and bounds come in these patterns; each gets a loop that the compiler can vectorize.
      switch (IsSse2(kVectorBytes) ? 0 : in[0].step * 4 + in[1].step * 2 + in[2].step) {
        case 7:
          Row<1, 1, 1>(a, b, c, out, count);
          break;
        case 6:
          Row<1, 1, 0>(a, b, c, out, count);
          break;
        case 5:
          Row<1, 0, 1>(a, b, c, out, count);
          break;
        case 4:
          Row<1, 0, 0>(a, b, c, out, count);
          break;
        case 3:
          Row<0, 1, 1>(a, b, c, out, count);
          break;
        default:
          for (int64_t i = 0; i < count; ++i)
            out[i] = Op::Apply(a[i * in[0].step], b[i * in[1].step], c[i * in[2].step]);
      }
    }
  }

  template <int kA, int kB, int kC>
  RUNNEL_LOOP static void Row(const First* a, const T* b, const T* c, T* out, int64_t count) {
    RUNNEL_ELEMENTS_ARE_INDEPENDENT
    for (int64_t i = 0; i < count; ++i) out[i] = Op::Apply(a[i * kA], b[i * kB], c[i * kC]);
  }
};

struct Choose {
  template <typename T>
  RUNNEL_LOOP static T Apply(bool condition, T if_true, T if_false) {
    return condition ? if_true : if_false;
  }
};

struct Clip {
  template <typename T>
  RUNNEL_LOOP static T Apply(T x, T low, T high) {
    return math::AtLeast(math::AtMost(x, high), low);
  }
};

template <typename T, typename Loop>
void RunTernary(KernelContext& c, Loop loop) {
  ForEachBroadcastBlock<3>(c.plan<BroadcastPlan>(), {&c.input(0), &c.input(1), &c.input(2)},
                           0.05 * sizeof(T), c.workers(),
                           [&](const Triple& operands, int64_t first, int64_t rows, int64_t count) {
                             loop(operands, c.output(0).data<T>() + first, rows, count);
                           });
}

absl::Status Select(KernelContext& c) {
  VisitStorageType(c.output_dtype(0), [&]<typename T>() {
    if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
      RunTernary<T>(c, Vectorized<TernaryLoop<Choose, bool, T>>());
    } else {
      RunTernary<T>(c, Portable<TernaryLoop<Choose, bool, T>>());
    }
  });
  return absl::OkStatus();
}

absl::Status ClipByValue(KernelContext& c) {
  VisitNativeType(c.output_dtype(0),
                  [&]<typename T>() { RunTernary<T>(c, Vectorized<TernaryLoop<Clip, T, T>>()); });
  return absl::OkStatus();
}

absl::Status AddN(KernelContext& c) {
  const BinaryLoop add = FindBinaryLoop("Add", c.output_dtype(0));
  if (c.num_inputs() == 1) CopyElements(c.input(0), 0, c.output(0), 0, c.output(0).size());
  for (int i = 1; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(
        RunBinary(add, i == 1 ? c.input(0) : c.output(0), c.input(i), c.output(0), c.workers()));
  return absl::OkStatus();
}

}  // namespace

void AddLoopKernel(KernelRegistry& kernels, std::string_view op, DataType dtype, UnaryLoop loop) {
  kernels.AddFactory(op, [=](const Node& node) {
    return node.input_types[0] == dtype ? std::make_unique<UnaryKernel>(loop, 0) : nullptr;
  });
}

void AddLoopKernel(KernelRegistry& kernels, std::string_view op, DataType dtype, BinaryLoop loop) {
  kernels.AddFactory(op, [=](const Node& node) {
    return node.input_types[0] == dtype ? std::make_unique<BinaryKernel>(loop, false) : nullptr;
  });
}

void SelectRows(const Triple& operands, uint32_t* out, int64_t rows, int64_t count) {
  Vectorized<TernaryLoop<Choose, bool, uint32_t>>()(operands, out, rows, count);
}

void RunUnary(const UnaryLoop& loop, float alpha, const Tensor& in, Tensor& out, Workers& workers) {
  ParallelFor(workers, in.size(), loop.nanoseconds, [&](int64_t begin, int64_t end) {
    if (begin == 0) return loop.run(in.data(), out.data(), end, alpha);
    loop.run(in.data<char>() + begin * ElementSize(in.dtype()),
             out.data<char>() + begin * ElementSize(out.dtype()), end - begin, alpha);
  });
}

void RegisterElementwiseKernels(KernelRegistry& kernels) {
  for (const std::string_view op : UnaryLoopNames()) kernels.AddFactory(op, UnaryKernel::Create);
  kernels.AddFactory(kActivationOp, UnaryKernel::Create);
  for (const std::string_view op : BinaryLoopNames()) kernels.AddFactory(op, BinaryKernel::Create);
  kernels.Add("Select", Select, Outputs::kMayOverwrite);
  kernels.Add("SelectV2", Select, Outputs::kMayOverwrite);
  kernels.Add("ClipByValue", ClipByValue, Outputs::kMayOverwrite, kNativeTypes);
  kernels.Add("AddN", AddN, Outputs::kAllocated,
              kNativeTypes | kComplexTypes | TypeSet{DataType::kUint64});
}

}  // namespace runnel
