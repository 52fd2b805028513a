#ifndef RUNNEL_API_C_C_OPTIONS_H_
#define RUNNEL_API_C_C_OPTIONS_H_

#include <chrono>
#include <string>

#include "absl/status/statusor.h"
#include "api/engine/settings.h"
#include "tensorflow/c/c_api.h"

struct TF_SessionOptions {
  runnel::Settings settings;
  // These come from a ConfigProto, and are 0 if it does not set them.
  int config_threads = 0;
  std::chrono::milliseconds timeout{0};
  std::string target;
  absl::Status first_error;
};

namespace runnel {

// Null gives the defaults.
absl::StatusOr<SessionOptions> SessionOptionsOf(const TF_SessionOptions* options);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_OPTIONS_H_
