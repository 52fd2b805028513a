#ifndef RUNNEL_KERNELS_CPU_TRAINING_OPTIMIZER_LOOPS_H_
#define RUNNEL_KERNELS_CPU_TRAINING_OPTIMIZER_LOOPS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "framework/ops/training/optimizer.h"
#include "framework/tensor/data_type.h"

namespace runnel {

// Where the elements of each input of an optimizer's dense op begin.
using OptimizerOperands = std::array<void*, Optimizer::kMostInputs>;
// Updates `count` elements of the variables, which must not overlap.
using OptimizerLoop = void (*)(const OptimizerOperands& operands, int64_t count, bool flag);

struct OptimizerLoops {
  Optimizer optimizer;
  OptimizerLoop (*find)(DataType dtype);  // Null unless it is a wide dtype of the optimizer's.
};

std::vector<OptimizerLoops> AllOptimizerLoops();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TRAINING_OPTIMIZER_LOOPS_H_
