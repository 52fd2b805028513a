#ifndef RUNNEL_COMPILER_SCHEDULE_TARGET_H_
#define RUNNEL_COMPILER_SCHEDULE_TARGET_H_

#include <cstdint>

#include "framework/tensor/data_type.h"

namespace runnel::schedule {

// What a schedule must know of the machine.
struct Target {
  int lanes(DataType dtype) const { return vector_bytes / static_cast<int>(ElementSize(dtype)); }

  int vector_bytes = 16;
  int vector_registers = 16;
  int workers = 1;  // The most threads that may run tasks at once.
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_TARGET_H_
