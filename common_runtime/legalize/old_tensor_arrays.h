#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_OLD_TENSOR_ARRAYS_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_OLD_TENSOR_ARRAYS_H_

#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

namespace runnel {

// Before TensorFlow 1.0, a string or a reference to one stood for a TensorArray. This turns those
// ops into their V3 forms, and has the loops and branches on the way carry handles.
void UpgradeTensorArrays(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_OLD_TENSOR_ARRAYS_H_
