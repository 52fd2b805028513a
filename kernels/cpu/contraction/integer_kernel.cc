#include <algorithm>
#include <cstring>

#include "kernels/cpu/contraction/byte_products.h"
#include "kernels/cpu/contraction/dot_kernel.h"

namespace runnel {
namespace {

template <typename Products>
struct Encode {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const uint8_t* from, int64_t channels, uint8_t flip, int32_t b_zero,
                              int32_t* to) {
    constexpr int kChannels = Products::kChannels;
    for (; channels > 0; channels -= kChannels, from += kChannels, to += Products::kBlockWords) {
      auto bytes = Vector<uint8_t, kChannels>{} + flip;
      if (channels >= kChannels) {
        bytes = LoadVector<kChannels>(from);
      } else {
        std::memcpy(&bytes, from, channels);
      }
      const auto levels = __builtin_bit_cast(Vector<int8_t, kChannels>, bytes ^ flip);
      const int32_t sum =
          __builtin_reduce_add(__builtin_convertvector(levels, Vector<int16_t, 2 * kChannels>));
      to[Products::kFirstSum] =
          static_cast<int32_t>((Products::kLevelShift - int64_t{b_zero}) * sum);
      Products::StoreLevels(levels, to);
    }
  }
};

}  // namespace

std::vector<IntegerKernel> IntegerKernels() {
  std::vector<IntegerKernel> kernels;
  ForEachByteDot([&]<typename Dot>() {
    using Products = ByteProducts<Dot, int32_t>;
    kernels.push_back(
        {Products::Kernel(),
         Dot::template Run<Encode<Products>, const uint8_t*, int64_t, uint8_t, int32_t, int32_t*>});
  });
  return kernels;
}

}  // namespace runnel
