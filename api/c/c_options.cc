#include "api/c/c_options.h"

#include <algorithm>

#include "api/c/c_status.h"
#include "common_runtime/formats/client_options.h"
#include "common_runtime/threads/thread_pool.h"
#include "framework/base/errors.h"
#include "runnel/c_api.h"

namespace runnel {

absl::StatusOr<SessionOptions> SessionOptionsOf(const TF_SessionOptions* options) {
  TF_SessionOptions given = options == nullptr ? TF_SessionOptions() : *options;
  RETURN_IF_ERROR(given.first_error);
  if (!given.target.empty() && given.target != "local")
    return Unimplemented("the session's target is '%s', but Runnel runs only in this process",
                         given.target);
  if (!given.settings.threads.has_value() && given.config_threads > 0)
    given.settings.threads = std::min(given.config_threads, ThreadPool::kMaxSize);
  const bool has_timeout = given.settings.timeout_ms.has_value();
  ASSIGN_OR_RETURN(SessionOptions resolved, MakeSessionOptions(given.settings));
  if (!has_timeout && given.timeout.count() > 0) resolved.timeout = given.timeout;
  return resolved;
}

}  // namespace runnel

TF_SessionOptions* TF_NewSessionOptions() { return new (std::nothrow) TF_SessionOptions; }

void TF_DeleteSessionOptions(TF_SessionOptions* options) { delete options; }

void TF_SetTarget(TF_SessionOptions* options, const char* target) {
  runnel::Defer(options->first_error, [&] { options->target = target; });
}

void TF_SetConfig(TF_SessionOptions* options, const void* config, size_t length,
                  TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::ClientOptions parsed,
                     runnel::ParseConfigProto({static_cast<const char*>(config), length}));
    options->config_threads = parsed.threads;
    options->timeout = parsed.timeout;
    options->settings.allows_gpu = parsed.allows_gpu;
    options->settings.gpu_ordinal = parsed.gpu_ordinal;
    options->settings.gpu_memory_fraction =
        parsed.gpu_memory_fraction > 0 ? std::min(parsed.gpu_memory_fraction, 1.0) : 1;
    return absl::OkStatus();
  });
}

void Runnel_SetThreads(TF_SessionOptions* options, int threads) {
  options->settings.threads = threads;
}

void Runnel_SetJit(TF_SessionOptions* options, const char* mode) {
  runnel::Defer(options->first_error, [&] { options->settings.jit = mode; });
}

void Runnel_SetDevice(TF_SessionOptions* options, const char* device) {
  runnel::Defer(options->first_error, [&] { options->settings.device = device; });
}

void Runnel_SetDeterministic(TF_SessionOptions* options, bool enable) {
  options->settings.deterministic = enable;
}

void Runnel_SetOneDnn(TF_SessionOptions* options, bool enable) {
  options->settings.onednn = enable;
}

void Runnel_SetOptimize(TF_SessionOptions* options, bool enable) {
  options->settings.optimize = enable;
}

void Runnel_SetAllowedFolder(TF_SessionOptions* options, const char* folder) {
  runnel::Defer(options->first_error,
                [&] { options->settings.allowed_folder = folder == nullptr ? "" : folder; });
}

void Runnel_SetTf32(TF_SessionOptions* options, bool enable) { options->settings.tf32 = enable; }

void Runnel_SetPrecision(TF_SessionOptions* options, const char* precision) {
  runnel::Defer(options->first_error, [&] { options->settings.precision = precision; });
}

void Runnel_SetCodeCache(TF_SessionOptions* options, const char* folder) {
  runnel::Defer(options->first_error,
                [&] { options->settings.code_cache = folder == nullptr ? "" : folder; });
}

void Runnel_SetMaxMemoryMb(TF_SessionOptions* options, int64_t mebibytes) {
  options->settings.max_memory_mb = mebibytes;
}

void Runnel_SetMaxCallDepth(TF_SessionOptions* options, int depth) {
  options->settings.max_call_depth = depth;
}

void Runnel_SetMaxNesting(TF_SessionOptions* options, int depth) {
  options->settings.max_nesting = depth;
}

void Runnel_SetTimeoutMs(TF_SessionOptions* options, int64_t milliseconds) {
  options->settings.timeout_ms = milliseconds;
}
