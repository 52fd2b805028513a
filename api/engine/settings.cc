#include "api/engine/settings.h"

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "common_runtime/thread_pool.h"
#include "framework/errors.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/onednn/onednn_device.h"

namespace runnel {
namespace {

// Null if the variable is unset or empty.
const char* Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? nullptr : value;
}

absl::StatusOr<bool> Switch(std::optional<bool> given, const char* variable) {
  bool on = given.value_or(true);
  const char* text = given.has_value() ? nullptr : Variable(variable);
  if (text != nullptr && !absl::SimpleAtob(text, &on))
    return InvalidArgument("%s is '%s', but must be 0 or 1", variable, text);
  return on;
}

absl::StatusOr<int> Threads(std::optional<int> given) {
  int threads = given.value_or(0);
  const char* text = given.has_value() ? nullptr : Variable("RUNNEL_THREADS");
  if (text != nullptr && !absl::SimpleAtoi(text, &threads))
    return InvalidArgument("RUNNEL_THREADS is '%s', but must be a number", text);
  if (threads < 0 || threads > ThreadPool::kMaxSize) {
    return InvalidArgument(
        "the number of threads is %d, but must be 1 to %d, or 0 for one on each CPU", threads,
        ThreadPool::kMaxSize);
  }
  return threads;
}

const Device& OneDnnDevice() {
  static const auto* const device = new Device(MakeOneDnnDevice(CpuDevice()));
  return *device;
}

}  // namespace

const Device& CpuDevice() {
  // Never destroyed, since a host may run sessions from its own static destructors.
  static const auto* const device = new Device(MakeCpuDevice());
  return *device;
}

absl::StatusOr<SessionOptions> MakeSessionOptions(const Settings& settings) {
  SessionOptions options;
  ASSIGN_OR_RETURN(options.threads, Threads(settings.threads));
  ASSIGN_OR_RETURN(options.optimize, Switch(settings.optimize, "RUNNEL_OPTIMIZE"));
  ASSIGN_OR_RETURN(const bool onednn, Switch(settings.onednn, "RUNNEL_ONEDNN"));
  options.device = onednn ? &OneDnnDevice() : &CpuDevice();
  return options;
}

}  // namespace runnel
