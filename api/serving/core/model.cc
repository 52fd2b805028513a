#include "api/serving/core/model.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_join.h"
#include "framework/base/errors.h"

namespace runnel::serving {

int IndexOf(const std::vector<TensorSpec>& specs, std::string_view key) {
  const auto found = std::ranges::lower_bound(specs, key, std::less<>(), &TensorSpec::key);
  return found != specs.end() && found->key == key ? static_cast<int>(found - specs.begin()) : -1;
}

std::string KeysOf(const std::vector<TensorSpec>& specs) {
  return absl::StrJoin(specs, ",", [](std::string* out, const auto& spec) { *out += spec.key; });
}

Shape ExampleShape(const TensorSpec& spec) {
  constexpr int64_t kInnerSize = 32;
  if (!spec.shape.has_rank()) return {1};
  Shape shape;
  for (const int64_t size : spec.shape.dims())
    shape.Append(size >= 0 ? size : shape.rank() == 0 ? 1 : kInnerSize);
  return shape;
}

Call Call::Of(const SignatureSpec& signature) {
  Call call = {&signature, std::vector<Tensor>(signature.inputs.size()),
               std::vector<int>(signature.outputs.size())};
  std::iota(call.outputs.begin(), call.outputs.end(), 0);
  return call;
}

absl::StatusOr<Call> Call::Example(const SignatureSpec& signature) {
  constexpr int64_t kMaxElements = int64_t{1} << 24;
  Call call = Of(signature);
  int64_t elements = 0;
  for (size_t i = 0; i < signature.inputs.size(); ++i) {
    const TensorSpec& spec = signature.inputs[i];
    const Shape shape = ExampleShape(spec);
    elements = AddDims(elements, shape.num_elements());
    if (elements > kMaxElements)
      return ResourceExhausted("an example of signature '%s' is too large", signature.name);
    ASSIGN_OR_RETURN(call.inputs[i], Tensor::Allocate(spec.dtype, shape));
    Clear(call.inputs[i]);
  }
  return call;
}

const SignatureSpec* Model::FindSignature(std::string_view name) const {
  const auto found = signatures_.find(name.empty() ? kDefaultSignature : name);
  return found == signatures_.end() ? nullptr : &found->second;
}

}  // namespace runnel::serving
