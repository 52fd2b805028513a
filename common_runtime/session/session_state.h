#ifndef RUNNEL_COMMON_RUNTIME_SESSION_SESSION_STATE_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_SESSION_STATE_H_

#include <atomic>
#include <memory>
#include <mutex>

#include "common_runtime/graph/model_graph.h"
#include "common_runtime/session/session_options.h"
#include "framework/base/parallel.h"
#include "framework/execution/accelerator.h"
#include "framework/memory/device_memory.h"
#include "framework/weights/weight_store.h"

namespace runnel {

// The state that all the plans of a session share. Work in the background holds a reference too, so
// that closing the session need not wait for that work. The class is thread-safe.
class SessionState {
 public:
  SessionState(std::shared_ptr<const ModelGraph> model, const SessionOptions& given);

  // Returns the session's memory on `accelerator`, which must be the same one in every call.
  std::shared_ptr<DeviceMemory> MemoryOn(const Accelerator& accelerator);
  WeightStore& weights() { return weights_; }

  const std::shared_ptr<const ModelGraph> graph;
  const SessionOptions options;
  const std::shared_ptr<Budget> budget;
  const std::shared_ptr<Workers> workers;
  const std::shared_ptr<VariableTable> variables;
  const std::shared_ptr<ResourceTable> resources;
  std::atomic<bool> is_closed = false;

 private:
  std::once_flag has_device_memory_;
  std::shared_ptr<DeviceMemory>
      device_memory_;  // Before the weights, some of whose forms lie in it.
  WeightStore weights_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_SESSION_STATE_H_
