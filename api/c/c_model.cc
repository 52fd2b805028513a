// Models that are run by signature.

#include <atomic>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "api/c/c_options.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/engine/check_signatures.h"
#include "api/engine/model.h"
#include "framework/base/errors.h"
#include "framework/execution/resource_table.h"
#include "runnel/c_api.h"

struct RunnelModel {
  // A signature as the client sees it, with what that points to.
  struct Entry : RunnelSignature {
    const runnel::Signature* signature;
    std::vector<RunnelTensorSpec> input_specs, output_specs;
  };

  runnel::LoadedModel model;
  std::vector<Entry> entries;
};

namespace runnel {

namespace {

std::vector<RunnelTensorSpec> SpecsOf(const std::map<std::string, TensorInfo>& tensors) {
  std::vector<RunnelTensorSpec> specs;
  for (const auto& [key, info] : tensors) {
    specs.push_back({key.c_str(), info.tensor.c_str(), static_cast<TF_DataType>(info.dtype),
                     info.shape.has_rank() ? info.shape.rank() : -1, info.shape.dims().data()});
  }
  return specs;
}

void ListSignatures(RunnelModel& model) {
  for (const auto& [name, signature] : model.model.meta().signatures) {
    RunnelModel::Entry entry = {
        {}, &signature, SpecsOf(signature.inputs), SpecsOf(signature.outputs)};
    static_cast<RunnelSignature&>(entry) = {
        name.c_str(), static_cast<int>(entry.input_specs.size()), entry.input_specs.data(),
        static_cast<int>(entry.output_specs.size()), entry.output_specs.data()};
    model.entries.push_back(std::move(entry));
  }
}

absl::Status CheckLoaded(const RunnelModel* model) {
  return model != nullptr
             ? absl::OkStatus()
             : InvalidArgument("the model is null; check the status of Runnel_LoadModel");
}

absl::StatusOr<const Signature*> SignatureOf(const RunnelModel* model,
                                             const RunnelSignature* signature) {
  RETURN_IF_ERROR(CheckLoaded(model));
  for (const RunnelModel::Entry& entry : model->entries) {
    if (&entry == signature) return entry.signature;
  }
  return InvalidArgument(
      "the signature is not one of this model's; get it from Runnel_FindSignature");
}

absl::StatusOr<LoadedModel::Tensors> InputsOf(const Signature& signature,
                                              TF_Tensor* const* inputs) {
  LoadedModel::Tensors tensors;
  for (const auto& [key, info] : signature.inputs) {
    if (const TF_Tensor* input = *inputs++) {
      ASSIGN_OR_RETURN(tensors[key], FromC(*input));
    }
  }
  return tensors;
}

RunOptions OptionsOf(const RunnelLimits* limits) {
  static_assert(sizeof(std::atomic<bool>) == sizeof(bool) &&
                std::atomic<bool>::is_always_lock_free);
  RunOptions options;
  if (limits != nullptr) {
    options.limits.cancelled = reinterpret_cast<const std::atomic<bool>*>(limits->cancelled);
    if (limits->timeout_ms != 0)
      options.limits.deadline = DeadlineAfter(std::chrono::milliseconds(limits->timeout_ms));
  }
  return options;
}

absl::StatusOr<LoadedModel::Tensors> Run(const RunnelModel* model, const RunnelSignature* given,
                                         TF_Tensor* const* inputs, const RunnelLimits* limits) {
  ASSIGN_OR_RETURN(const Signature* signature, SignatureOf(model, given));
  ASSIGN_OR_RETURN(const LoadedModel::Tensors tensors, InputsOf(*signature, inputs));
  return model->model.Run(*signature, tensors, OptionsOf(limits));
}

absl::Status RunSome(const LoadedModel& model, const Signature& signature, TF_Tensor* const* inputs,
                     const bool* wanted, TF_Tensor** outputs, const RunnelLimits* limits) {
  absl::InlinedVector<Edge, 4> feeds, fetches;
  absl::InlinedVector<Tensor, 4> values;
  for (const auto& [key, info] : signature.inputs) {
    const TF_Tensor* const input = *inputs++;
    if (input == nullptr) continue;
    if (info.dtype != DataType::kInvalid && input->dtype != info.dtype)
      return InvalidArgument("input '%s' is %v, but must be %v", key, input->dtype, info.dtype);
    ASSIGN_OR_RETURN(feeds.emplace_back(), model.graph().FindTensor(info.tensor));
    ASSIGN_OR_RETURN(values.emplace_back(), FromC(*input));
  }
  for (int i = 0; const auto& [key, info] : signature.outputs) {
    if (!wanted[i++]) continue;
    ASSIGN_OR_RETURN(fetches.emplace_back(), model.graph().FindTensor(info.tensor));
  }
  std::vector<Tensor> results(fetches.size());
  RETURN_IF_ERROR(model.session().Run({feeds, fetches}, values, results, OptionsOf(limits)));
  absl::InlinedVector<TF_Tensor*, 4> made(results.size());
  RETURN_IF_ERROR(HandOver(results, made.data()));
  for (size_t i = 0, next = 0; i < signature.outputs.size(); ++i) {
    if (wanted[i]) outputs[i] = made[next++];
  }
  return absl::OkStatus();
}

absl::Status CheckRoom(const std::string& key, const Tensor& result, const TF_Tensor& room) {
  if (room.replaces_clients_memory) {
    return InvalidArgument(
        "the tensor for output '%s' is a copy that TF_NewTensor made of unaligned memory; give it "
        "a null deallocator, or use TF_AllocateTensor",
        key);
  }
  if (!kPlainTypes.contains(result.dtype()))
    return InvalidArgument("output '%s' is %v, which only Runnel_Run can give", key,
                           result.dtype());
  if (room.dtype == result.dtype() && room.bytes >= result.byte_size()) return absl::OkStatus();
  return InvalidArgument("output '%s' is %s, of %d bytes, but its tensor has %d bytes of %v", key,
                         result.Describe(), result.byte_size(), room.bytes, room.dtype);
}

}  // namespace

}  // namespace runnel

using runnel::Report;

RunnelModel* Runnel_LoadModel(const char* path, const char* const* tags, int num_tags,
                              const TF_SessionOptions* options, TF_Status* status) {
  return Report<RunnelModel*>(status, nullptr, [&]() -> absl::StatusOr<RunnelModel*> {
    if (path == nullptr) return runnel::InvalidArgument("the model's path is null");
    std::optional<std::vector<std::string>> wanted;
    if (tags != nullptr) wanted.emplace(tags, tags + std::max(num_tags, 0));
    auto model = std::make_unique<RunnelModel>();
    ASSIGN_OR_RETURN(model->model, runnel::LoadedModel::Read(path, wanted));
    ASSIGN_OR_RETURN(runnel::SessionOptions resolved, runnel::SessionOptionsOf(options));
    resolved.resources = std::make_shared<runnel::ResourceTable>();  // CheckSignatures reads it.
    RETURN_IF_ERROR(model->model.Open(resolved));
    runnel::ListSignatures(*model);
    return model.release();
  });
}

void Runnel_DeleteModel(RunnelModel* model) { delete model; }

const RunnelSignature* Runnel_SignatureAt(const RunnelModel* model, int index) {
  return model != nullptr && index >= 0 && index < std::ssize(model->entries)
             ? &model->entries[index]
             : nullptr;
}

const RunnelSignature* Runnel_FindSignature(const RunnelModel* model, const char* name,
                                            TF_Status* status) {
  return Report<const RunnelSignature*>(
      status, nullptr, [&]() -> absl::StatusOr<const RunnelSignature*> {
        RETURN_IF_ERROR(runnel::CheckLoaded(model));
        ASSIGN_OR_RETURN(const runnel::Signature* found,
                         model->model.FindSignature(name == nullptr ? "" : name));
        return &*std::ranges::find(model->entries, found, &RunnelModel::Entry::signature);
      });
}

int Runnel_FindInput(const RunnelModel* model, const RunnelSignature* signature, const char* key,
                     TF_Status* status) {
  return Report<int>(status, -1, [&]() -> absl::StatusOr<int> {
    ASSIGN_OR_RETURN(const runnel::Signature* found, runnel::SignatureOf(model, signature));
    RETURN_IF_ERROR(runnel::FindInput(*found, key).status());
    return static_cast<int>(std::distance(found->inputs.begin(), found->inputs.find(key)));
  });
}

void Runnel_Cancel(bool* cancelled) { std::atomic_ref(*cancelled).store(true); }

void Runnel_Run(const RunnelModel* model, const RunnelSignature* signature,
                TF_Tensor* const* inputs, TF_Tensor** outputs, const RunnelLimits* limits,
                TF_Status* status) {
  if (signature != nullptr) std::fill_n(outputs, signature->num_outputs, nullptr);
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(runnel::LoadedModel::Tensors named,
                     runnel::Run(model, signature, inputs, limits));
    std::vector<runnel::Tensor> results;
    for (auto& [key, result] : named) results.push_back(std::move(result));
    return runnel::HandOver(results, outputs);
  });
}

void Runnel_RunInto(const RunnelModel* model, const RunnelSignature* signature,
                    TF_Tensor* const* inputs, TF_Tensor* const* outputs, const RunnelLimits* limits,
                    TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::LoadedModel::Tensors results,
                     runnel::Run(model, signature, inputs, limits));
    for (int i = 0; const auto& [key, result] : results) {
      if (const TF_Tensor* room = outputs[i++])
        RETURN_IF_ERROR(runnel::CheckRoom(key, result, *room));
    }
    for (int i = 0; const auto& [key, result] : results) {
      TF_Tensor* const room = outputs[i++];
      if (room == nullptr) continue;
      room->shape = result.shape();
      std::copy_n(result.data<char>(), result.byte_size(), static_cast<char*>(room->data));
    }
    return absl::OkStatus();
  });
}

void Runnel_RunSome(const RunnelModel* model, const RunnelSignature* signature,
                    TF_Tensor* const* inputs, const bool* wanted, TF_Tensor** outputs,
                    const RunnelLimits* limits, TF_Status* status) {
  if (signature != nullptr) std::fill_n(outputs, signature->num_outputs, nullptr);
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Signature* found, runnel::SignatureOf(model, signature));
    return runnel::RunSome(model->model, *found, inputs, wanted, outputs, limits);
  });
}

void Runnel_CheckSignatures(const RunnelModel* model, TF_Status* const* statuses) {
  std::vector<absl::Status> reasons;
  for (size_t i = 0; model != nullptr && i < model->entries.size(); ++i) {
    Report(statuses[i], [&] {
      if (reasons.empty()) reasons = runnel::CheckSignatures(model->model);
      return reasons[i];
    });
  }
}

void Runnel_Prepare(const RunnelModel* model, const RunnelSignature* signature,
                    TF_Tensor* const* inputs, TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Signature* found, runnel::SignatureOf(model, signature));
    ASSIGN_OR_RETURN(const runnel::LoadedModel::Tensors tensors, runnel::InputsOf(*found, inputs));
    return model->model.Prepare(*found, tensors).status();
  });
}
