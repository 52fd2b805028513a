#include "kernels/cpu/cast_kernel.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>

#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/ops/precision.h"
#include "framework/platform/dispatch.h"
#include "kernels/math/convert.h"
#include "kernels/math/narrow_floats.h"

namespace runnel {
namespace {

template <typename From, typename To>
struct Loop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      static_cast<To*>(out)[i] = math::Convert<To>(static_cast<const From*>(in)[i]);
  }
};

template <typename Visitor>
void VisitCastable(DataType dtype, Visitor visit) {
  VisitType<bool, float, double, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t,
            uint64_t>(dtype, visit);
}

template <bool kIsFloat16>
struct WideningLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      const int32_t bits = static_cast<const uint16_t*>(in)[i];
      static_cast<float*>(out)[i] = kIsFloat16 ? math::FromFloat16(bits) : math::FromBfloat16(bits);
    }
  }
};

template <bool kIsFloat16>
struct NarrowingLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      const float x = static_cast<const float*>(in)[i];
      static_cast<uint16_t*>(out)[i] =
          static_cast<uint16_t>(kIsFloat16 ? math::ToFloat16(x) : math::ToBfloat16(x));
    }
  }
};

template <template <bool> class NarrowLoop>
CastLoop LoopFor(DataType narrow) {
  return narrow == DataType::kFloat16 ? Vectorized<NarrowLoop<true>>()
                                      : Vectorized<NarrowLoop<false>>();
}

class CastKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    const DataType from = node.input_types[0], to = node.output_types[0];
    const CastLoop loop = FindCastLoop(from, to);
    if (loop != nullptr || from == to) return std::make_unique<CastKernel>(loop, nullptr);
    const CastLoop widen = FindCastLoop(from, DataType::kFloat32),
                   finish = FindCastLoop(DataType::kFloat32, to);
    if (widen == nullptr || finish == nullptr) return nullptr;
    return std::make_unique<CastKernel>(widen, finish);
  }

  // float16 and bfloat16 go through float32, in two loops.
  CastKernel(CastLoop first, CastLoop second)
      : Kernel(Outputs::kSetByKernel), first_(first), second_(second) {}

  absl::Status Run(KernelContext& c) const override {
    const Tensor& in = c.input(0);
    if (in.dtype() == c.output_dtype(0)) {
      c.output(0) = c.TakeInput(0);
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(c.AllocateOutput(0, in.shape()));
    ParallelFor(c.workers(), in.size(), 0.15,
                [&](int64_t begin, int64_t end) { CastRange(in, c.output(0), begin, end); });
    return absl::OkStatus();
  }

 private:
  void CastRange(const Tensor& in, Tensor& out, int64_t begin, int64_t end) const {
    const auto from = [&] { return in.data<char>() + begin * ElementSize(in.dtype()); };
    const auto to = [&] { return out.data<char>() + begin * ElementSize(out.dtype()); };
    if (second_ == nullptr) return first_(from(), to(), end - begin);
    constexpr int64_t kPiece = 1024;
    float piece[kPiece];
    for (; begin < end; begin += kPiece) {
      first_(from(), piece, std::min(kPiece, end - begin));
      second_(piece, to(), std::min(kPiece, end - begin));
    }
  }

  CastLoop first_, second_;
};

absl::Status Bitcast(KernelContext& c) {
  std::copy_n(c.input(0).data<char>(), c.input(0).byte_size(), c.output(0).data<char>());
  return absl::OkStatus();
}

}  // namespace

CastLoop FindCastLoop(DataType from, DataType to) {
  if (kNarrowFloatTypes.contains(from) && to == DataType::kFloat32)
    return LoopFor<WideningLoop>(from);
  if (from == DataType::kFloat32 && kNarrowFloatTypes.contains(to))
    return LoopFor<NarrowingLoop>(to);
  CastLoop loop = nullptr;
  VisitCastable(from, [&]<typename From>() {
    VisitCastable(to, [&]<typename To>() {
      if constexpr (std::is_same_v<To, float> || std::is_same_v<To, int32_t>) {
        loop = Vectorized<Loop<From, To>>();
      } else {
        loop = Portable<Loop<From, To>>();
      }
    });
  });
  return loop;
}

void RegisterCastKernel(KernelRegistry& kernels) {
  kernels.AddFactory("Cast", CastKernel::Create);
  kernels.Add("Bitcast", Bitcast);
}

}  // namespace runnel
