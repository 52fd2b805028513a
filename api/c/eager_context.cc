#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_devices.h"
#include "api/c/c_function.h"
#include "api/c/c_options.h"
#include "api/c/c_status.h"
#include "api/c/eager_types.h"
#include "api/engine/custom_ops.h"
#include "api/engine/settings.h"
#include "common_runtime/formats/fragments.h"
#include "common_runtime/formats/graph_def.h"
#include "framework/base/errors.h"
#include "tensorflow/c/eager/c_api_experimental.h"

struct TFE_ContextOptions {
  TF_SessionOptions options;
  TFE_ContextDevicePlacementPolicy policy = TFE_DEVICE_PLACEMENT_SILENT;
  bool is_async = false;
};

struct TFE_Executor {
  bool is_async;
};

namespace runnel {
namespace {

constexpr int kMaxLogicalCpus = 1 << 12;

absl::StatusOr<Function> FindFunction(const TFE_Context& context, const char* name) {
  if (const auto function = context.context.FindFunction(name)) return *function;
  return NotFound("the context has no function named '%s'", name);
}

}  // namespace
}  // namespace runnel

using runnel::Report;

TFE_ContextOptions* TFE_NewContextOptions() { return new (std::nothrow) TFE_ContextOptions; }

void TFE_DeleteContextOptions(TFE_ContextOptions* options) { delete options; }

void TFE_ContextOptionsSetConfig(TFE_ContextOptions* options, const void* config, size_t length,
                                 TF_Status* status) {
  TF_SetConfig(&options->options, config, length, status);
}

void TFE_ContextOptionsSetAsync(TFE_ContextOptions* options, unsigned char enable) {
  options->is_async = enable != 0;
}

void TFE_ContextOptionsSetTfrt(TFE_ContextOptions* /*options*/, bool /*enable*/) {}

void TFE_ContextOptionsSetDevicePlacementPolicy(TFE_ContextOptions* options,
                                                TFE_ContextDevicePlacementPolicy policy) {
  options->policy = policy;
}

TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status) {
  return Report<TFE_Context*>(status, nullptr, [&]() -> absl::StatusOr<TFE_Context*> {
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved,
                     runnel::SessionOptionsOf(options == nullptr ? nullptr : &options->options));
    return new TFE_Context{{runnel::KnownOps(), resolved},
                           options == nullptr ? TFE_DEVICE_PLACEMENT_SILENT : options->policy,
                           options != nullptr && options->is_async};
  });
}

void TFE_DeleteContext(TFE_Context* context) { delete context; }

TF_DeviceList* TFE_ContextListDevices(TFE_Context* context, TF_Status* status) {
  return runnel::ReportNew<TF_DeviceList>(
      status, [&] { return TF_DeviceList(context->context.options(), context->logical_cpus); });
}

void TFE_ContextClearCaches(TFE_Context* context) { context->context.ClearCaches(); }

void TFE_ContextSetThreadLocalDevicePlacementPolicy(TFE_Context* context,
                                                    TFE_ContextDevicePlacementPolicy policy) {
  Report(nullptr, [&] {
    const absl::MutexLock lock(context->mutex);
    context->policies_of_threads[std::this_thread::get_id()] = policy;
    return absl::OkStatus();
  });
}

TFE_ContextDevicePlacementPolicy TFE_ContextGetDevicePlacementPolicy(TFE_Context* context) {
  const absl::MutexLock lock(context->mutex);
  const auto own = context->policies_of_threads.find(std::this_thread::get_id());
  return own == context->policies_of_threads.end() ? context->policy : own->second;
}

void TFE_ContextSetLogDevicePlacement(TFE_Context* context, unsigned char enable,
                                      TF_Status* status) {
  context->logs_placement = enable != 0;
  Report(status, absl::OkStatus);
}

void TFE_ContextStartStep(TFE_Context* /*context*/) {}

void TFE_ContextEndStep(TFE_Context* /*context*/) {}

void TFE_ContextAddFunction(TFE_Context* context, TF_Function* function, TF_Status* status) {
  Report(status, [&] {
    return function == nullptr ? runnel::InvalidArgument("the function is null")
                               : context->context.AddFunction(function->function);
  });
}

void TFE_ContextAddFunctionDef(TFE_Context* context, const char* message, size_t length,
                               TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(runnel::Function function, runnel::ParseFunction({message, length}));
    return context->context.AddFunction(std::move(function));
  });
}

void TFE_ContextRemoveFunction(TFE_Context* context, const char* name, TF_Status* status) {
  Report(status, [&] { return context->context.RemoveFunction(name); });
}

unsigned char TFE_ContextHasFunction(TFE_Context* context, const char* name) {
  return context->context.FindFunction(name) != nullptr ? 1 : 0;
}

TF_Function* TFE_ContextGetFunction(TFE_Context* context, const char* name, TF_Status* status) {
  return runnel::ReportNew<TF_Function>(status, [&]() -> absl::StatusOr<TF_Function> {
    ASSIGN_OR_RETURN(runnel::Function function, runnel::FindFunction(*context, name));
    return TF_Function{std::move(function)};
  });
}

void TFE_ContextGetFunctionDef(TFE_Context* context, const char* name, TF_Buffer* function_def,
                               TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Function function, runnel::FindFunction(*context, name));
    return runnel::FillBuffer(function_def, runnel::SerializeFunction(function));
  });
}

void TFE_ContextGetGraphDebugInfo(TFE_Context* context, const char* name, TF_Buffer* debug_info,
                                  TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    RETURN_IF_ERROR(runnel::FindFunction(*context, name).status());
    return runnel::FillBuffer(debug_info, "");
  });
}

void TFE_ContextEnableRunMetadata(TFE_Context* context) { context->is_traced = true; }
void TFE_ContextDisableRunMetadata(TFE_Context* context) { context->is_traced = false; }
void TFE_ContextEnableGraphCollection(TFE_Context* context) { context->is_traced = true; }
void TFE_ContextDisableGraphCollection(TFE_Context* context) { context->is_traced = false; }

void TFE_ContextExportRunMetadata(TFE_Context* context, TF_Buffer* run_metadata,
                                  TF_Status* status) {
  Report(status, [&] {
    const absl::MutexLock lock(context->mutex);
    return runnel::FillBuffer(run_metadata,
                              runnel::SerializeRunMetadata(std::exchange(context->timings, {})));
  });
}

void TFE_GetExecutedOpNames(TFE_Context* /*context*/, TF_Buffer* text, TF_Status* status) {
  Report(status, [&] { return runnel::FillBuffer(text, ""); });
}

uint64_t TFE_GetContextId(TFE_Context* /*context*/) { return 0; }

void TFE_HostAddressSpace(TFE_Context* /*context*/, TF_Buffer* text) {
  runnel::FillBuffer(text, runnel::kAddressSpace).IgnoreError();
}

void TFE_SetLogicalCpuDevices(TFE_Context* context, int count, const char* /*prefix*/,
                              TF_Status* status) {
  Report(status, [&] {
    if (count < 1 || count > runnel::kMaxLogicalCpus)
      return runnel::InvalidArgument("there may be 1 to %d CPU devices", runnel::kMaxLogicalCpus);
    context->logical_cpus = count;
    return absl::OkStatus();
  });
}

void TFE_ContextSetSoftDevicePlacement(TFE_Context* /*context*/, unsigned char /*enable*/,
                                       TF_Status* status) {
  Report(status, absl::OkStatus);
}

void TFE_ContextSetRunEagerOpAsFunction(TFE_Context* /*context*/, unsigned char /*enable*/,
                                        TF_Status* status) {
  Report(status, absl::OkStatus);
}

void TFE_ContextSetJitCompileRewrite(TFE_Context* /*context*/, unsigned char /*enable*/,
                                     TF_Status* status) {
  Report(status, absl::OkStatus);
}

TFE_Executor* TFE_NewExecutor(bool is_async, bool /*enable_streaming*/, int /*max_in_flight*/) {
  return new (std::nothrow) TFE_Executor{is_async};
}

void TFE_DeleteExecutor(TFE_Executor* executor) { delete executor; }
bool TFE_ExecutorIsAsync(TFE_Executor* executor) { return executor->is_async; }
void TFE_ExecutorClearError(TFE_Executor* /*executor*/) {}

void TFE_ExecutorWaitForAllPendingNodes(TFE_Executor* /*executor*/, TF_Status* status) {
  Report(status, absl::OkStatus);
}

void TFE_ContextAsyncWait(TFE_Context* /*context*/, TF_Status* status) {
  Report(status, absl::OkStatus);
}

void TFE_ContextSetExecutorForThread(TFE_Context* context, TFE_Executor* executor) {
  Report(nullptr, [&] {
    const absl::MutexLock lock(context->mutex);
    context->is_async_in_threads[std::this_thread::get_id()] = executor->is_async;
    return absl::OkStatus();
  });
}

TFE_Executor* TFE_ContextGetExecutorForThread(TFE_Context* context) {
  const absl::MutexLock lock(context->mutex);
  const auto own = context->is_async_in_threads.find(std::this_thread::get_id());
  return TFE_NewExecutor(
      own == context->is_async_in_threads.end() ? context->is_async : own->second, false, 0);
}
