#include <string>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/json/write_trace.h"
#include "common_runtime/tracing/trace.h"
#include "framework/base/errors.h"
#include "runnel/c_api.h"

void Runnel_StartTrace(TF_Status* status) {
  runnel::Report(status, [] { return runnel::tracing::Start(); });
}

TF_Buffer* Runnel_StopTrace(TF_Status* status) {
  return runnel::NewBuffer(status, []() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const runnel::tracing::Trace trace, runnel::tracing::Stop());
    return runnel::WriteTrace({&trace, 1});
  });
}
