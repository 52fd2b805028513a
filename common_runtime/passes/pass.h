#ifndef RUNNEL_COMMON_RUNTIME_PASSES_PASS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_PASS_H_

#include <functional>

#include "framework/execution/device.h"
#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

namespace runnel {

class VariableTable;
class WeightStore;

// What a pass may use besides its region. A pass takes a legalized region whose nodes are in
// topological order. It may leave dead nodes, and new ones out of order, since the pipeline prunes
// after it. It changes no result, unless TensorFlow's optimizer does, and raises no error: it
// leaves a faulty node as it is, to fail if a run reaches it.
struct PassContext {
  const OpRegistry& ops;
  const Device& device;
  VariableTable* variables = nullptr;
  // A pass whose cost is not bounded by the size of the graph calls this now and then. If the
  // answer is true, the pass may return early, and its stage is run again when planning resumes.
  std::function<bool()> should_pause = [] { return false; };
  WeightStore* weights = nullptr;
};

using Pass = void (*)(Region&, const PassContext&);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_PASS_H_
