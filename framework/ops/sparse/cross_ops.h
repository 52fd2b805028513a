#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_CROSS_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_CROSS_OPS_H_

#include <cstdint>
#include <vector>

#include "framework/graph/op_def.h"

namespace runnel {

// Feature crosses: every way to take one feature from each column of an example.
void DefineCrossOps(OpRegistry& ops);

// Where a column's parts are among the inputs.
struct CrossColumn {
  enum class Kind : uint8_t { kDense, kSparse, kRagged };

  Kind kind;
  int values;
  int rows = -1;   // The indices or the splits.
  int shape = -1;  // Of a sparse column.
};

// The plan of each of these ops: its columns, in the order in which they are crossed.
using CrossPlan = std::vector<CrossColumn>;

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_CROSS_OPS_H_
