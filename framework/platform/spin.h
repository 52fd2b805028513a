#ifndef RUNNEL_FRAMEWORK_PLATFORM_SPIN_H_
#define RUNNEL_FRAMEWORK_PLATFORM_SPIN_H_

namespace runnel {

// Idles for some tens of cycles, in a loop that waits for another thread.
inline void PauseInSpin() {
#if defined(__aarch64__)
  // Arm's own hint, YIELD, takes no time on a core that has one thread.
  constexpr int kFullSystem = 15;
  __builtin_arm_isb(kFullSystem);
#else
  __builtin_ia32_pause();
#endif
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_SPIN_H_
