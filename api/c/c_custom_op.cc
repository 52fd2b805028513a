#include <memory>
#include <span>
#include <string>
#include <vector>

#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/engine/custom_ops.h"
#include "framework/base/errors.h"
#include "runnel/c_api.h"

namespace runnel {
namespace {

// Deletes its tensors when it goes.
struct CTensors {
  explicit CTensors(size_t count) : tensors(count) {}
  CTensors(const CTensors&) = delete;
  ~CTensors() {
    for (TF_Tensor* tensor : tensors) TF_DeleteTensor(tensor);
  }

  absl::Status View(std::span<const Tensor> values) {
    std::vector<Tensor> shared(values.begin(), values.end());
    return HandOver(shared, tensors.data());
  }

  std::vector<TF_Tensor*> tensors;
};

absl::Status CallKernel(RunnelKernel kernel, void* argument, std::span<const Tensor> inputs,
                        std::span<const Tensor> attributes, std::span<Tensor> outputs) {
  CTensors c_inputs(inputs.size()), c_attributes(attributes.size()), c_outputs(outputs.size());
  RETURN_IF_ERROR(c_inputs.View(inputs));
  RETURN_IF_ERROR(c_attributes.View(attributes));
  const RunnelOpCall call = {argument,
                             static_cast<int>(inputs.size()),
                             c_inputs.tensors.data(),
                             static_cast<int>(attributes.size()),
                             c_attributes.tensors.data(),
                             static_cast<int>(outputs.size()),
                             c_outputs.tensors.data()};
  TF_Status status;
  kernel(&call, &status);
  RETURN_IF_ERROR(OutcomeOf(status));
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (c_outputs.tensors[i] == nullptr) continue;
    ASSIGN_OR_RETURN(const Tensor borrowed, FromC(*c_outputs.tensors[i]));
    ASSIGN_OR_RETURN(outputs[i], borrowed.Copy());
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace runnel

void Runnel_RegisterOp(const char* name, const char* signature, const char* const* attributes,
                       int num_attributes, RunnelKernel kernel, void* argument, TF_Status* status) {
  runnel::Report(status, [&] {
    if (name == nullptr || signature == nullptr || kernel == nullptr || num_attributes < 0)
      return runnel::InvalidArgument("an op needs a name, a signature and a kernel");
    const std::vector<std::string> specs(attributes, attributes + num_attributes);
    return runnel::RegisterCustomOp(
        name, signature, specs, [=](auto inputs, auto values, auto outputs) {
          return runnel::CallKernel(kernel, argument, inputs, values, outputs);
        });
  });
}
