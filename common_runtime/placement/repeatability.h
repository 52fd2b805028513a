#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_REPEATABILITY_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_REPEATABILITY_H_

#include <cstdint>

#include "common_runtime/executor/plan.h"

namespace runnel {

// Whether a plan can run an extra time without anyone noticing.
enum class Repeatability : uint8_t {
  kFree,
  // The plan can repeat if it gets variables and random streams of its own.
  kOnCopies,
  // The plan prints, writes a file or a table, or takes or gives a handle.
  kNever,
};

Repeatability RepeatabilityOf(const Plan& plan);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_REPEATABILITY_H_
