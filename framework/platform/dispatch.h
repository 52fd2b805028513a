#ifndef RUNNEL_FRAMEWORK_PLATFORM_DISPATCH_H_
#define RUNNEL_FRAMEWORK_PLATFORM_DISPATCH_H_

#include <cstdint>

#include "framework/platform/architecture.h"

// A loop is written once, as plain C++ or with the compiler's vector types, and is inlined into one
// function for each instruction set. The library thus runs on any processor of its architecture.
#define RUNNEL_LOOP [[gnu::always_inline]] inline

// Lets the next loop vectorize although its output may be one of its inputs.
#define RUNNEL_ELEMENTS_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")

namespace runnel {

// An instruction set. Each enumerator's value is the size of its vectors in bytes. The baseline is
// SSE2 on x86-64, and NEON on Arm, where it is the only one.
enum class Isa : uint8_t { kBaseline = 16, kAvx2 = 32, kAvx512 = 64 };

// Returns how many vector registers go with vectors of this size, which decides the size of a tile.
constexpr int VectorRegisters(int vector_bytes) { return kIsArm || vector_bytes == 64 ? 32 : 16; }
constexpr int VectorRegisters(Isa isa) { return VectorRegisters(static_cast<int>(isa)); }

// Returns whether vectors of this size are SSE2's. They lack many instructions, and only old
// processors run them, so their loops are kept small.
constexpr bool IsSse2(int vector_bytes) { return !kIsArm && vector_bytes == 16; }

// Returns the widest instruction set that this processor has.
Isa BestIsa();
// Returns the instruction set that loops are chosen for, which is the best one outside tests.
Isa ActiveIsa();
// Lets tests set each instruction set against the others. `isa` must not exceed BestIsa().
void SetActiveIsa(Isa isa);

template <typename T, int kBytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kBytes)));
};
template <typename T, int kBytes>
using Vector = VectorOf<T, kBytes>::Type;
template <int kBytes>
using Words = Vector<int32_t, kBytes>;

template <int kBytes, typename T>
RUNNEL_LOOP Vector<T, kBytes> LoadVector(const T* from) {
  Vector<T, kBytes> value;
  __builtin_memcpy(&value, from, kBytes);
  return value;
}

template <typename T, typename V>
RUNNEL_LOOP void StoreVector(T* to, const V& value) {
  __builtin_memcpy(to, &value, sizeof(V));
}

// Compiles a loop once for each instruction set. `Loop` has a static function template `Run<int
// kVectorBytes>`.
template <typename Loop, typename Signature = decltype(Loop::template Run<16>)>
struct IsaClones;

template <typename Loop, typename Result, typename... Args>
struct IsaClones<Loop, Result(Args...)> {
  static Result Baseline(Args... args) { return Loop::template Run<16>(args...); }
#if defined(__x86_64__)
  [[gnu::target("avx2,fma,bmi2,f16c")]] static Result Avx2(Args... args) {
    return Loop::template Run<32>(args...);
  }
  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2"),
    clang::min_vector_width(512)]] static Result
  Avx512(Args... args) {
    return Loop::template Run<64>(args...);
  }
#endif
};

// Returns the loop's function for the active instruction set.
template <typename Loop>
auto Vectorized() {
#if defined(__x86_64__)
  const Isa isa = ActiveIsa();
  if (isa == Isa::kAvx512) return &IsaClones<Loop>::Avx512;
  if (isa == Isa::kAvx2) return &IsaClones<Loop>::Avx2;
#endif
  return &IsaClones<Loop>::Baseline;
}

// Returns the loop's baseline function. A loop that wider vectors would not help is thus compiled
// only once.
template <typename Loop>
auto Portable() {
  return &IsaClones<Loop>::Baseline;
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_DISPATCH_H_
