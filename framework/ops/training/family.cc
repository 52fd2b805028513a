#include "framework/ops/training/family.h"

#include "framework/ops/training/update_formulas.h"

namespace runnel {

void DefineTrainingFamily(OpRegistry& ops) {
  update::ForEachOptimizer(
      [&]<size_t kIndex>() { DefineOptimizerOps(update::kOptimizer<kIndex>, ops); });
}

}  // namespace runnel
