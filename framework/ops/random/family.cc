#include "framework/ops/random/family.h"

namespace runnel {

void DefineRandomFamily(OpRegistry& ops) {
  DefineDistributionOps(ops);
  DefineChoiceOps(ops);
  DefineCandidateOps(ops);
  DefineGeneratorStateOps(ops);
}

}  // namespace runnel
