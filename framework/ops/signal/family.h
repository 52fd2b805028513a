#ifndef RUNNEL_FRAMEWORK_OPS_SIGNAL_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_SIGNAL_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineSignalFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SIGNAL_FAMILY_H_
