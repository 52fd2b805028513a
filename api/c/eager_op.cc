#include <utility>

#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_devices.h"
#include "api/c/c_status.h"
#include "api/c/eager_custom_device.h"
#include "api/c/eager_types.h"
#include "api/c/metadata_tracer.h"
#include "common_runtime/formats/fragments.h"
#include "framework/base/errors.h"
#include "framework/base/log.h"
#include "framework/graph/infer_attrs.h"
#include "tensorflow/c/eager/c_api_experimental.h"

namespace runnel {

namespace {

absl::Status AddInputs(TFE_Op& op, bool is_list, TFE_TensorHandle* const* handles, int count) {
  if (count < 0 || std::count(handles, handles + count, nullptr) > 0)
    return InvalidArgument("an input of %s is null", op.def->name);
  GivenArgument& argument = op.arguments.emplace_back();
  argument.is_list = is_list;
  for (int i = 0; i < count; ++i)
    argument.types.push_back(
        op.inputs.emplace_back(std::make_unique<TFE_TensorHandle>(*handles[i]))->tensor.dtype);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Tensor>> Run(const TFE_Op& op, std::span<const Tensor> inputs,
                                        int room) {
  TFE_Context& context = *op.context;
  MetadataTracer tracer;
  const RunOptions options = {.limits = {.cancelled = op.cancelled},
                              .tracer = context.is_traced ? &tracer : nullptr};
  RETURN_IF_ERROR(options.limits.Check());
  absl::StatusOr<std::vector<Tensor>> results =
      context.context.Execute(op.def->name, op.AllAttrs(), inputs, room, options);
  if (options.tracer == nullptr) return results;
  const absl::MutexLock lock(context.mutex);
  if (context.timings.size() < MetadataTracer::kMaxSteps)
    context.timings.insert(context.timings.end(), tracer.timings().begin(), tracer.timings().end());
  return results;
}

// Returns the number of outputs.
absl::StatusOr<int> Execute(TFE_Op& op, TFE_TensorHandle** outputs, int room) {
  RETURN_IF_ERROR(op.first_error);
  ASSIGN_OR_RETURN(const std::shared_ptr<const CustomDevice> custom, CustomDeviceFor(op));
  if (custom != nullptr) {
    TF_Status status;
    custom->callbacks.execute(&op, &room, outputs, &status, custom->info);
    RETURN_IF_ERROR(OutcomeOf(status));
    return room;
  }
  if (op.context->logs_placement) {
    Log([&] {
      const bool has_gpu = op.context->context.options().device->accelerator != nullptr;
      return absl::StrFormat("executing %s on %s", op.def->name,
                             has_gpu ? "the GPU or the CPU, as placement chooses" : kCpuName);
    });
  }
  std::vector<Tensor> inputs;
  for (const std::unique_ptr<TFE_TensorHandle>& input : op.inputs) {
    if (input->custom != nullptr) {
      ASSIGN_OR_RETURN(input->tensor, HostTensorOf(*input));
    }
    ASSIGN_OR_RETURN(inputs.emplace_back(), FromC(input->tensor));
  }
  ASSIGN_OR_RETURN(std::vector<Tensor> results, Run(op, inputs, room));
  std::vector<TF_Tensor> converted;
  for (Tensor& result : results) {
    ASSIGN_OR_RETURN(converted.emplace_back(), ToC(std::move(result)));
  }
  for (TF_Tensor& tensor : converted) *outputs++ = new TFE_TensorHandle{std::move(tensor)};
  return static_cast<int>(converted.size());
}

absl::StatusOr<TFE_Op> MakeOp(TFE_Context* context, const char* name) {
  if (context == nullptr)
    return InvalidArgument("the context is null; check the status of TFE_NewContext");
  std::shared_ptr<const OpDef> def = context->context.FindOp(name);
  if (def == nullptr) return NotFound("Runnel has no op or function named %s", name);
  return TFE_Op{{{}, std::move(def)}, context};
}

std::vector<FunctionRef> FunctionsOf(const TFE_Op* const* ops, int count) {
  std::vector<FunctionRef> functions;
  for (int i = 0; i < count; ++i) functions.push_back({ops[i]->def->name, ops[i]->attrs});
  return functions;
}

}  // namespace

}  // namespace runnel

using runnel::ListAttr;
using runnel::Report;
using runnel::TextOf;

TFE_Op* TFE_NewOp(TFE_Context* context, const char* name, TF_Status* status) {
  return runnel::ReportNew<TFE_Op>(status, [&] { return runnel::MakeOp(context, name); });
}

void TFE_OpReset(TFE_Op* op, const char* name, const char* device, TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    if (op == nullptr) return runnel::InvalidArgument("the op is null");
    // `name` and `device` may be the op's own strings.
    ASSIGN_OR_RETURN(TFE_Op fresh, runnel::MakeOp(op->context, name));
    fresh.device = device == nullptr ? "" : device;
    *op = std::move(fresh);
    return absl::OkStatus();
  });
}

void TFE_DeleteOp(TFE_Op* op) { delete op; }

const char* TFE_OpGetName(const TFE_Op* op, TF_Status* status) {
  return Report<const char*>(status, nullptr, [&] { return op->def->name.c_str(); });
}

TFE_Context* TFE_OpGetContext(const TFE_Op* op, TF_Status* status) {
  return Report<TFE_Context*>(status, nullptr, [&] { return op->context; });
}

void TFE_OpSetDevice(TFE_Op* op, const char* device, TF_Status* status) {
  Report(status, [&] {
    op->device = device == nullptr ? "" : device;
    return absl::OkStatus();
  });
}

const char* TFE_OpGetDevice(const TFE_Op* op, TF_Status* status) {
  return Report<const char*>(status, nullptr, [&] { return op->device.c_str(); });
}

void TFE_OpAddInput(TFE_Op* op, TFE_TensorHandle* input, TF_Status* status) {
  Report(status, [&] { return runnel::AddInputs(*op, /*is_list=*/false, &input, 1); });
}

void TFE_OpAddInputList(TFE_Op* op, TFE_TensorHandle** inputs, int count, TF_Status* status) {
  Report(status, [&] { return runnel::AddInputs(*op, /*is_list=*/true, inputs, count); });
}

int TFE_OpGetFlatInputCount(const TFE_Op* op, TF_Status* status) {
  return Report<int>(status, 0, [&] { return static_cast<int>(op->inputs.size()); });
}

TFE_TensorHandle* TFE_OpGetFlatInput(const TFE_Op* op, int index, TF_Status* status) {
  return Report<TFE_TensorHandle*>(status, nullptr, [&]() -> absl::StatusOr<TFE_TensorHandle*> {
    if (index < 0 || index >= std::ssize(op->inputs))
      return runnel::InvalidArgument("%s has no input %d", op->def->name, index);
    return op->inputs[index].get();
  });
}

int TFE_OpGetInputLength(TFE_Op* op, const char* argument, TF_Status* status) {
  return Report<int>(status, -1, [&] {
    return runnel::ArgumentLength(op->def->inputs, op->AllAttrs(), argument);
  });
}

int TFE_OpGetOutputLength(TFE_Op* op, const char* argument, TF_Status* status) {
  return Report<int>(status, -1, [&] {
    return runnel::ArgumentLength(op->def->outputs, op->AllAttrs(), argument);
  });
}

void TFE_Execute(TFE_Op* op, TFE_TensorHandle** outputs, int* num_outputs, TF_Status* status) {
  *num_outputs =
      Report<int>(status, 0, [&] { return runnel::Execute(*op, outputs, *num_outputs); });
  op->inputs.clear();
  op->arguments.clear();
}

TF_AttrType TFE_OpGetAttrType(TFE_Op* op, const char* name, unsigned char* is_list,
                              TF_Status* status) {
  return Report<TF_AttrType>(status, TF_ATTR_INT, [&]() -> absl::StatusOr<TF_AttrType> {
    const runnel::AttrDef* attr = op->def->FindAttr(name);
    if (attr == nullptr)
      return runnel::InvalidArgument("%s has no attribute '%s'", op->def->name, name);
    *is_list = attr->is_list ? 1 : 0;
    return runnel::AttrTypeOf(attr->kind);
  });
}

TF_AttrType TFE_OpNameGetAttrType(TFE_Context* context, const char* op_name, const char* name,
                                  unsigned char* is_list, TF_Status* status) {
  const std::unique_ptr<TFE_Op> op(TFE_NewOp(context, op_name, status));
  return op == nullptr ? TF_ATTR_INT : TFE_OpGetAttrType(op.get(), name, is_list, status);
}

void TFE_OpSetAttrInt(TFE_Op* op, const char* name, int64_t value) {
  op->SetAttr(name, nullptr, [&] { return value; });
}

void TFE_OpSetAttrFloat(TFE_Op* op, const char* name, float value) {
  op->SetAttr(name, nullptr, [&] { return value; });
}

void TFE_OpSetAttrBool(TFE_Op* op, const char* name, unsigned char value) {
  op->SetAttr(name, nullptr, [&] { return value != 0; });
}

void TFE_OpSetAttrType(TFE_Op* op, const char* name, TF_DataType value) {
  op->SetAttr(name, nullptr, [&] { return runnel::TypeAttr(value); });
}

void TFE_OpSetAttrString(TFE_Op* op, const char* name, const void* value, size_t length) {
  op->SetAttr(name, nullptr, [&] { return TextOf(value, length); });
}

void TFE_OpSetAttrTensor(TFE_Op* op, const char* name, TF_Tensor* value, TF_Status* status) {
  op->SetAttr(name, status, [&] { return runnel::TensorAttr(value); });
}

void TFE_OpSetAttrIntList(TFE_Op* op, const char* name, const int64_t* values, int count) {
  op->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TFE_OpSetAttrFloatList(TFE_Op* op, const char* name, const float* values, int count) {
  op->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TFE_OpSetAttrBoolList(TFE_Op* op, const char* name, const unsigned char* values, int count) {
  op->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TFE_OpSetAttrTypeList(TFE_Op* op, const char* name, const TF_DataType* values, int count) {
  op->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TFE_OpSetAttrStringList(TFE_Op* op, const char* name, const void* const* values,
                             const size_t* lengths, int count) {
  op->SetAttr(name, nullptr, [&] { return runnel::StringListAttr(values, lengths, count); });
}

void TFE_OpSetAttrShape(TFE_Op* op, const char* name, const int64_t* dims, int num_dims,
                        TF_Status* status) {
  op->SetAttr(name, status, [&] { return runnel::ShapeAttr(dims, num_dims); });
}

void TFE_OpSetAttrShapeList(TFE_Op* op, const char* name, const int64_t** dims, const int* num_dims,
                            int count, TF_Status* status) {
  op->SetAttr(name, status, [&] { return runnel::ShapeListAttr(dims, num_dims, count); });
}

void TFE_OpSetAttrFunction(TFE_Op* op, const char* name, const TFE_Op* function) {
  op->SetAttr(name, nullptr, [&] { return runnel::FunctionsOf(&function, 1).front(); });
}

void TFE_OpSetAttrFunctionName(TFE_Op* op, const char* name, const char* function, size_t length) {
  op->SetAttr(name, nullptr, [&] { return runnel::FunctionRef{TextOf(function, length)}; });
}

void TFE_OpSetAttrFunctionList(TFE_Op* op, const char* name, const TFE_Op** functions, int count) {
  op->SetAttr(name, nullptr, [&] { return runnel::FunctionsOf(functions, count); });
}

void TFE_OpSetAttrValueProto(const TFE_Op* op, const char* name, const void* message, size_t length,
                             TF_Status* status) {
  const_cast<TFE_Op*>(op)->SetAttr(name, status,
                                   [&] { return runnel::ParseAttrValue(TextOf(message, length)); });
}

const TFE_OpAttrs* TFE_OpGetAttrs(const TFE_Op* op) { return op; }

void TFE_OpAddAttrs(TFE_Op* op, const TFE_OpAttrs* attrs) {
  runnel::Defer(op->first_error, [&] {
    for (const auto& [name, value] : attrs->AllAttrs()) {
      if (op->attrs.Find(name) == nullptr) op->attrs.Set(name, value);
    }
  });
}

void TFE_OpAttrsSerialize(const TFE_OpAttrs* attrs, TF_Buffer* message, TF_Status* status) {
  Report(status, [&] {
    return runnel::FillBuffer(message,
                              runnel::SerializeFunctionRef({attrs->def->name, attrs->AllAttrs()}));
  });
}
