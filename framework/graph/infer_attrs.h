#ifndef RUNNEL_FRAMEWORK_GRAPH_INFER_ATTRS_H_
#define RUNNEL_FRAMEWORK_GRAPH_INFER_ATTRS_H_

#include <span>
#include <vector>

#include "framework/graph/op_def.h"

namespace runnel {

// A GivenArgument holds the dtypes that a client passed for one argument of an op.
struct GivenArgument {
  bool is_list = false;
  std::vector<DataType> types;
};

// Returns the type and length attributes that follow from `arguments`, as far as those match the
// op's signature. The first argument that mentions an attribute decides its value.
AttrMap InferAttrs(const OpDef& def, std::span<const GivenArgument> arguments);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_INFER_ATTRS_H_
