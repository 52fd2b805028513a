// These hashes are written here because the pinned environment has no FarmHash, and Abseil's
// CityHash, its nearest relative, is internal and gives other values than TensorFlow's fingerprint.

#include "kernels/cpu/strings/hashes.h"

#include <bit>
#include <cstring>
#include <utility>

namespace runnel {

namespace {

using std::rotl;
using std::rotr;

// A little-endian number of up to eight bytes.
uint64_t Load(const char* bytes, size_t count = 8) {
  uint64_t value = 0;
  if (count > 0) std::memcpy(&value, bytes, count);
  return value;
}

uint64_t FoldHighBits(uint64_t x) { return x ^ (x >> 47); }

constexpr uint64_t kPrime0 = 0xc3a5c85c97cb3127;
constexpr uint64_t kPrime1 = 0xb492b66fbe98f273;
constexpr uint64_t kPrime2 = 0x9ae16a3b2f90404f;

uint64_t Mix(uint64_t u, uint64_t v, uint64_t factor) {
  return FoldHighBits((v ^ FoldHighBits((u ^ v) * factor)) * factor) * factor;
}

uint64_t FingerprintUpTo16(const char* s, size_t size) {
  const uint64_t factor = kPrime2 + 2 * size;
  if (size >= 8) {
    const uint64_t head = Load(s) + kPrime2, tail = Load(s + size - 8);
    return Mix(rotr(tail, 37) * factor + head, (rotr(head, 25) + tail) * factor, factor);
  }
  if (size >= 4) return Mix(size + (Load(s, 4) << 3), Load(s + size - 4, 4), factor);
  if (size == 0) return kPrime2;
  const uint64_t front = Load(s, 1) + (Load(s + size / 2, 1) << 8);
  const uint64_t back = size + (Load(s + size - 1, 1) << 2);
  return FoldHighBits(front * kPrime2 ^ back * kPrime0) * kPrime2;
}

uint64_t FingerprintUpTo64(const char* s, size_t size) {
  const uint64_t factor = kPrime2 + 2 * size;
  const char* const end = s + size;
  const uint64_t a = Load(s) * (size <= 32 ? kPrime1 : kPrime2), b = Load(s + 8);
  const uint64_t c = Load(end - 8) * factor;
  const uint64_t y = rotr(a + b, 43) + rotr(c, 30) + Load(end - 16) * kPrime2;
  const uint64_t z = Mix(y, a + rotr(b + kPrime2, 18) + c, factor);
  if (size <= 32) return z;
  const uint64_t e = Load(s + 16) * factor, f = Load(s + 24);
  const uint64_t g = (y + Load(end - 32)) * factor, h = (z + Load(end - 24)) * factor;
  return Mix(rotr(e + f, 43) + rotr(g, 30) + h, e + rotr(f + a, 18) + g, factor);
}

struct Lanes {
  uint64_t low = 0, high = 0;
};

Lanes Mix32Bytes(const char* s, uint64_t a, uint64_t b) {
  const uint64_t first = a + Load(s), sum = first + Load(s + 8) + Load(s + 16), last = Load(s + 24);
  return {sum + last, rotr(b + first + last, 21) + rotr(sum, 44) + first};
}

uint64_t FingerprintLong(const char* s, size_t size) {
  constexpr uint64_t kSeed = 81;
  uint64_t x = kSeed * kPrime2 + Load(s), y = kSeed * kPrime1 + 113;
  uint64_t z = FoldHighBits(y * kPrime2 + 113) * kPrime2;
  Lanes v, w;
  const auto absorb = [&](const char* block, uint64_t factor, uint64_t weight) {
    x = (rotr(x + y + v.low + Load(block + 8), 37) * factor) ^ (w.high * weight);
    y = rotr(y + v.high + Load(block + 48), 42) * factor + v.low * weight + Load(block + 40);
    z = rotr(z + w.low, 33) * factor;
    v = Mix32Bytes(block, v.high * factor, x + w.low);
    w = Mix32Bytes(block + 32, z + w.high, y + Load(block + 16));
    std::swap(z, x);
  };
  for (size_t done = 0; done + 64 < size; done += 64) absorb(s + done, kPrime1, 1);
  // The last block overlaps the one before it.
  const uint64_t factor = kPrime1 + ((z & 0xff) << 1);
  w.low += (size - 1) % 64;
  v.low += w.low;
  w.low += v.low;
  absorb(s + size - 64, factor, 9);
  return Mix(Mix(v.low, w.low, factor) + FoldHighBits(y) * kPrime0 + z,
             Mix(v.high, w.high, factor) + x, factor);
}

}  // namespace

uint64_t Fingerprint64(std::string_view bytes) {
  if (bytes.size() <= 16) return FingerprintUpTo16(bytes.data(), bytes.size());
  if (bytes.size() <= 64) return FingerprintUpTo64(bytes.data(), bytes.size());
  return FingerprintLong(bytes.data(), bytes.size());
}

uint64_t SipHash24(uint64_t key0, uint64_t key1, std::string_view bytes) {
  uint64_t v0 = key0 ^ 0x736f6d6570736575, v1 = key1 ^ 0x646f72616e646f6d;
  uint64_t v2 = key0 ^ 0x6c7967656e657261, v3 = key1 ^ 0x7465646279746573;
  const auto rounds = [&](int count) {
    for (int i = 0; i < count; ++i) {
      v0 += v1;
      v2 += v3;
      v1 = rotl(v1, 13) ^ v0;
      v3 = rotl(v3, 16) ^ v2;
      v2 += v1;
      v0 = rotl(v0, 32) + v3;
      v1 = rotl(v1, 17) ^ v2;
      v3 = rotl(v3, 21) ^ v0;
      v2 = rotl(v2, 32);
    }
  };
  const auto absorb = [&](uint64_t word) {
    v3 ^= word;
    rounds(2);
    v0 ^= word;
  };
  const uint64_t size = bytes.size();
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) absorb(Load(bytes.data()));
  absorb(Load(bytes.data(), bytes.size()) | size << 56);
  v2 ^= 0xff;
  rounds(4);
  return v0 ^ v1 ^ v2 ^ v3;
}

uint64_t MurmurHash64(std::string_view bytes) {
  constexpr uint64_t kSeed = 0xdecafcaffe, kFactor = 0xc6a4a7935bd1e995;
  uint64_t hash = kSeed ^ (bytes.size() * kFactor);
  for (; bytes.size() >= 8; bytes.remove_prefix(8))
    hash = (hash ^ FoldHighBits(Load(bytes.data()) * kFactor) * kFactor) * kFactor;
  if (!bytes.empty()) hash = (hash ^ Load(bytes.data(), bytes.size())) * kFactor;
  return FoldHighBits(FoldHighBits(hash) * kFactor);
}

}  // namespace runnel
