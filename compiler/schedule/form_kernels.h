#ifndef RUNNEL_COMPILER_SCHEDULE_FORM_KERNELS_H_
#define RUNNEL_COMPILER_SCHEDULE_FORM_KERNELS_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Puts all that the GPU's own code does into kernel statements, and numbers those. A large nest or
// a row group has a kernel to itself, and so has a whole loop; neighbouring small nests share one.
// A loop stays outside the kernels if it has a library call, or a nest that wants more threads than
// can run at once.
void FormKernels(Program& program, const GridTarget& target);

// Gives each kernel new buffers for the values that no other statement needs, for the flags that it
// tests, and as copies of the small values that it works on. Only those, which are the buffers from
// the returned index on, may leave global memory.
int LocalizeBuffers(Program& program, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_FORM_KERNELS_H_
