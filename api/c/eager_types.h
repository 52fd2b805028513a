#ifndef RUNNEL_API_C_EAGER_TYPES_H_
#define RUNNEL_API_C_EAGER_TYPES_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "api/c/c_tensor.h"
#include "common_runtime/eager_context.h"
#include "framework/infer_attrs.h"
#include "tensorflow/c/eager/c_api.h"

struct TFE_Context {
  runnel::EagerContext context;
  // The rest is only reported back or logged, since Runnel places ops itself.
  TFE_ContextDevicePlacementPolicy policy;
  std::atomic<bool> logs_placement = false;
  std::mutex mutex = {};  // Guards the next.
  std::map<std::thread::id, TFE_ContextDevicePlacementPolicy> policies_of_threads = {};
};

struct TFE_TensorHandle {
  TF_Tensor tensor;
};

#endif  // RUNNEL_API_C_EAGER_TYPES_H_
