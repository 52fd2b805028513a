#include "framework/graph/infer_attrs.h"

#include <algorithm>
#include <utility>

namespace runnel {

AttrMap InferAttrs(const OpDef& def, std::span<const GivenArgument> arguments) {
  AttrMap attrs;
  const auto infer = [&](const std::string& name, AttrValue value) {
    if (!name.empty() && attrs.Find(name) == nullptr) attrs.Set(name, std::move(value));
  };
  for (size_t i = 0; i < std::min(def.inputs.size(), arguments.size()); ++i) {
    const ArgDef& arg = def.inputs[i];
    const auto& [is_list, types] = arguments[i];
    if (is_list == (arg.number_attr.empty() && arg.type_list_attr.empty())) break;
    if (!arg.type_list_attr.empty()) infer(arg.type_list_attr, types);
    infer(arg.number_attr, static_cast<int64_t>(types.size()));
    if (!types.empty()) infer(arg.type_attr, types.front());
  }
  return attrs;
}

}  // namespace runnel
