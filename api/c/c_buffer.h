#ifndef RUNNEL_API_C_C_BUFFER_H_
#define RUNNEL_API_C_C_BUFFER_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tensorflow/c/c_api.h"
#include "tensorflow/c/tf_status.h"

namespace runnel {

// Empty for a null buffer.
std::string_view BytesOf(const TF_Buffer* buffer);

// Gives `buffer`, which must be empty, a copy of `bytes`.
absl::Status FillBuffer(TF_Buffer* buffer, std::string_view bytes);

// A new buffer with what `make` gives, or else null.
TF_Buffer* NewBuffer(TF_Status* status, absl::FunctionRef<absl::StatusOr<std::string>()> make);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_BUFFER_H_
