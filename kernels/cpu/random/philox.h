#ifndef RUNNEL_KERNELS_CPU_RANDOM_PHILOX_H_
#define RUNNEL_KERNELS_CPU_RANDOM_PHILOX_H_

#include <array>
#include <cstdint>
#include <type_traits>

namespace runnel {

constexpr uint64_t JoinWords(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

// Philox 4x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"): each block of
// random bits is a 128-bit counter, enciphered with a key.
struct Philox {
  using Block = std::array<uint32_t, 4>;

  // The stream of an op with the attributes `seed` and `seed2`.
  static Philox OfSeeds(uint64_t seed, uint64_t seed2) {
    return {.key = seed, .counter_low = 0, .counter_high = seed2};
  }

  // The same stream, `blocks` further on.
  Philox After(uint64_t blocks) const {
    const uint64_t low = counter_low + blocks;
    return {key, low, counter_high + (low < blocks ? 1 : 0)};
  }

  Block Next() {
    Block x = {Low(counter_low), High(counter_low), Low(counter_high), High(counter_high)};
    uint32_t key0 = Low(key), key1 = High(key);
    for (int round = 0; round < 10; ++round, key0 += 0x9E3779B9, key1 += 0xBB67AE85) {
      const uint64_t a = uint64_t{0xD2511F53} * x[0], b = uint64_t{0xCD9E8D57} * x[2];
      x = {High(b) ^ x[1] ^ key0, Low(b), High(a) ^ x[3] ^ key1, Low(a)};
    }
    *this = After(1);
    return x;
  }

  uint64_t key = 0, counter_low = 0, counter_high = 0;

 private:
  static uint32_t Low(uint64_t x) { return static_cast<uint32_t>(x); }
  static uint32_t High(uint64_t x) { return static_cast<uint32_t>(x >> 32); }
};

// Fractions in [0, 1), made of as many low bits as the type's significand stores.
inline float UnitFloat(uint32_t word, int bits = 23) {
  return static_cast<float>(word & ((1U << bits) - 1)) / static_cast<float>(1U << bits);
}
inline double UnitDouble(uint32_t high, uint32_t low) {
  return static_cast<double>(JoinWords(low, high & 0xFFFFF)) * 0x1p-52;
}

// Hands out a stream one word at a time.
class PhiloxWords {
 public:
  explicit PhiloxWords(const Philox& stream) : stream_(stream) {}

  uint32_t Next() {
    if (position_ == 0) block_ = stream_.Next();
    const uint32_t word = block_[position_];
    position_ = (position_ + 1) % 4;
    return word;
  }
  float NextFloat() { return UnitFloat(Next()); }
  double NextDouble() {
    const uint32_t high = Next();
    return UnitDouble(high, Next());
  }
  // Uniform in [0, bound), for a positive bound. The few words that would bias it are passed over.
  template <typename Unsigned>
  Unsigned NextBelow(Unsigned bound) {
    const Unsigned biased = -bound % bound;
    while (true) {
      Unsigned bits = Next();
      if constexpr (std::is_same_v<Unsigned, uint64_t>) bits = JoinWords(bits, Next());
      if (bits >= biased) return bits % bound;
    }
  }

 private:
  Philox stream_;
  Philox::Block block_ = {};
  uint32_t position_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_PHILOX_H_
