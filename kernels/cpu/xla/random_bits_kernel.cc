// XlaRngBitGenerator. The specification leaves the bits open, so they are laid out as XLA lays
// them out on a CPU, and a seeded model gives the numbers that it gave there.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/xla/primitives.h"
#include "kernels/cpu/random/philox.h"
#include "kernels/cpu/xla/family.h"

namespace runnel {
namespace {

// Threefry 2x32-20 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3").
std::array<uint32_t, 2> ThreeFry(uint64_t key, uint64_t counter) {
  constexpr int kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  const auto low = static_cast<uint32_t>(key), high = static_cast<uint32_t>(key >> 32);
  const uint32_t keys[] = {low, high, low ^ high ^ 0x1BD11BDA};
  uint32_t x = static_cast<uint32_t>(counter) + low,
           y = static_cast<uint32_t>(counter >> 32) + high;
  for (uint32_t round = 1; round <= 20; ++round) {
    x += y;
    y = std::rotl(y, kRotations[(round - 1) % 8]) ^ x;
    if (round % 4 != 0) continue;
    x += keys[round / 4 % 3];
    y += keys[(round / 4 + 1) % 3] + round / 4;
  }
  return {x, y};
}

// Stores the low bytes of `bits` as an element of `out`.
void Store(Tensor& out, int64_t index, uint64_t bits) {
  const size_t size = ElementSize(out.dtype());
  std::memcpy(out.data<char>() + index * size, &bits, size);
}

// A counter gives two 32-bit words, which become neighbours along the first axis of even size, or
// else along the longest. Returns how many counters that takes.
uint64_t FillWithThreeFry(uint64_t key, uint64_t counter, Tensor& out) {
  if (ElementSize(out.dtype()) == 8) {
    for (int64_t i = 0; i < out.size(); ++i) {
      const auto [low, high] = ThreeFry(key, counter + i);
      Store(out, i, JoinWords(low, high));
    }
    return out.size();
  }
  if (out.size() == 0) return 0;
  const Shape shape = out.rank() == 0 ? Shape{1} : out.shape();
  const std::span<const int64_t> dims = shape.dims();
  auto split = std::ranges::find_if(dims, [](int64_t size) { return size % 2 == 0; });
  if (split == dims.end()) split = std::ranges::max_element(dims);
  const int64_t length = *split,
                inner = shape.ElementsFrom(static_cast<int>(split - dims.begin()) + 1);
  uint64_t used = 0;
  for (int64_t first = 0; first < out.size(); first += length * inner) {
    for (int64_t row = 0; row < length; row += 2) {
      for (int64_t i = first + row * inner; i < first + (row + 1) * inner; ++i) {
        const auto [even, odd] = ThreeFry(key, counter + used++);
        Store(out, i, even);
        if (row + 1 < length) Store(out, i + inner, odd);
      }
    }
  }
  return used;
}

Philox FillWithPhilox(Philox stream, Tensor& out) {
  const bool is_wide = ElementSize(out.dtype()) == 8;
  for (int64_t i = 0; i < out.size();) {
    const Philox::Block words = stream.Next();
    for (int word = 0; word < 4 && i < out.size(); word += is_wide ? 2 : 1)
      Store(out, i++, is_wide ? JoinWords(words[word], words[word + 1]) : words[word]);
  }
  return stream;
}

absl::Status GenerateBits(KernelContext& c) {
  using enum xla::RngAlgorithm;
  const int32_t algorithm = c.input(0).scalar<int32_t>();
  if (algorithm < static_cast<int>(kPhilox) || algorithm > static_cast<int>(kAutomatic))
    return InvalidArgument("algorithm %d is not Philox (1), ThreeFry (2) or either (3)", algorithm);
  const std::span<const uint64_t> state = c.input(1).flat<uint64_t>();
  const std::span<uint64_t> next = c.output(0).flat<uint64_t>();
  std::ranges::copy(state, next.begin());
  if (algorithm == static_cast<int>(kThreeFry)) {
    next[1] += FillWithThreeFry(state[0], state[1], c.output(1));
    return absl::OkStatus();
  }
  // A state of two words lends its key to the counter's upper half.
  const Philox after = FillWithPhilox({state[0], state[1], state[2 % state.size()]}, c.output(1));
  next[1] = after.counter_low;
  if (next.size() > 2) next[2] = after.counter_high;
  return absl::OkStatus();
}

}  // namespace

void RegisterRandomBitsKernel(KernelRegistry& kernels) {
  kernels.Add("XlaRngBitGenerator", GenerateBits);
}

}  // namespace runnel
