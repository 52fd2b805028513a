#ifndef RUNNEL_API_C_C_STATUS_H_
#define RUNNEL_API_C_C_STATUS_H_

#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tensorflow/c/c_api.h"

struct TF_Status {
  TF_Code code = TF_OK;
  std::string message;
  std::map<std::string, std::string> payloads;
};

namespace runnel {

// Runs `body`, and puts its outcome in `status`, unless that is null.
void Report(TF_Status* status, absl::FunctionRef<absl::Status()> body);

// For a function that has no status: keeps a failure of `body` for one that has.
void Defer(absl::Status& first_error, absl::FunctionRef<void()> body);

// As Report, and returns the body's value if it has one.
template <typename T>
T Report(TF_Status* status, T on_failure, absl::FunctionRef<absl::StatusOr<T>()> body) {
  T value = on_failure;
  Report(status, [&] {
    const absl::StatusOr<T> result = body();
    value = result.value_or(on_failure);
    return result.status();
  });
  return value;
}

// Likewise, but the value moves to the heap, and a failure gives null.
template <typename T>
T* ReportNew(TF_Status* status, absl::FunctionRef<absl::StatusOr<T>()> body) {
  return Report<T*>(status, nullptr, [&]() -> absl::StatusOr<T*> {
    absl::StatusOr<T> result = body();
    if (!result.ok()) return result.status();
    return new T(*std::move(result));
  });
}

// For a function that has no status, and can only give null.
template <typename T>
T* OrNull(absl::FunctionRef<T*()> make) {
  return Report<T*>(nullptr, nullptr, make);
}

// What a host's callback has put in a status.
inline absl::Status OutcomeOf(const TF_Status& status) {
  return {static_cast<absl::StatusCode>(status.code), status.message};
}

}  // namespace runnel

#endif  // RUNNEL_API_C_C_STATUS_H_
