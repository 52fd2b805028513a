// The ops that Runnel has.

#include <optional>
#include <vector>

#include "api/c/attr_builder.h"
#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "api/engine/custom_ops.h"
#include "common_runtime/formats/api_defs.h"
#include "common_runtime/formats/fragments.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api_experimental.h"

struct TF_ApiDefMap {
  runnel::ApiDefs defs;
};

struct TF_AttrBuilder : runnel::AttrBuilder {
  std::string op;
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

absl::StatusOr<const OpDef*> FindOp(std::string_view name) {
  if (const OpDef* op = KnownOps().Find(name)) return op;
  return NotFound("Runnel has no op named %s", name);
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

int TF_OpIsStateful(const char* op, TF_Status* status) {
  return runnel::Report<int>(status, 0, [&]() -> absl::StatusOr<int> {
    ASSIGN_OR_RETURN(const runnel::OpDef* def, runnel::FindOp(op));
    return def->is_stateful ? 1 : 0;
  });
}

const char* TF_GetNumberAttrForOpListInput(const char* op, int argument, TF_Status* status) {
  return runnel::Report<const char*>(status, nullptr, [&]() -> absl::StatusOr<const char*> {
    ASSIGN_OR_RETURN(const runnel::OpDef* def, runnel::FindOp(op));
    if (argument < 0 || argument >= std::ssize(def->inputs))
      return runnel::InvalidArgument("%s has no input %d", op, argument);
    const std::string& attr = def->inputs[argument].number_attr;
    if (attr.empty()) return runnel::NotFound("no attribute counts input %d of %s", argument, op);
    return attr.c_str();
  });
}

TF_AttrBuilder* TF_NewAttrBuilder(const char* op) {
  return runnel::OrNull<TF_AttrBuilder>([&] { return new TF_AttrBuilder{{}, op}; });
}

void TF_DeleteAttrBuilder(TF_AttrBuilder* builder) { delete builder; }

void TF_AttrBuilderSetType(TF_AttrBuilder* builder, const char* name, TF_DataType value) {
  builder->SetAttr(name, nullptr, [&] { return runnel::TypeAttr(value); });
}

void TF_AttrBuilderSetTypeList(TF_AttrBuilder* builder, const char* name, const TF_DataType* values,
                               int count) {
  builder->SetAttr(name, nullptr, [&] { return runnel::ListAttr(values, count); });
}

void TF_AttrBuilderCheckCanRunOnDevice(TF_AttrBuilder* builder, const char* device_type,
                                       TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    RETURN_IF_ERROR(builder->first_error);
    ASSIGN_OR_RETURN(const runnel::OpDef* def, runnel::FindOp(builder->op));
    if (const std::string_view type = device_type; type != "CPU" && type != "GPU")
      return runnel::NotFound("there is no device of type '%s'", type);
    for (const auto& [name, value] : builder->attrs) {
      const runnel::AttrDef* attr = def->FindAttr(name);
      if (attr != nullptr && !attr->allowed_types.empty() &&
          !attr->allowed_types.contains(value.type()))
        return runnel::NotFound("%s does not take %s = %s", def->name, name, value.ToString());
    }
    return absl::OkStatus();
  });
}
