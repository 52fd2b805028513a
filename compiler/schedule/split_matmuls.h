#ifndef RUNNEL_COMPILER_SCHEDULE_SPLIT_MATMULS_H_
#define RUNNEL_COMPILER_SCHEDULE_SPLIT_MATMULS_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Gives each matmul that the GPU's library does faster a nest of its own: one of [batch, m, n] that
// only stores the sums, whose factors each have dense rows or dense columns. Any other matmul
// becomes a reduction.
void SplitMatMuls(Program& program, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_SPLIT_MATMULS_H_
