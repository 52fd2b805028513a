#ifndef RUNNEL_FRAMEWORK_OPS_TEXT_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_TEXT_FAMILY_H_

namespace runnel {

class OpRegistry;

// The ops of TensorFlow Text.
void DefineTextFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TEXT_FAMILY_H_
