#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "api/c/c_session.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "common_runtime/session/partial_run.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api.h"

namespace runnel {
namespace {

absl::Status RunStep(TF_Session& session, const std::string& handle, ClientRequest& request) {
  std::shared_ptr<TF_Session::Partial> partial;
  {
    const absl::MutexLock lock(session.mutex);
    if (const auto found = session.partial_runs.find(handle); found != session.partial_runs.end())
      partial = found->second;
  }
  const absl::Status unknown =
      InvalidArgument("the partial run has ended, or was never set up; call TF_SessionPRunSetup");
  if (partial == nullptr) return unknown;
  const absl::MutexLock step_lock(partial->mutex);
  if (partial->run == nullptr) return unknown;
  const absl::Status status =
      partial->run->Step(request.feeds, request.values, request.fetches, request.results,
                         {.limits = {.cancelled = &session.is_closed}});
  if (partial->run->is_over()) {
    partial->run = nullptr;
    const absl::MutexLock lock(session.mutex);
    session.partial_runs.erase(handle);
  }
  return status;
}

}  // namespace
}  // namespace runnel

void TF_SessionPRunSetup(TF_Session* session, const TF_Output* inputs, int num_inputs,
                         const TF_Output* outputs, int num_outputs,
                         const TF_Operation* const* targets, int num_targets, const char** handle,
                         TF_Status* status) {
  *handle = runnel::Report<const char*>(status, nullptr, [&]() -> absl::StatusOr<const char*> {
    runnel::ClientRequest request;
    RETURN_IF_ERROR(
        request.Resolve(session, inputs, num_inputs, outputs, num_outputs, targets, num_targets));
    if (session->is_closed) return absl::CancelledError("the session is closed");
    if (num_outputs + num_targets == 0)
      return runnel::InvalidArgument("a partial run needs an output or a target");
    auto partial = std::make_shared<TF_Session::Partial>();
    {
      const absl::MutexLock lock(partial->mutex);
      partial->run = std::make_unique<runnel::PartialRun>(
          *session->session, runnel::Request{request.feeds, request.fetches, request.targets});
    }
    const absl::MutexLock lock(session->mutex);
    const std::string name = absl::StrCat("partial run ", ++session->partial_runs_begun);
    session->partial_runs[name] = std::move(partial);
    return strdup(name.c_str());
  });
}

void TF_SessionPRun(TF_Session* session, const char* handle, const TF_Output* inputs,
                    TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                    TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                    int num_targets, TF_Status* status) {
  std::fill_n(output_values, num_outputs, nullptr);
  runnel::Report(status, [&]() -> absl::Status {
    runnel::ClientRequest request;
    RETURN_IF_ERROR(
        request.Resolve(session, inputs, num_inputs, outputs, num_outputs, targets, num_targets));
    RETURN_IF_ERROR(request.Bind(input_values));
    RETURN_IF_ERROR(runnel::RunStep(*session, handle == nullptr ? "" : handle, request));
    return runnel::HandOver(request.results, output_values);
  });
}

void TF_DeletePRunHandle(const char* handle) { std::free(const_cast<char*>(handle)); }
