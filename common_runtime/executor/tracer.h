#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_TRACER_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_TRACER_H_

#include <string_view>

#include "framework/graph/graph.h"

namespace runnel {

// An observer of each step and call of one run, which is called on the thread that does the work.
// Each End closes the latest Begin. A run that has a tracer stays on the executor;
// common_runtime/tracing watches runs without changing their path.
class Tracer {
 public:
  virtual ~Tracer() = default;

  // `index` is the step's place in its plan. The node and region live as long as the session.
  virtual void BeginStep(const Node& node, int index) = 0;
  virtual void BeginCall(const Region& region) = 0;
  virtual void End() = 0;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_TRACER_H_
