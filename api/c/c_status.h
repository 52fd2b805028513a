#ifndef RUNNEL_API_C_C_STATUS_H_
#define RUNNEL_API_C_C_STATUS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "tensorflow/c/c_api.h"

struct TF_Status {
  TF_Code code = TF_OK;
  std::string message;
};

namespace runnel {

// Runs `body`, and puts its outcome in `status`, unless that is null.
void Report(TF_Status* status, absl::FunctionRef<absl::Status()> body);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_STATUS_H_
