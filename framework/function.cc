#include "framework/function.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/errors.h"

namespace runnel {

absl::Status FunctionLibrary::Add(Function function) {
  if (const Function* known = Find(function.name())) {
    if (known->nodes == function.nodes && known->results == function.results)
      return absl::OkStatus();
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
