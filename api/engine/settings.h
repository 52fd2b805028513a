#ifndef RUNNEL_API_ENGINE_SETTINGS_H_
#define RUNNEL_API_ENGINE_SETTINGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common_runtime/session/session.h"
#include "framework/ops/precision.h"

namespace runnel {

// What a user can choose. Whatever is not set comes from the RUNNEL_ environment variable of that
// name, then from TensorFlow's variable for the same thing, and otherwise has its default.
struct Settings {
  std::optional<int> threads = {};
  std::optional<bool> onednn = {};
  std::optional<bool> optimize = {};
  std::optional<std::string> device = {};  // "auto", "cpu" or "gpu".
  std::optional<bool> tf32 = {};
  std::optional<std::string> precision = {};  // "exact", "bfloat16" or "int8".
  std::optional<std::string> jit = {};        // "auto", "off", "always" or "require".
  std::optional<bool> deterministic = {};
  std::optional<std::string> allowed_folder = {};
  std::optional<std::string> code_cache = {};
  std::optional<int64_t> max_memory_mb = {};
  std::optional<int64_t> max_call_depth = {};
  std::optional<int64_t> max_nesting = {};
  std::optional<int64_t> timeout_ms = {};
  // These have no variables. A host's ConfigProto sets them.
  bool allows_gpu = true;
  int gpu_ordinal = 0;
  double gpu_memory_fraction = 1;
};

// That of the settings, or else of the environment.
absl::StatusOr<Precision> ChoosePrecision(const Settings& settings);

// The CPU with Runnel's own kernels, which is enough to look at a model.
const Device& CpuDevice();

// Puts kernels and devices together as the settings ask. A malformed variable is an error.
absl::StatusOr<SessionOptions> MakeSessionOptions(const Settings& settings);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_SETTINGS_H_
