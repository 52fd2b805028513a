#ifndef RUNNEL_API_C_EAGER_TYPES_H_
#define RUNNEL_API_C_EAGER_TYPES_H_

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "api/c/attr_builder.h"
#include "api/c/c_tensor.h"
#include "common_runtime/formats/run_metadata.h"
#include "common_runtime/session/eager_context.h"
#include "framework/graph/infer_attrs.h"
#include "tensorflow/c/eager/c_api.h"

namespace runnel {
struct CustomDevice;
struct CustomTensor;
}  // namespace runnel

struct TFE_Context {
  runnel::EagerContext context;
  // These are only reported back or logged, since Runnel places and runs ops in its own way.
  TFE_ContextDevicePlacementPolicy policy;
  bool is_async;
  std::atomic<bool> logs_placement = false;
  std::atomic<int> logical_cpus = 1;

  std::atomic<bool> is_traced = false, has_custom_devices = false;
  absl::Mutex mutex = {};
  std::map<std::thread::id, TFE_ContextDevicePlacementPolicy> policies_of_threads
      ABSL_GUARDED_BY(mutex) = {};
  std::map<std::thread::id, bool> is_async_in_threads ABSL_GUARDED_BY(mutex) = {};
  std::vector<runnel::NodeTiming> timings ABSL_GUARDED_BY(mutex) = {};
  std::map<std::string, std::shared_ptr<const runnel::CustomDevice>, std::less<>> custom_devices
      ABSL_GUARDED_BY(mutex) = {};
};

struct TFE_TensorHandle {
  TF_Tensor tensor;
  // If this is set, `tensor` has only the dtype.
  std::shared_ptr<const runnel::CustomTensor> custom = nullptr;
};

struct TFE_OpAttrs : runnel::AttrBuilder {
  // What the inputs imply wins, since bindings also set those attributes, to their defaults.
  runnel::AttrMap AllAttrs() const {
    runnel::AttrMap all = attrs;
    for (const auto& [name, value] : runnel::InferAttrs(*def, arguments)) all.Set(name, value);
    return all;
  }

  std::shared_ptr<const runnel::OpDef> def;
  std::vector<runnel::GivenArgument> arguments = {};
};

struct TFE_Op : TFE_OpAttrs {
  TFE_Context* context;
  std::string device = {};
  // TFE_OpGetFlatInput lends these, so they must not move.
  std::vector<std::unique_ptr<TFE_TensorHandle>> inputs = {};
  const std::atomic<bool>* cancelled = nullptr;
};

#endif  // RUNNEL_API_C_EAGER_TYPES_H_
