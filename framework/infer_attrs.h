#ifndef RUNNEL_FRAMEWORK_INFER_ATTRS_H_
#define RUNNEL_FRAMEWORK_INFER_ATTRS_H_

#include <span>
#include <vector>

#include "framework/op_def.h"

namespace runnel {

// The dtypes that a client gave for one argument of an op.
struct GivenArgument {
  bool is_list = false;
  std::vector<DataType> types;
};

// The type and length attributes that follow from `arguments`, as far as they match the op's. The
// first argument that mentions an attribute decides it.
AttrMap InferAttrs(const OpDef& def, std::span<const GivenArgument> arguments);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_INFER_ATTRS_H_
