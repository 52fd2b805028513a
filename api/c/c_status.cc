#include "api/c/c_status.h"

#include <new>
#include <string_view>

#include "api/engine/guard.h"

namespace runnel {

namespace {

void SetMessage(TF_Status& status, std::string_view message) {
  try {
    status.message = message;
  } catch (const std::bad_alloc&) {
    status.message.clear();
  }
}

}  // namespace

void Report(TF_Status* status, absl::FunctionRef<absl::Status()> body) {
  const absl::Status outcome = Guard(body);
  if (status == nullptr) return;
  status->code = static_cast<TF_Code>(outcome.code());
  SetMessage(*status, outcome.message());
}

void Defer(absl::Status& first_error, absl::FunctionRef<void()> body) {
  first_error.Update(Guard([&] {
    body();
    return absl::OkStatus();
  }));
}

}  // namespace runnel

TF_Status* TF_NewStatus() { return new (std::nothrow) TF_Status; }

void TF_DeleteStatus(TF_Status* status) { delete status; }

void TF_SetStatus(TF_Status* status, TF_Code code, const char* message) {
  status->code = code;
  runnel::SetMessage(*status, code == TF_OK || message == nullptr ? "" : message);
}

TF_Code TF_GetCode(const TF_Status* status) { return status->code; }

const char* TF_Message(const TF_Status* status) { return status->message.c_str(); }
