#ifndef RUNNEL_FRAMEWORK_OPS_TRAINING_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_TRAINING_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineTrainingFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TRAINING_FAMILY_H_
