#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_COMPUTE_IN_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_COMPUTE_IN_H_

#include "framework/graph/graph_builder.h"
#include "framework/tensor/data_type.h"

namespace runnel {

// A composition for an op whose kernel has only `dtype`: it casts every argument whose dtype is
// an attribute.
void ComputeIn(DataType dtype, Composer& c);
void ComputeInFloat32(Composer& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_COMPUTE_IN_H_
