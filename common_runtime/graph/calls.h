#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_CALLS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_CALLS_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// How a node that calls functions hands them its operands.
struct CallLayout {
  // Returns nullopt for a node that calls no function.
  static std::optional<CallLayout> Of(const Node& node);

  bool is_loop() const { return body >= 0; }
  int Operands(const Node& node) const { return node.num_inputs() - first_input; }

  // Earlier inputs belong to the node itself, as the condition of an If does.
  int first_input = 0;
  // The node itself supplies the callee's earlier arguments.
  int first_argument = 0;
  int body = -1;  // For a loop, the callee whose results are the next operands.
};

// A function that a node calls, and the dtypes that the node expects of it.
struct Callee {
  FunctionRef function;
  std::vector<DataType> argument_types;
  // A loop's condition has no result types, since it may return any one tensor.
  std::optional<std::vector<DataType>> result_types;
};

// Returns the functions that `node` calls, in the order of `node.regions`.
std::vector<Callee> CalleesOf(const Node& node);

// Builds the callee's body, and fails if it does not have the dtypes that its caller expects.
absl::StatusOr<std::unique_ptr<Region>> InstantiateCallee(const FunctionLibrary& library,
                                                          const Callee& callee);

// Brings a calling node's dtypes and attributes into line with its inputs and regions.
void UpdateCallTypes(Node& node);

// Whether running the node may write state. A stateful call does, unless its regions show
// otherwise.
bool MayWrite(const Node& node);

// Whether the node's outputs, and any error, depend on nothing but its inputs and attributes.
bool IsPure(const Node& node);

// Visits `region`, then the regions nested in it.
void ForEachRegion(Region& region, absl::FunctionRef<void(Region&)> visit);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_CALLS_H_
