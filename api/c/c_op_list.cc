// The ops that Runnel has.

#include <optional>
#include <vector>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "api/engine/custom_ops.h"
#include "common_runtime/formats/api_defs.h"
#include "common_runtime/formats/fragments.h"
#include "framework/errors.h"

struct TF_ApiDefMap {
  runnel::ApiDefs defs;
};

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

TF_Buffer* NewBuffer(TF_Status* status, absl::FunctionRef<absl::StatusOr<std::string>()> make) {
  return ReportNew<TF_Buffer>(status, [&]() -> absl::StatusOr<TF_Buffer> {
    TF_Buffer buffer = {};
    ASSIGN_OR_RETURN(const std::string bytes, make());
    RETURN_IF_ERROR(FillBuffer(&buffer, bytes));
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

TF_ApiDefMap* TF_NewApiDefMap(TF_Buffer* op_list, TF_Status* status) {
  return runnel::ReportNew<TF_ApiDefMap>(status, [&]() -> absl::StatusOr<TF_ApiDefMap> {
    ASSIGN_OR_RETURN(runnel::ApiDefs defs, runnel::ApiDefs::ForOpList(runnel::BytesOf(op_list)));
    return TF_ApiDefMap{std::move(defs)};
  });
}

void TF_DeleteApiDefMap(TF_ApiDefMap* map) { delete map; }

void TF_ApiDefMapPut(TF_ApiDefMap* map, const char* text, size_t length, TF_Status* status) {
  runnel::Report(status, [&] { return map->defs.Amend({text, length}); });
}

TF_Buffer* TF_ApiDefMapGet(TF_ApiDefMap* map, const char* op, size_t length, TF_Status* status) {
  return runnel::NewBuffer(status, [&] { return map->defs.Find({op, length}); });
}
