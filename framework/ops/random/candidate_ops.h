#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_CANDIDATE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_CANDIDATE_OPS_H_
#include "framework/op_def.h"

namespace runnel {

// The samplers of classes that sampled softmax and NCE losses train against.
void DefineCandidateOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_CANDIDATE_OPS_H_
