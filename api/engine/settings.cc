#include "api/engine/settings.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "absl/strings/numbers.h"
#include "absl/synchronization/mutex.h"
#include "api/engine/compiler.h"
#include "api/engine/custom_ops.h"
#include "api/engine/gpu.h"
#include "api/engine/onednn.h"
#include "common_runtime/threads/thread_pool.h"
#include "framework/base/errors.h"
#include "framework/base/log.h"
#include "framework/weights/code_cache.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/cpu/precision_device.h"

namespace runnel {
namespace {

// Null if the variable is unset or empty.
const char* FromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? nullptr : value;
}

absl::StatusOr<bool> Switch(std::optional<bool> given, const char* variable, bool by_default) {
  bool on = given.value_or(by_default);
  const char* text = given.has_value() ? nullptr : FromEnvironment(variable);
  if (text != nullptr && !absl::SimpleAtob(text, &on))
    return InvalidArgument("%s is '%s', but must be 0 or 1", variable, text);
  return on;
}

absl::StatusOr<int64_t> Number(std::optional<int64_t> given, const char* variable,
                               int64_t by_default, int64_t least, int64_t most) {
  int64_t number = given.value_or(by_default);
  const char* text = given.has_value() ? nullptr : FromEnvironment(variable);
  if (text != nullptr && !absl::SimpleAtoi(text, &number))
    return InvalidArgument("%s is '%s', but must be a number", variable, text);
  if (number < least || number > most) {
    return InvalidArgument("%s%s is %d, but must be %d to %d",
                           given.has_value() ? "the option for " : "", variable, number, least,
                           most);
  }
  return number;
}

// Empty if there is none.
std::string Folder(const std::optional<std::string>& given, const char* variable) {
  const char* text = FromEnvironment(variable);
  return given.value_or(text == nullptr ? "" : text);
}

// TensorFlow takes a value that is not a positive number for no value.
int TensorFlowThreads() {
  const char* text = FromEnvironment("TF_NUM_INTRAOP_THREADS");
  int threads = 0;
  if (text == nullptr || !absl::SimpleAtoi(text, &threads)) return 0;
  return std::clamp(threads, 0, ThreadPool::kMaxSize);
}

absl::StatusOr<bool> ChooseDeterminism(const Settings& settings) {
  if (settings.deterministic.has_value() || FromEnvironment("RUNNEL_DETERMINISTIC") != nullptr)
    return Switch(settings.deterministic, "RUNNEL_DETERMINISTIC", false);
  ASSIGN_OR_RETURN(const bool of_ops, Switch({}, "TF_DETERMINISTIC_OPS", false));
  ASSIGN_OR_RETURN(const bool of_cudnn, Switch({}, "TF_CUDNN_DETERMINISTIC", false));
  return of_ops || of_cudnn;
}

absl::Status ChooseLimits(const Settings& settings, SessionOptions& options) {
  constexpr int64_t kHuge = int64_t{1} << 40;
  ASSIGN_OR_RETURN(const int64_t mebibytes,
                   Number(settings.max_memory_mb, "RUNNEL_MAX_MEMORY_MB", 0, 0, kHuge));
  options.max_memory_bytes = mebibytes << 20;
  ASSIGN_OR_RETURN(options.max_call_depth, Number(settings.max_call_depth, "RUNNEL_MAX_CALL_DEPTH",
                                                  kDefaultMaxCallDepth, 1, 1'000'000));
  ASSIGN_OR_RETURN(options.max_nesting,
                   Number(settings.max_nesting, "RUNNEL_MAX_NESTING", kDefaultMaxNesting, 1, 1000));
  ASSIGN_OR_RETURN(const int64_t timeout,
                   Number(settings.timeout_ms, "RUNNEL_TIMEOUT_MS", 0, 0, kHuge));
  options.timeout = std::chrono::milliseconds(timeout);
  return absl::OkStatus();
}

const Device& TunedDevice() {
  static const auto* const device = new Device(WithOneDnn(CpuDevice()));
  return *device;
}

absl::StatusOr<const Device*> ChooseHost(const Settings& settings) {
  ASSIGN_OR_RETURN(const bool onednn, Switch(settings.onednn, "RUNNEL_ONEDNN", true));
  ASSIGN_OR_RETURN(const Precision precision, ChoosePrecision(settings));
  const Device* exact = onednn ? &TunedDevice() : &CpuDevice();
  if (precision == Precision::kExact) return exact;
  static auto* const mutex = new absl::Mutex;
  static auto* const devices = new std::map<std::pair<const Device*, Precision>, Device>;
  const absl::MutexLock lock(*mutex);
  const auto [entry, is_new] = devices->try_emplace({exact, precision});
  if (is_new) entry->second = WithPrecision(*exact, precision);
  return &entry->second;
}

// `host` with a GPU beside it. Each GPU is looked for once.
absl::StatusOr<const Device*> WithGpu(const Device& host, int ordinal, bool allows_tf32) {
  static auto* const mutex = new absl::Mutex;
  static auto* const devices =
      new std::map<std::tuple<const Device*, int, bool>, absl::StatusOr<Device>>;
  const absl::MutexLock lock(*mutex);
  const auto [entry, is_new] = devices->try_emplace({&host, ordinal, allows_tf32}, host);
  absl::StatusOr<Device>& device = entry->second;
  if (is_new) {
    absl::StatusOr<std::unique_ptr<Accelerator>> gpu = OpenGpu(ordinal, allows_tf32);
    if (gpu.ok()) {
      device->accelerator = gpu->release();
    } else {
      device = gpu.status();
      Log([&] { return "the GPU is not used: " + gpu.status().ToString(); });
    }
  }
  RETURN_IF_ERROR(WithContext(device.status(), "the GPU cannot be used"));
  return &*device;
}

absl::Status ChooseDevice(const Settings& settings, SessionOptions& options) {
  ASSIGN_OR_RETURN(const Device* host, ChooseHost(settings));
  ASSIGN_OR_RETURN(const bool tf32, Switch(settings.tf32, "RUNNEL_TF32", false));
  const char* variable = FromEnvironment("RUNNEL_DEVICE");
  const std::string name = settings.device.value_or(variable == nullptr ? "auto" : variable);
  if (name != "auto" && name != "cpu" && name != "gpu")
    return InvalidArgument("%s is '%s', but must be auto, cpu or gpu",
                           settings.device.has_value() ? "the device" : "RUNNEL_DEVICE", name);
  options.device = options.host_device = host;
  options.gpu_memory_fraction = settings.gpu_memory_fraction;
  // As with the other settings, the program's own word counts before the environment's.
  if (name == "cpu" || (!settings.allows_gpu && settings.device != "gpu")) return absl::OkStatus();
  if (name == "gpu") {
    ASSIGN_OR_RETURN(options.device, WithGpu(*host, settings.gpu_ordinal, tf32));
  } else if (HasGpuBackEnd()) {
    options.find_gpu = [host, ordinal = settings.gpu_ordinal, tf32]() -> const Device* {
      const Device* gpu = WithGpu(*host, ordinal, tf32).value_or(nullptr);
      return gpu != nullptr && gpu->accelerator->is_usable() ? gpu : nullptr;
    };
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const RegionCompiler>> ChooseCompiler(
    const Settings& settings, const SessionOptions& session) {
  const auto open = [&](jit::Options::Mode mode) {
    return OpenCompiler({mode, session.is_deterministic});
  };
  const char* variable = FromEnvironment("RUNNEL_JIT");
  const std::string name = settings.jit.value_or(variable == nullptr ? "auto" : variable);
  if (name == "off") return nullptr;
  if (name == "auto") return open(jit::Options::Mode::kAuto);
  if (name == "always") return open(jit::Options::Mode::kAlways);
  if (name == "require") return open(jit::Options::Mode::kRequire);
  return InvalidArgument("%s is '%s', but must be auto, off, always or require",
                         settings.jit.has_value() ? "the option jit" : "RUNNEL_JIT", name);
}

}  // namespace

absl::StatusOr<Precision> ChoosePrecision(const Settings& settings) {
  const char* variable = FromEnvironment("RUNNEL_PRECISION");
  const std::string name = settings.precision.value_or(variable == nullptr ? "exact" : variable);
  const std::optional<Precision> precision = PrecisionNamed(name);
  if (!precision.has_value())
    return InvalidArgument("%s is '%s', but must be exact, bfloat16 or int8",
                           settings.precision.has_value() ? "the precision" : "RUNNEL_PRECISION",
                           name);
  return *precision;
}

const Device& CpuDevice() {
  // Never destroyed, since a host may run sessions from its own static destructors.
  static const Device* const device = [] {
    auto* made = new Device(MakeCpuDevice());
    RegisterCustomKernels(made->kernels);
    return made;
  }();
  return *device;
}

absl::StatusOr<SessionOptions> MakeSessionOptions(const Settings& settings) {
  SessionOptions options;
  ASSIGN_OR_RETURN(options.threads, Number(settings.threads, "RUNNEL_THREADS", TensorFlowThreads(),
                                           0, ThreadPool::kMaxSize));
  RETURN_IF_ERROR(ChooseLimits(settings, options));
  ASSIGN_OR_RETURN(options.optimize, Switch(settings.optimize, "RUNNEL_OPTIMIZE", true));
  RETURN_IF_ERROR(ChooseDevice(settings, options));
  ASSIGN_OR_RETURN(options.is_deterministic, ChooseDeterminism(settings));
  options.files.allowed_folder = Folder(settings.allowed_folder, "RUNNEL_ALLOWED_FOLDER");
  if (const std::string cache = Folder(settings.code_cache, "RUNNEL_CODE_CACHE"); !cache.empty()) {
    ASSIGN_OR_RETURN(options.code_cache, CodeCache::Open(cache));
  }
  ASSIGN_OR_RETURN(options.compiler, ChooseCompiler(settings, options));
  return options;
}

}  // namespace runnel
