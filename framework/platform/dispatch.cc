#include "framework/platform/dispatch.h"

#include <atomic>

namespace runnel {
namespace {

std::atomic<Isa>& Active() {
  static std::atomic<Isa> isa = BestIsa();
  return isa;
}

}  // namespace

Isa BestIsa() {
#if defined(__aarch64__)
  return Isa::kBaseline;
#else
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("f16c"))
    return Isa::kBaseline;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return wide ? Isa::kAvx512 : Isa::kAvx2;
#endif
}

Isa ActiveIsa() { return Active().load(std::memory_order_relaxed); }

void SetActiveIsa(Isa isa) { Active() = isa; }

}  // namespace runnel
