#ifndef RUNNEL_API_CC_RUNNEL_INTERNAL_CUSTOM_OP_H_
#define RUNNEL_API_CC_RUNNEL_INTERNAL_CUSTOM_OP_H_

// The definition of runnel::RegisterOp, which only runnel.h includes.

#include <exception>
#include <list>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "runnel/c_api.h"
#include "runnel/internal/tensors.h"
#include "runnel/runnel.h"

namespace runnel {

namespace internal {

inline std::vector<Array> ViewsOf(const TF_Tensor* const* tensors, int count) {
  std::vector<Array> arrays;
  for (int i = 0; i < count; ++i)
    arrays.push_back(ArrayOf({const_cast<TF_Tensor*>(tensors[i]), [](TF_Tensor*) {}}));
  return arrays;
}

inline Status RunOpKernel(const RunnelOpCall& call) {
  const Result<std::vector<Array>> outputs = (*static_cast<const OpKernel*>(call.argument))(
      ViewsOf(call.inputs, call.num_inputs), ViewsOf(call.attributes, call.num_attributes));
  if (!outputs) return outputs.status();
  if (outputs->size() != static_cast<size_t>(call.num_outputs)) {
    return {Code::kInternal, "the kernel gave " + std::to_string(outputs->size()) +
                                 " outputs, and not " + std::to_string(call.num_outputs)};
  }
  for (size_t i = 0; i < outputs->size(); ++i) {
    Result<Owned<TF_Tensor>> tensor =
        TensorOf("output " + std::to_string(i), (*outputs)[i], Elements::kCopy);
    if (!tensor) return tensor.status();
    call.outputs[i] = tensor->release();
  }
  return {};
}

inline void CallOpKernel(const RunnelOpCall* call, TF_Status* status) {
  const Status outcome = RunOpKernel(*call);
  TF_SetStatus(status, static_cast<TF_Code>(outcome.code()), outcome.message().c_str());
}

// Runnel's own standard library could not catch the host's exceptions.
inline void CallOpKernelGuarded(const RunnelOpCall* call, TF_Status* status) {
#ifdef __cpp_exceptions
  try {
    CallOpKernel(call, status);
  } catch (const std::exception& exception) {
    TF_SetStatus(status, TF_INTERNAL, exception.what());
  } catch (...) {
    TF_SetStatus(status, TF_INTERNAL, "the kernel threw an exception");
  }
#else
  CallOpKernel(call, status);
#endif
}

}  // namespace internal

inline Status RegisterOp(const std::string& name, const std::string& signature,
                         const std::vector<std::string>& attributes, OpKernel kernel) {
  std::vector<const char*> specs;
  for (const std::string& attribute : attributes) specs.push_back(attribute.c_str());
  const internal::CStatus status;
  // An op stays for the life of the process.
  static auto* const kernels = new std::list<OpKernel>;
  static auto* const mutex = new std::mutex;
  const std::lock_guard<std::mutex> lock(*mutex);
  OpKernel& kept = kernels->emplace_back(std::move(kernel));
  Runnel_RegisterOp(name.c_str(), signature.c_str(), specs.data(), static_cast<int>(specs.size()),
                    kept ? internal::CallOpKernelGuarded : nullptr, &kept, status.get());
  if (!status.ok()) kernels->pop_back();
  return status.ToStatus();
}

}  // namespace runnel

#endif  // RUNNEL_API_CC_RUNNEL_INTERNAL_CUSTOM_OP_H_
