#include "api/c/c_status.h"

#include <new>
#include <string_view>

#include "api/engine/guard.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {

namespace {

void SetMessage(TF_Status& status, std::string_view message) {
  if (!status.payloads.empty()) status.payloads.clear();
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

void TF_SetStatusFromIOError(TF_Status* status, int error_number, const char* context) {
  runnel::Report(status, [&] { return absl::ErrnoToStatus(error_number, context); });
}

void TF_SetPayload(TF_Status* status, const char* key, const char* value) {
  if (status->code == TF_OK) return;
  // Without the memory for a payload, the status still has its code and its message.
  absl::Status ignored;
  runnel::Defer(ignored, [&] { status->payloads[key] = value; });
}

void TF_ForEachPayload(const TF_Status* status, TF_PayloadVisitor visitor, void* argument) {
  for (const auto& [key, value] : status->payloads) visitor(key.c_str(), value.c_str(), argument);
}

TF_Code TF_GetCode(const TF_Status* status) { return status->code; }

const char* TF_Message(const TF_Status* status) { return status->message.c_str(); }

void TF_MakeInternalErrorStatus(TF_Status* status, const char* message) {
  TF_SetStatus(status, TF_INTERNAL, message);
}

// TensorFlow's headers also declare these under the names of its support library.
#define RUNNEL_STATUS_ALIAS(name)           \
  extern "C" decltype(TF_##name) TSL_##name \
      __attribute__((alias("TF_" #name), visibility("default")))
RUNNEL_STATUS_ALIAS(NewStatus);
RUNNEL_STATUS_ALIAS(DeleteStatus);
RUNNEL_STATUS_ALIAS(SetStatus);
RUNNEL_STATUS_ALIAS(SetStatusFromIOError);
RUNNEL_STATUS_ALIAS(SetPayload);
RUNNEL_STATUS_ALIAS(ForEachPayload);
RUNNEL_STATUS_ALIAS(GetCode);
RUNNEL_STATUS_ALIAS(Message);
#undef RUNNEL_STATUS_ALIAS
