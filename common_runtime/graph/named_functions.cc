#include "common_runtime/graph/named_functions.h"

#include "absl/container/flat_hash_set.h"

namespace runnel {

std::vector<FunctionRef> FunctionAttrs(const Node& node) {
  std::vector<FunctionRef> functions;
  for (const AttrDef& attr : node.def->attrs) {
    for (const FunctionRef& function : node.attrs[attr.name].functions())
      functions.push_back(function);
  }
  return functions;
}

std::vector<const Function*> ReachableFunctions(const FunctionLibrary& library,
                                                std::string_view name) {
  std::vector<const Function*> reached;
  absl::flat_hash_set<const Function*> seen;
  const auto reach = [&](std::string_view callee) {
    const Function* function = library.Find(callee);
    if (function != nullptr && seen.insert(function).second) reached.push_back(function);
  };
  reach(name);
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const NodeDef& node : reached[next]->nodes) {
      reach(node.op);
      for (const auto& [attr, value] : node.attrs) {
        for (const FunctionRef& callee : value.functions()) reach(callee.name);
      }
    }
  }
  return reached;
}

}  // namespace runnel
