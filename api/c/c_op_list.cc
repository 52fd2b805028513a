// The ops that Runnel has.

#include <optional>
#include <vector>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "api/engine/custom_ops.h"
#include "common_runtime/formats/fragments.h"
#include "framework/errors.h"

namespace runnel {

namespace {

// Runnel's own ops start with an underscore.
std::vector<const OpDef*> PublicOps(std::optional<std::string_view> only = {}) {
  std::vector<const OpDef*> ops;
  for (const auto& [name, op] : KnownOps().ops()) {
    if (!name.starts_with('_') && name == only.value_or(name)) ops.push_back(&op);
  }
  return ops;
}

TF_Buffer* NewBuffer(TF_Status* status, absl::FunctionRef<std::string()> bytes) {
  return ReportNew<TF_Buffer>(status, [&]() -> absl::StatusOr<TF_Buffer> {
    TF_Buffer buffer = {};
    RETURN_IF_ERROR(FillBuffer(&buffer, bytes()));
    return buffer;
  });
}

}  // namespace

}  // namespace runnel

void TF_GraphGetOpDef(TF_Graph* graph, const char* op, TF_Buffer* op_def, TF_Status* status) {
  runnel::Report(status, [&] {
    const runnel::OpDef* def = graph->graph->model()->Read().library.FindOp(op);
    if (def == nullptr) return runnel::NotFound("Runnel has no op or function named %s", op);
    return runnel::FillBuffer(op_def, runnel::SerializeOpDef(*def));
  });
}

TF_Buffer* TF_GetAllOpList() {
  return runnel::NewBuffer(nullptr, [] { return runnel::SerializeOpList(runnel::PublicOps()); });
}

TF_Buffer* TF_GetAllRegisteredKernels(TF_Status* status) {
  return runnel::NewBuffer(status, [] { return runnel::SerializeKernelList(runnel::PublicOps()); });
}

TF_Buffer* TF_GetRegisteredKernelsForOp(const char* op, TF_Status* status) {
  return runnel::NewBuffer(status,
                           [&] { return runnel::SerializeKernelList(runnel::PublicOps(op)); });
}
