#ifndef RUNNEL_FRAMEWORK_OPS_FORESTS_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_FORESTS_FAMILY_H_

namespace runnel {

class OpRegistry;

// The SimpleML ops, with which TensorFlow Decision Forests and YDF export their models.
void DefineForestsFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_FORESTS_FAMILY_H_
