#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_CHOICE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_CHOICE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that choose at random: a class, an order, or a part of an image.
void DefineChoiceOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_CHOICE_OPS_H_
