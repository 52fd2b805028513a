#include "tools/command/inputs.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "tools/command/convert_input.h"
#include "tools/command/json_tensor.h"
#include "tools/command/npy.h"

namespace runnel {
namespace {

using Tensors = LoadedModel::Tensors;

bool NamesFile(std::string_view text) {
  return absl::EndsWithIgnoreCase(text, ".npy") || absl::EndsWithIgnoreCase(text, ".npz") ||
         absl::EndsWithIgnoreCase(text, ".json");
}

template <typename T>
absl::StatusOr<T> InFile(const std::string& path, absl::StatusOr<T> result) {
  RETURN_IF_ERROR(WithContext(result.status(), absl::StrCat("'", path, "'")));
  return result;
}

absl::StatusOr<Tensor> ReadMember(const std::string& path, const std::string& name,
                                  bool takes_the_only_one) {
  ASSIGN_OR_RETURN(const Tensors arrays, ReadNpz(path));
  if (arrays.contains(name)) return arrays.at(name);
  if (arrays.size() == 1 && takes_the_only_one) return arrays.begin()->second;
  return InvalidArgument("'%s' has %d arrays, and none named '%s'", path, arrays.size(), name);
}

absl::StatusOr<Tensor> ReadValue(const std::string& key, const std::string& value, DataType dtype) {
  if (const size_t at = value.rfind(".npz[");
      at != std::string::npos && value.ends_with(']') && !value.starts_with('[')) {
    const size_t bracket = value.find('[', at);
    return ReadMember(value.substr(0, bracket),
                      value.substr(bracket + 1, value.size() - bracket - 2),
                      /*takes_the_only_one=*/false);
  }
  if (!NamesFile(value)) {
    // Text needs no quotes, unless it looks like JSON's own string or list.
    if (dtype == DataType::kString && !value.starts_with('"') && !value.starts_with('['))
      return Tensor::Scalar(value);
    absl::StatusOr<Tensor> literal = ParseJsonTensor(value, dtype);
    if (!literal.ok() && Exists(value))
      return InvalidArgument("'%s' must be a .npy, .npz or .json file", value);
    return literal;
  }
  if (absl::EndsWithIgnoreCase(value, ".npz"))
    return ReadMember(value, key, /*takes_the_only_one=*/true);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(value));
  return InFile(value, absl::EndsWithIgnoreCase(value, ".npy") ? ParseNpy(bytes)
                                                               : ParseJsonTensor(bytes, dtype));
}

absl::StatusOr<Tensors> ReadArgument(const std::string& argument, const Signature& signature) {
  const size_t equals = argument.find('=');
  const bool is_bare_file =
      NamesFile(argument) && (equals == std::string::npos || Exists(argument));
  if (is_bare_file && absl::EndsWithIgnoreCase(argument, ".npz")) return ReadNpz(argument);
  if (is_bare_file && absl::EndsWithIgnoreCase(argument, ".json")) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(argument));
    // Like a .npy file, one that holds no object is the value of the only input.
    if (absl::StrContains(text, '{') || signature.inputs.size() != 1)
      return InFile(argument, ParseJsonInputs(text, signature));
  }
  const bool has_key = !is_bare_file && equals != std::string::npos;
  if (!has_key && signature.inputs.size() != 1) {
    return InvalidArgument("'%s' must be KEY=VALUE; the model takes %s", argument,
                           DescribeInputs(signature));
  }
  const std::string key = has_key ? argument.substr(0, equals) : signature.inputs.begin()->first;
  ASSIGN_OR_RETURN(const TensorInfo* info, FindInput(signature, key));
  const absl::StatusOr<Tensor> tensor =
      ReadValue(key, has_key ? argument.substr(equals + 1) : argument, info->dtype);
  RETURN_IF_ERROR(WithContext(tensor.status(), absl::StrCat("input '", key, "'")));
  return Tensors{{key, *tensor}};
}

}  // namespace

absl::StatusOr<Tensors> ReadInputs(std::span<const std::string> arguments,
                                   const Signature& signature) {
  Tensors inputs;
  for (const std::string& argument : arguments) {
    ASSIGN_OR_RETURN(const Tensors given, ReadArgument(argument, signature));
    for (const auto& [key, tensor] : given) {
      ASSIGN_OR_RETURN(const TensorInfo* info, FindInput(signature, key));
      const absl::StatusOr<Tensor> converted = ConvertInput(tensor, info->dtype);
      RETURN_IF_ERROR(WithContext(converted.status(), absl::StrCat("input '", key, "'")));
      if (!inputs.emplace(key, *converted).second)
        return InvalidArgument("input '%s' is given twice", key);
    }
  }
  return inputs;
}

absl::StatusOr<std::string> SignatureFor(std::span<const std::string> arguments,
                                         std::string chosen) {
  for (const std::string& argument : arguments) {
    if (!absl::EndsWithIgnoreCase(argument, ".json")) continue;
    const std::string requested = RequestedSignature(ReadFile(argument).value_or(""));
    if (chosen.empty()) chosen = requested;
    if (!requested.empty() && requested != chosen)
      return InvalidArgument("'%s' asks for signature '%s', but '%s' is chosen", argument,
                             requested, chosen);
  }
  return chosen;
}

}  // namespace runnel
