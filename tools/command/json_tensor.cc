#include "tools/command/json_tensor.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "api/engine/model.h"
#include "api/json/json.h"
#include "api/json/quote.h"
#include "api/json/read_tensor.h"
#include "api/json/write_tensor.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

using Members = std::map<std::string, const Json*>;
using Tensors = std::map<std::string, Tensor>;

constexpr JsonDialect kDialect = JsonDialect::kCommand;
constexpr char kSignatureName[] = "signature_name";

absl::StatusOr<Members> MembersOf(const Json& object) {
  Members members;
  for (const auto& [name, value] : object.GetObject()) {
    if (!members.emplace(TextOf(name), &value).second)
      return InvalidArgument("'%s' is given twice", TextOf(name));
  }
  return members;
}

absl::Status AddInput(const std::string& key, absl::StatusOr<Tensor> tensor, Tensors& tensors) {
  RETURN_IF_ERROR(WithContext(tensor.status(), absl::StrCat("input '", key, "'")));
  tensors[key] = *std::move(tensor);
  return absl::OkStatus();
}

absl::StatusOr<Tensors> ReadColumns(const Members& columns, const Signature& signature) {
  Tensors tensors;
  for (const auto& [key, value] : columns) {
    ASSIGN_OR_RETURN(const TensorInfo* info, FindInput(signature, key));
    RETURN_IF_ERROR(AddInput(key, ReadJsonTensor(*value, info->dtype, kDialect), tensors));
  }
  return tensors;
}

absl::StatusOr<Tensors> ReadRows(const Json& instances, const Signature& signature) {
  std::vector<Members> rows;
  std::map<std::string, DataType> dtypes;
  for (const Json& instance : instances.GetArray()) {
    const size_t row = rows.size();
    if (!HasNames(instance))
      return InvalidArgument("instance %d must name its inputs, as the first does", row);
    ASSIGN_OR_RETURN(rows.emplace_back(), MembersOf(instance));
    for (const auto& [key, value] : rows.back()) {
      const absl::StatusOr<const TensorInfo*> info = FindInput(signature, key);
      if (!info.ok()) return WithContext(info.status(), absl::StrCat("instance ", row));
      dtypes[key] = (*info)->dtype;
    }
  }
  Tensors tensors;
  for (const auto& [key, dtype] : dtypes) {
    std::vector<const Json*> column;
    for (const Members& row : rows) {
      if (!row.contains(key))
        return InvalidArgument("instance %d lacks the input '%s'", column.size(), key);
      column.push_back(row.at(key));
    }
    RETURN_IF_ERROR(AddInput(key, StackJsonTensors(column, dtype, kDialect), tensors));
  }
  return tensors;
}

// TensorFlow Serving ignores a member that is no input. Here it is ignored only if every input is
// given, since otherwise it is likely to be a misspelling.
Members WithoutExtras(const Members& members, const Signature& signature) {
  Members known;
  for (const auto& [key, info] : signature.inputs) {
    if (!members.contains(key)) return members;
    known[key] = members.at(key);
  }
  return known;
}

// Models do name an input "inputs", so whatever can be an object with a member for each input is
// taken for one, and only the rest for a request to TensorFlow Serving.
absl::StatusOr<Tensors> ReadRequest(Members request, const Signature& signature) {
  if (!signature.inputs.contains(kSignatureName)) request.erase(kSignatureName);
  const std::string form = request.contains("instances") ? "instances" : "inputs";
  const auto is_given = [&](const auto& input) {
    return input.first != form && request.contains(input.first);
  };
  if (!request.contains(form) || std::ranges::any_of(signature.inputs, is_given))
    return ReadColumns(request, signature);
  if (form == "instances" && request.contains("inputs"))
    return InvalidArgument("a request must have 'inputs' or 'instances', but not both");
  const Json& body = *request[form];
  if (form == "inputs" && HasNames(body)) {
    ASSIGN_OR_RETURN(const Members columns, MembersOf(body));
    return ReadColumns(WithoutExtras(columns, signature), signature);
  }
  if (form == "instances" && body.IsArray() && !body.Empty() && HasNames(body[0]))
    return ReadRows(body, signature);
  if (signature.inputs.size() == 1)
    return ReadColumns({{signature.inputs.begin()->first, &body}}, signature);
  if (signature.inputs.contains(form)) return ReadColumns(request, signature);
  return InvalidArgument("'%s' must name each input; the model takes %s", form,
                         DescribeInputs(signature));
}

}  // namespace

absl::StatusOr<Tensor> ParseJsonTensor(std::string_view text, DataType dtype) {
  JsonDocument json;
  RETURN_IF_ERROR(ParseJson(text, kDialect, json));
  return ReadJsonTensor(json, dtype, kDialect);
}

absl::StatusOr<Tensors> ParseJsonInputs(std::string_view text, const Signature& signature) {
  JsonDocument json;
  RETURN_IF_ERROR(ParseJson(text, kDialect, json));
  if (!json.IsObject())
    return InvalidArgument(
        "it must hold an object with a member for each input; the model takes %s",
        DescribeInputs(signature));
  ASSIGN_OR_RETURN(Members request, MembersOf(json));
  return ReadRequest(std::move(request), signature);
}

std::string RequestedSignature(std::string_view text) {
  if (!absl::StrContains(text, kSignatureName)) return "";
  JsonDocument json;
  const bool is_request = ParseJson(text, kDialect, json).ok() && json.IsObject() &&
                          (json.HasMember("inputs") || json.HasMember("instances"));
  const Json* name = is_request ? FindMember(json, kSignatureName).value_or(nullptr) : nullptr;
  return name != nullptr && name->IsString() ? std::string(TextOf(*name)) : "";
}

absl::StatusOr<std::string> FormatJsonTensors(const Tensors& tensors) {
  std::string out = "{";
  for (const auto& [key, tensor] : tensors) {
    if (!HasJsonForm(tensor.dtype()))
      return InvalidArgument("output '%s' is %v, which JSON cannot hold; use --output-dir", key,
                             tensor.dtype());
    absl::StrAppend(&out, out.size() > 1 ? ",\n " : "", QuoteJson(key), ": ");
    RETURN_IF_ERROR(AppendJsonTensor(tensor, kDialect, out));
  }
  return out + "}\n";
}

}  // namespace runnel
