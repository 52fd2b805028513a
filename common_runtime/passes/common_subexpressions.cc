#include "common_runtime/passes/common_subexpressions.h"

#include <algorithm>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "common_runtime/graph/calls.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

// A node, compared by what it computes.
struct Expression {
  friend bool operator==(const Expression& a, const Expression& b) {
    return a.node->op == b.node->op && a.node->inputs == b.node->inputs &&
           a.node->control_inputs == b.node->control_inputs && a.node->attrs == b.node->attrs;
  }
  template <typename H>
  friend H AbslHashValue(H state, const Expression& expression) {
    // Hashing only the first bytes of a constant is enough to tell nearly all constants apart.
    constexpr size_t kHashedBytes = 64;
    const Node& node = *expression.node;
    const Literal& literal = node.attrs["value"].literal();
    if (literal.weight != nullptr)
      return H::combine(std::move(state), node.op, literal.weight->fingerprint());
    const Tensor& values = literal.values;
    const size_t bytes =
        kPlainTypes.contains(values.dtype()) ? std::min(values.byte_size(), kHashedBytes) : 0;
    const std::string_view start = values.dtype() == DataType::kString && values.size() > 0
                                       ? values.scalar<std::string>()
                                       : std::string_view(values.data<char>(), bytes);
    return H::combine(std::move(state), node.op, node.inputs, values.size(), start);
  }

  Node* node;
};

}  // namespace

void MergeCommonSubexpressions(Region& region, const PassContext& /*context*/) {
  std::vector<Node*> survivor = region.graph.nodes();
  absl::flat_hash_set<Expression> seen;
  for (Node* node : region.graph.nodes()) {
    for (Edge& input : node->inputs) input.node = survivor[input.node->id];
    for (Node*& source : node->control_inputs) source = survivor[source->id];
    // Nodes that make lists are not merged, since two loops that fill one list would each have to
    // copy it.
    const bool makes_list = std::ranges::count(node->output_types, DataType::kVariant) > 0;
    if (IsPure(*node) && node->regions.empty() && !makes_list)
      survivor[node->id] = seen.insert({node}).first->node;
  }
}

}  // namespace runnel
