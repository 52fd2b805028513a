#include "framework/graph/function.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

bool SameArg(const ArgDef& a, const ArgDef& b) {
  return std::tie(a.name, a.type, a.type_attr, a.number_attr, a.type_list_attr) ==
         std::tie(b.name, b.type, b.type_attr, b.number_attr, b.type_list_attr);
}

bool SameFunction(const Function& a, const Function& b) {
  return a.nodes == b.nodes && a.results == b.results && a.control_results == b.control_results &&
         std::ranges::equal(a.signature.inputs, b.signature.inputs, SameArg) &&
         std::ranges::equal(a.signature.outputs, b.signature.outputs, SameArg);
}

}  // namespace

absl::Status FunctionLibrary::Add(Function function) {
  if (const Function* known = Find(function.name())) {
    if (SameFunction(*known, function)) return absl::OkStatus();
    return InvalidArgument("two different functions are named '%s'", function.name());
  }
  function.signature.effect = Effect::kOfCallees;
  auto shared = std::make_shared<const Function>(std::move(function));
  functions_.emplace(shared->name(), shared);
  return absl::OkStatus();
}

const Function* FunctionLibrary::Find(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second.get();
}

const OpDef* FunctionLibrary::FindOp(std::string_view name) const {
  const Function* function = Find(name);
  return function != nullptr ? &function->signature : ops_->Find(name);
}

std::string FunctionLibrary::UnusedName(std::string_view stem) const {
  std::string name(stem);
  for (int suffix = 1; FindOp(name) != nullptr; ++suffix) name = absl::StrCat(stem, "_", suffix);
  return name;
}

}  // namespace runnel
