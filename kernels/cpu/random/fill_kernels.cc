#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <initializer_list>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "framework/ops/random/seeding.h"
#include "framework/tensor/narrow_float.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/streams.h"
#include "kernels/cpu/random/variates.h"

namespace runnel {

namespace {

// Sets each group of elements to `draw(bits)`, where a group's bits start `blocks_apart` after
// those of the one before. Floats are narrowed to a 16-bit output.
template <typename T, typename Draw>
absl::Status Fill(KernelContext& c, uint64_t blocks_apart, double nanoseconds, Draw draw) {
  constexpr int64_t kGroup = Variates<T>().size();
  Tensor& out = c.output(0);
  const int64_t size = out.size();
  const bool narrows = ElementSize(out.dtype()) < sizeof(T);
  ASSIGN_OR_RETURN(const Philox stream, ReserveBlocks(c, size * kBlocksPerSample));
  ParallelFor(c.workers(), CeilDiv(size, kGroup), nanoseconds, [&](int64_t begin, int64_t end) {
    for (int64_t group = begin; group < end; ++group) {
      const Variates<T> samples = draw(stream.After(group * blocks_apart));
      const int64_t at = group * kGroup, count = std::min(kGroup, size - at);
      if (narrows) {
        if constexpr (std::is_same_v<T, float>)
          NarrowFromFloat(out.dtype(), samples.data(), out.data<uint16_t>() + at, count);
      } else if (count == kGroup) {
        std::memcpy(out.data<T>() + at, samples.data(), sizeof(samples));
      } else {
        std::copy_n(samples.data(), count, out.data<T>() + at);
      }
    }
  });
  return absl::OkStatus();
}

template <typename T>
absl::Status Uniform(KernelContext& c) {
  // A narrow sample is not a rounded float, which could be 1.
  const DataType dtype = c.output_dtype(0);
  const int bits = dtype == DataType::kFloat16 ? 10 : dtype == DataType::kBfloat16 ? 7 : 23;
  return Fill<T>(c, 1, 10, [=](Philox stream) { return UniformVariates<T>(stream.Next(), bits); });
}

template <typename T>
absl::Status Normal(KernelContext& c) {
  return Fill<T>(c, 1, 60, [](Philox stream) { return NormalVariates<T>(stream.Next()); });
}

template <typename T>
absl::Status TruncatedNormal(KernelContext& c) {
  constexpr uint64_t kBlocksApart = Variates<T>().size() * kBlocksPerSample / 4;
  return Fill<T>(c, kBlocksApart, 80, [](Philox stream) {
    Variates<T> kept;
    for (size_t count = 0; count < kept.size();) {
      for (const T x : NormalVariates<T>(stream.Next())) {
        if (std::abs(x) < 2 && count < kept.size()) kept[count++] = x;
      }
    }
    return kept;
  });
}

// Integers of either sign are made as `Unsigned`, in which their range cannot overflow.
template <typename Unsigned>
absl::Status FullInt(KernelContext& c) {
  return Fill<Unsigned>(
      c, 1, 10, [](Philox stream) { return std::bit_cast<Variates<Unsigned>>(stream.Next()); });
}

template <typename Unsigned>
absl::Status BoundedInt(KernelContext& c) {
  const int64_t low = c.input(c.num_inputs() - 2).IntAt(0),
                high = c.input(c.num_inputs() - 1).IntAt(0);
  const bool is_checked =
      c.output(0).size() > 0 || c.plan<Seeding>().source == Seeding::Source::kVariable;
  if (is_checked && low >= high)
    return InvalidArgument("minval %d must be less than maxval %d", low, high);
  const auto first = static_cast<Unsigned>(low), range = static_cast<Unsigned>(high) - first;
  return Fill<Unsigned>(c, 1, 20, [=](Philox stream) {
    auto samples = std::bit_cast<Variates<Unsigned>>(stream.Next());
    for (Unsigned& x : samples) x = first + x % range;
    return samples;
  });
}

template <KernelFunction kUpTo32Bits, KernelFunction k64Bits>
absl::Status ByWidth(KernelContext& c) {
  return ElementSize(c.output_dtype(0)) == 8 ? k64Bits(c) : kUpTo32Bits(c);
}

void Add(KernelRegistry& kernels, std::initializer_list<std::string_view> ops,
         KernelFunction function, TypeSet output_types) {
  for (const std::string_view op : ops) {
    kernels.AddFactory(op, [=](const Node& node) {
      return output_types.contains(node.output_types[0]) ? MakeKernel(function, Outputs::kAllocated)
                                                         : nullptr;
    });
  }
}

}  // namespace

void RegisterRandomFillKernels(KernelRegistry& kernels) {
  Add(kernels,
      {"RandomUniform", "StatelessRandomUniform", "StatelessRandomUniformV2", "StatefulUniform"},
      ByWidth<Uniform<float>, Uniform<double>>, kFloatTypes);
  Add(kernels,
      {"RandomStandardNormal", "StatelessRandomNormal", "StatelessRandomNormalV2",
       "StatefulStandardNormalV2"},
      ByWidth<Normal<float>, Normal<double>>, kFloatTypes);
  Add(kernels,
      {"TruncatedNormal", "StatelessTruncatedNormal", "StatelessTruncatedNormalV2",
       "StatefulTruncatedNormal"},
      ByWidth<TruncatedNormal<float>, TruncatedNormal<double>>, kFloatTypes);
  Add(kernels,
      {"RandomUniformInt", "StatelessRandomUniformInt", "StatelessRandomUniformIntV2",
       "StatefulUniformInt"},
      ByWidth<BoundedInt<uint32_t>, BoundedInt<uint64_t>>, kIndexTypes);
  Add(kernels,
      {"NonDeterministicInts", "StatelessRandomUniformFullInt", "StatelessRandomUniformFullIntV2",
       "StatefulUniformFullInt"},
      ByWidth<FullInt<uint32_t>, FullInt<uint64_t>>,
      kIndexTypes | TypeSet{DataType::kUint32, DataType::kUint64});
}

}  // namespace runnel
