#ifndef RUNNEL_KERNELS_CPU_SIMD_DISPATCH_H_
#define RUNNEL_KERNELS_CPU_SIMD_DISPATCH_H_

#include <cstdint>

// A loop is written once, as plain C++ or with the compiler's vector types, and is inlined into one
// function for each instruction set. The library thus runs on any x86-64 processor.
#define RUNNEL_LOOP [[gnu::always_inline]] inline

// Lets the next loop vectorize although its output may be one of its inputs.
#define RUNNEL_ELEMENTS_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")

namespace runnel {

// An x86 instruction set. Each enumerator's value is the size of its vectors in bytes.
enum class Isa : uint8_t { kSse2 = 16, kAvx2 = 32, kAvx512 = 64 };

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
  static Result Sse2(Args... args) { return Loop::template Run<16>(args...); }
  [[gnu::target("avx2,fma,bmi2,f16c")]] static Result Avx2(Args... args) {
    return Loop::template Run<32>(args...);
  }
  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2"),
    clang::min_vector_width(512)]] static Result
  Avx512(Args... args) {
    return Loop::template Run<64>(args...);
  }
};

// Returns the loop's function for the active instruction set.
template <typename Loop>
auto Vectorized() {
  const Isa isa = ActiveIsa();
  return isa == Isa::kAvx512 ? &IsaClones<Loop>::Avx512
         : isa == Isa::kAvx2 ? &IsaClones<Loop>::Avx2
                             : &IsaClones<Loop>::Sse2;
}

// Returns the loop's SSE2 function. A loop that wider vectors would not help is thus compiled only
// once.
template <typename Loop>
auto Portable() {
  return &IsaClones<Loop>::Sse2;
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIMD_DISPATCH_H_
