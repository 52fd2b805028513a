#include "api/c/c_status.h"

#include "api/engine/guard.h"

namespace runnel {

void Report(TF_Status* status, absl::FunctionRef<absl::Status()> body) {
  const absl::Status outcome = Guard(body);
  if (status == nullptr) return;
  status->code = static_cast<TF_Code>(outcome.code());
  status->message = outcome.message();
}

}  // namespace runnel

TF_Status* TF_NewStatus() { return new TF_Status; }

void TF_DeleteStatus(TF_Status* status) { delete status; }

void TF_SetStatus(TF_Status* status, TF_Code code, const char* message) {
  *status = {code, code == TF_OK || message == nullptr ? "" : message};
}

TF_Code TF_GetCode(const TF_Status* status) { return status->code; }

const char* TF_Message(const TF_Status* status) { return status->message.c_str(); }
