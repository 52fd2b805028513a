#include "framework/ops/random/family.h"

#include "framework/ops/random/candidate_ops.h"
#include "framework/ops/random/choice_ops.h"
#include "framework/ops/random/distribution_ops.h"
#include "framework/ops/random/generator_ops.h"

namespace runnel {

void DefineRandomFamily(OpRegistry& ops) {
  DefineDistributionOps(ops);
  DefineChoiceOps(ops);
  DefineCandidateOps(ops);
  DefineGeneratorStateOps(ops);
}

}  // namespace runnel
