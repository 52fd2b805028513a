#ifndef RUNNEL_API_C_C_BUFFER_H_
#define RUNNEL_API_C_C_BUFFER_H_

#include <string_view>

#include "absl/status/status.h"
#include "tensorflow/c/c_api.h"

namespace runnel {

// Empty for a null buffer.
std::string_view BytesOf(const TF_Buffer* buffer);

// Gives `buffer`, which must be empty, a copy of `bytes`.
absl::Status FillBuffer(TF_Buffer* buffer, std::string_view bytes);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_BUFFER_H_
