#ifndef RUNNEL_FRAMEWORK_GRAPH_FUNCTION_H_
#define RUNNEL_FRAMEWORK_GRAPH_FUNCTION_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/graph/attr.h"
#include "framework/graph/op_def.h"

// Nodes and functions as files store them, and the library that resolves their names.
namespace runnel {

// A NodeDef is a node whose inputs are still names. Inputs are "node", "node:1" or "^node" in a
// graph, and "argument", "node:output_arg:1", "node:output_arg" or "^node" in a function.
struct NodeDef {
  std::string name;
  std::string op;
  std::vector<std::string> inputs = {};
  AttrMap attrs = {};
  std::string device = {};

  friend bool operator==(const NodeDef&, const NodeDef&) = default;
};

// A Function is TensorFlow's FunctionDef: a function before its attributes have values.
struct Function {
  const std::string& name() const { return signature.name; }

  OpDef signature;
  std::vector<NodeDef> nodes;
  std::map<std::string, std::string> results;          // Output argument -> tensor.
  std::map<std::string, std::string> control_results;  // Control output -> node.
  AttrMap attrs;
  std::map<int, AttrMap> argument_attrs;
};

// A FunctionLibrary holds the ops and functions that a graph can name. Copies of a library share
// the functions, which are immutable.
class FunctionLibrary {
 public:
  explicit FunctionLibrary(const OpRegistry& ops) : ops_(&ops) {}

  // Adding the same function again is no error.
  absl::Status Add(Function function);
  const Function* Find(std::string_view name) const;
  // Returns the definition of an op, or the signature of a function that is called like an op.
  const OpDef* FindOp(std::string_view name) const;
  // Returns `stem`, with a suffix added if that name is taken.
  std::string UnusedName(std::string_view stem) const;

  const OpRegistry& ops() const { return *ops_; }
  const auto& functions() const { return functions_; }

 private:
  const OpRegistry* ops_;
  std::map<std::string, std::shared_ptr<const Function>, std::less<>> functions_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_FUNCTION_H_
