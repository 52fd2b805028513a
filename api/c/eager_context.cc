#include "api/c/c_attr_value.h"
#include "api/c/c_devices.h"
#include "api/c/c_function.h"
#include "api/c/c_options.h"
#include "api/c/c_status.h"
#include "api/c/eager_types.h"
#include "api/engine/custom_ops.h"
#include "api/engine/settings.h"
#include "common_runtime/formats/fragments.h"
#include "framework/errors.h"
#include "tensorflow/c/eager/c_api_experimental.h"

struct TFE_ContextOptions {
  TF_SessionOptions options;
  TFE_ContextDevicePlacementPolicy policy = TFE_DEVICE_PLACEMENT_SILENT;
};

using runnel::Report;

TFE_ContextOptions* TFE_NewContextOptions() { return new (std::nothrow) TFE_ContextOptions; }

void TFE_DeleteContextOptions(TFE_ContextOptions* options) { delete options; }

void TFE_ContextOptionsSetConfig(TFE_ContextOptions* options, const void* config, size_t length,
                                 TF_Status* status) {
  TF_SetConfig(&options->options, config, length, status);
}

void TFE_ContextOptionsSetAsync(TFE_ContextOptions* /*options*/, unsigned char /*enable*/) {}

void TFE_ContextOptionsSetDevicePlacementPolicy(TFE_ContextOptions* options,
                                                TFE_ContextDevicePlacementPolicy policy) {
  options->policy = policy;
}

TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status) {
  return Report<TFE_Context*>(status, nullptr, [&]() -> absl::StatusOr<TFE_Context*> {
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved,
                     runnel::SessionOptionsOf(options == nullptr ? nullptr : &options->options));
    return new TFE_Context{{runnel::KnownOps(), resolved},
                           options == nullptr ? TFE_DEVICE_PLACEMENT_SILENT : options->policy};
  });
}

void TFE_DeleteContext(TFE_Context* context) { delete context; }

TF_DeviceList* TFE_ContextListDevices(TFE_Context* context, TF_Status* status) {
  return runnel::ReportNew<TF_DeviceList>(
      status, [&] { return TF_DeviceList(context->context.options()); });
}

void TFE_ContextClearCaches(TFE_Context* context) { context->context.ClearCaches(); }

void TFE_ContextSetThreadLocalDevicePlacementPolicy(TFE_Context* context,
                                                    TFE_ContextDevicePlacementPolicy policy) {
  Report(nullptr, [&] {
    const std::lock_guard lock(context->mutex);
    context->policies_of_threads[std::this_thread::get_id()] = policy;
    return absl::OkStatus();
  });
}

TFE_ContextDevicePlacementPolicy TFE_ContextGetDevicePlacementPolicy(TFE_Context* context) {
  const std::lock_guard lock(context->mutex);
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
  return context->context.HasFunction(name) ? 1 : 0;
}
