#ifndef RUNNEL_TOOLS_OPS_PROBE_H_
#define RUNNEL_TOOLS_OPS_PROBE_H_

#include <optional>

#include "framework/graph/op_def.h"
#include "framework/tensor/data_type.h"

namespace runnel {

struct BackEnds {
  bool cpu = false;
  bool compiler = false;
  bool gpu = false;
};

// The attribute that gives the dtype of an op's data, as opposed to its indices; or null.
const AttrDef* DataTypeAttr(const OpDef& op);

// Who can run a typical node of `op`, once it is legalized. `dtype` goes to the DataTypeAttr.
BackEnds Probe(const OpDef& op, DataType dtype);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_OPS_PROBE_H_
