#ifndef RUNNEL_API_CC_RUNNEL_INTERNAL_MODEL_H_
#define RUNNEL_API_CC_RUNNEL_INTERNAL_MODEL_H_

// The definitions of runnel::Model, which only runnel.h includes.

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runnel/c_api.h"
#include "runnel/internal/tensors.h"
#include "runnel/runnel.h"

namespace runnel {
namespace internal {

inline std::map<std::string, ArraySpec> SpecsOf(const RunnelTensorSpec* specs, int count) {
  std::map<std::string, ArraySpec> named;
  for (const RunnelTensorSpec* spec = specs; spec != specs + count; ++spec) {
    named[spec->key].type = ElementTypeFor(spec->dtype);
    if (spec->num_dims >= 0)
      named[spec->key].shape.emplace(spec->dims, spec->dims + spec->num_dims);
  }
  return named;
}

// A signature, with tensors in the order of its inputs.
struct Call {
  const RunnelSignature* signature;
  std::vector<TF_Tensor*> inputs;
  std::vector<Owned<TF_Tensor>> owned;
};

inline Result<Call> Bind(const RunnelModel* model, const std::string& signature,
                         const Arrays& inputs, const CStatus& status) {
  Call call = {Runnel_FindSignature(model, signature.c_str(), status.get()), {}, {}};
  if (!status.ok()) return status.ToStatus();
  call.inputs.resize(static_cast<size_t>(call.signature->num_inputs));
  for (const auto& [key, array] : inputs) {
    const int index = Runnel_FindInput(model, call.signature, key.c_str(), status.get());
    if (!status.ok()) return status.ToStatus();
    Result<Owned<TF_Tensor>> tensor = TensorOf("input '" + key + "'", array, Elements::kBorrow);
    if (!tensor) return tensor.status();
    call.inputs[static_cast<size_t>(index)] = call.owned.emplace_back(*std::move(tensor)).get();
  }
  return {std::move(call)};
}

}  // namespace internal

inline Result<Model> Model::Load(const std::string& path, const LoadOptions& options) {
  const internal::Owned<TF_SessionOptions> settings(TF_NewSessionOptions(),
                                                    TF_DeleteSessionOptions);
  if (options.threads) Runnel_SetThreads(settings.get(), *options.threads);
  if (options.onednn) Runnel_SetOneDnn(settings.get(), *options.onednn);
  if (options.optimize) Runnel_SetOptimize(settings.get(), *options.optimize);
  if (options.device) Runnel_SetDevice(settings.get(), options.device->c_str());
  if (options.tf32) Runnel_SetTf32(settings.get(), *options.tf32);
  if (options.precision) Runnel_SetPrecision(settings.get(), options.precision->c_str());
  if (options.jit) Runnel_SetJit(settings.get(), options.jit->c_str());
  if (options.deterministic) Runnel_SetDeterministic(settings.get(), *options.deterministic);
  if (options.allowed_folder)
    Runnel_SetAllowedFolder(settings.get(), options.allowed_folder->c_str());
  if (options.code_cache) Runnel_SetCodeCache(settings.get(), options.code_cache->c_str());
  if (options.max_memory_mb) Runnel_SetMaxMemoryMb(settings.get(), *options.max_memory_mb);
  if (options.max_call_depth) Runnel_SetMaxCallDepth(settings.get(), *options.max_call_depth);
  if (options.max_nesting) Runnel_SetMaxNesting(settings.get(), *options.max_nesting);
  if (options.timeout_ms) Runnel_SetTimeoutMs(settings.get(), *options.timeout_ms);
  std::vector<const char*> tags;
  if (options.tags) {
    for (const std::string& tag : *options.tags) tags.push_back(tag.c_str());
    tags.push_back(nullptr);  // So that no tags are still an array.
  }
  const internal::CStatus status;
  Model model;
  model.model_.reset(
      Runnel_LoadModel(path.c_str(), options.tags ? tags.data() : nullptr,
                       static_cast<int>(tags.size()) - 1, settings.get(), status.get()),
      Runnel_DeleteModel);
  if (!status.ok()) return status.ToStatus();
  const auto specs = std::make_shared<std::map<std::string, SignatureSpec>>();
  for (int i = 0; const RunnelSignature* signature = Runnel_SignatureAt(model.model_.get(), i);
       ++i) {
    (*specs)[signature->name] = {internal::SpecsOf(signature->inputs, signature->num_inputs),
                                 internal::SpecsOf(signature->outputs, signature->num_outputs)};
  }
  model.signatures_ = specs;
  return model;
}

inline Result<Arrays> Model::Run(const Arrays& inputs, const CallOptions& options) const {
  const internal::CStatus status;
  const Result<internal::Call> call =
      internal::Bind(model_.get(), options.signature, inputs, status);
  if (!call) return call.status();
  RunnelLimits limits = {0, reinterpret_cast<const bool*>(options.cancelled)};
  // In C, a timeout of zero is none.
  if (options.timeout)
    limits.timeout_ms = options.timeout->count() > 0 ? options.timeout->count() : -1;
  std::vector<TF_Tensor*> results(static_cast<size_t>(call->signature->num_outputs));
  Runnel_Run(model_.get(), call->signature, call->inputs.data(), results.data(), &limits,
             status.get());
  if (!status.ok()) return status.ToStatus();
  Arrays outputs;
  for (size_t i = 0; i < results.size(); ++i)
    outputs.emplace(call->signature->outputs[i].key,
                    internal::ArrayOf({results[i], TF_DeleteTensor}));
  return outputs;
}

inline Status Model::Prepare(const Arrays& inputs, const CallOptions& options) const {
  const internal::CStatus status;
  const Result<internal::Call> call =
      internal::Bind(model_.get(), options.signature, inputs, status);
  if (!call) return call.status();
  Runnel_Prepare(model_.get(), call->signature, call->inputs.data(), status.get());
  return status.ToStatus();
}

}  // namespace runnel

#endif  // RUNNEL_API_CC_RUNNEL_INTERNAL_MODEL_H_
