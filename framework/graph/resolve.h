#ifndef RUNNEL_FRAMEWORK_GRAPH_RESOLVE_H_
#define RUNNEL_FRAMEWORK_GRAPH_RESOLVE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

// Resolving a node checks it against its op's definition, and derives the dtypes of its inputs and
// outputs.
namespace runnel {

// One input or output of an op may stand for at most this many tensors.
inline constexpr int kMaxArgumentLength = 1 << 20;

// Binds `node` to `def`: adds default attributes, checks them all, and derives the dtypes of its
// inputs and outputs. The outcome goes to `node.status`. `def` is null for an unknown op.
void Resolve(Node& node, const OpDef* def);

// Fails unless a resolved node's input edges have the number and dtypes that it expects.
absl::Status CheckInputs(const Node& node);

// Adds the defaults of `def` to `attrs`, and checks the result.
absl::Status CompleteAttrs(const OpDef& def, AttrMap& attrs);

// Appends the dtypes of the tensors that `arg` stands for.
absl::Status AppendArgTypes(const ArgDef& arg, const AttrMap& attrs, std::vector<DataType>& types);

// An ArgPosition locates a tensor among the named arguments of a resolved node.
struct ArgPosition {
  const ArgDef* arg = nullptr;  // `arg` is null if there is no such tensor.
  int offset = 0;
};
ArgPosition LocateArg(std::span<const ArgDef> args, const AttrMap& attrs, int index);
int ArgLength(const ArgDef& arg, const AttrMap& attrs);

// Returns whether the output is a TensorFlow 1 reference to a variable.
bool IsRefOutput(const Node& node, int index);
bool IsRefInput(const Node& node, int index);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_RESOLVE_H_
