#include "api/engine/model.h"

#include "api/engine/guard.h"
#include "framework/errors.h"
#include "runnel/runnel.h"

namespace runnel {
namespace {

constexpr TypeSet kArrayTypes = kPlainTypes | TypeSet{DataType::kString};

ElementType ElementTypeFor(DataType dtype) {
  return kArrayTypes.contains(dtype) ? static_cast<ElementType>(dtype) : ElementType::kOther;
}

std::vector<int64_t> DimsOf(const Shape& shape) {
  return {shape.dims().begin(), shape.dims().end()};
}

std::map<std::string, ArraySpec> SpecsOf(const std::map<std::string, TensorInfo>& tensors) {
  std::map<std::string, ArraySpec> specs;
  for (const auto& [key, info] : tensors)
    specs[key] = {ElementTypeFor(info.dtype),
                  info.shape.has_rank() ? std::optional(DimsOf(info.shape)) : std::nullopt};
  return specs;
}

absl::StatusOr<Tensor> TensorOf(const std::string& key, const Array& array) {
  const auto dtype = static_cast<DataType>(array.type());
  const Shape shape(array.shape());
  if (!kArrayTypes.contains(dtype)) return InvalidArgument("input '%s' has no element type", key);
  if (!shape.CheckConcrete().ok() || std::cmp_not_equal(shape.num_elements(), array.size()) ||
      (array.raw_data() == nullptr && array.size() > 0)) {
    return InvalidArgument("input '%s' has %d elements, which do not make the shape %s", key,
                           array.raw_data() == nullptr ? 0 : array.size(),
                           FormatInts(array.shape()));
  }
  return Tensor::Borrow(dtype, shape, array.raw_data());
}

absl::StatusOr<LoadedModel::Tensors> TensorsOf(const Arrays& inputs) {
  LoadedModel::Tensors tensors;
  for (const auto& [key, array] : inputs) {
    ASSIGN_OR_RETURN(tensors[key], TensorOf(key, array));
  }
  return tensors;
}

Array ArrayOf(const Tensor& tensor) {
  return {ElementTypeFor(tensor.dtype()), DimsOf(tensor.shape()), tensor.data(),
          static_cast<size_t>(tensor.size()), std::make_shared<Tensor>(tensor)};
}

Status PublicStatus(const absl::Status& status) {
  return {static_cast<Code>(status.code()), std::string(status.message())};
}

}  // namespace

struct Model::State {
  LoadedModel model;
  std::map<std::string, SignatureSpec> signatures;
};

Result<Model> Model::Load(const std::string& path, const LoadOptions& options) {
  auto state = std::make_shared<State>();
  const absl::Status status = Guard([&]() -> absl::Status {
    ASSIGN_OR_RETURN(state->model, LoadedModel::Read(path, options.tags));
    for (const auto& [name, signature] : state->model.meta().signatures)
      state->signatures[name] = {SpecsOf(signature.inputs), SpecsOf(signature.outputs)};
    return state->model.Open({options.threads, options.onednn, options.optimize, options.device,
                              options.tf32, options.jit, options.deterministic});
  });
  if (!status.ok()) return PublicStatus(status);
  return Model(std::move(state));
}

const std::map<std::string, SignatureSpec>& Model::signatures() const { return state_->signatures; }

Result<Arrays> Model::Run(const Arrays& inputs, const CallOptions& options) const {
  Arrays outputs;
  const absl::Status status = Guard([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Signature* signature, state_->model.FindSignature(options.signature));
    ASSIGN_OR_RETURN(const LoadedModel::Tensors tensors, TensorsOf(inputs));
    RunLimits limits = {.cancelled = options.cancelled};
    if (options.timeout.has_value()) limits.deadline = DeadlineAfter(*options.timeout);
    ASSIGN_OR_RETURN(const LoadedModel::Tensors results,
                     state_->model.Run(*signature, tensors, {limits}));
    for (const auto& [key, tensor] : results) outputs.emplace(key, ArrayOf(tensor));
    return absl::OkStatus();
  });
  if (!status.ok()) return PublicStatus(status);
  return outputs;
}

Status Model::Prepare(const Arrays& inputs, const CallOptions& options) const {
  return PublicStatus(Guard([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Signature* signature, state_->model.FindSignature(options.signature));
    ASSIGN_OR_RETURN(const LoadedModel::Tensors tensors, TensorsOf(inputs));
    return state_->model.Prepare(*signature, tensors).status();
  }));
}

}  // namespace runnel
