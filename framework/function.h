#ifndef RUNNEL_FRAMEWORK_FUNCTION_H_
#define RUNNEL_FRAMEWORK_FUNCTION_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/attr.h"
#include "framework/op_def.h"

namespace runnel {

// A node as files store it. Inputs are "node", "node:1" or "^node" in a graph, and "argument",
// "node:output_arg:1", "node:output_arg" or "^node" in a function.
struct NodeDef {
  std::string name;
  std::string op;
  std::vector<std::string> inputs = {};
  AttrMap attrs = {};
  std::string device = {};

  friend bool operator==(const NodeDef&, const NodeDef&) = default;
};

// A function as files store it, before its attributes have values.
struct Function {
  const std::string& name() const { return signature.name; }

  OpDef signature;
  std::vector<NodeDef> nodes;
  std::map<std::string, std::string> results;          // Output argument -> tensor.
  std::map<std::string, std::string> control_results;  // Control output -> node.
  AttrMap attrs;
  std::map<int, AttrMap> argument_attrs;
};

// The ops and functions that a graph can name. Copies share the functions, which are immutable.
class FunctionLibrary {
 public:
  explicit FunctionLibrary(const OpRegistry& ops) : ops_(&ops) {}

  // Adding the same function again is no error.
  absl::Status Add(Function function);
  const Function* Find(std::string_view name) const;
  // The definition of an op, or the signature of a function that is called like one.
  const OpDef* FindOp(std::string_view name) const;
  // `stem`, with a suffix if that is taken.
  std::string UnusedName(std::string_view stem) const;

  const OpRegistry& ops() const { return *ops_; }
  const auto& functions() const { return functions_; }

 private:
  const OpRegistry* ops_;
  std::map<std::string, std::shared_ptr<const Function>, std::less<>> functions_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_FUNCTION_H_
