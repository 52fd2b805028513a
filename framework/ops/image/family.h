#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineImageFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_FAMILY_H_
