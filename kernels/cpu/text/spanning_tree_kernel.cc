// Finds the spanning tree with the highest score, as a dependency parser does, by the algorithm of
// Chu, Liu and Edmonds in Tarjan's quadratic form. Ties fall as in TensorFlow Text.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/text/family.h"

namespace runnel {
namespace {

// Node 0 is an added root, and nodes 1 to n are the graph's. Each later node stands for a cycle.
template <typename Score>
class SpanningTree {
 public:
  // `scores[target * stride + source]` is an arc, which is absent unless finite. The diagonal has
  // the scores for being a root.
  template <typename T>
  SpanningTree(const T* scores, int64_t stride, int count)
      : count_(count), nodes_(count + 1), outermost_(count + 1) {
    std::iota(outermost_.begin(), outermost_.end(), 0);
    for (int target = 1; target <= count; ++target) {
      nodes_[target].inbound.resize(count + 1);
      for (int column = 1; column <= count; ++column) {
        const T score = scores[(target - 1) * stride + column - 1];
        const int source = column == target ? 0 : column;
        if (std::isfinite(score)) nodes_[target].inbound[source] = {score, source, target};
      }
    }
  }

  // Makes a second root cost more than any choice of arcs can gain.
  void PenalizeRoots() {
    Score least = std::numeric_limits<Score>::max(), most = std::numeric_limits<Score>::lowest();
    for (const Node& node : nodes_) {
      for (const Arc& arc : node.inbound) {
        if (arc.exists()) least = std::min(least, arc.score), most = std::max(most, arc.score);
      }
    }
    for (int target = 1; target <= count_ && least <= most; ++target)
      nodes_[target].inbound[0].score -= 1 + static_cast<Score>(count_ + 1) * (most - least);
  }

  // Gives each node's source, or itself for a root, counting from 0. Returns false if there is no
  // spanning forest.
  bool Solve(int32_t* sources) {
    std::vector<int> components = outermost_;
    for (int target = 1; target < std::ssize(nodes_); ++target) {
      Arc& best = nodes_[target].best;
      for (const Arc& arc : nodes_[target].inbound) {
        if (arc.exists() && (!best.exists() || arc.score >= best.score)) best = arc;
      }
      if (!best.exists()) return false;
      if (best.source == 0) continue;
      const int from = components[best.source], to = components[best.target];
      from == to ? Contract(target) : void(std::ranges::replace(components, from, to));
    }
    // The arc into a cycle displaces the arc into the node where it enters, at every level.
    std::vector<bool> is_displaced(nodes_.size());
    for (int cycle = static_cast<int>(nodes_.size()) - 1; cycle > count_; --cycle) {
      if (is_displaced[cycle]) continue;
      const Arc arc = nodes_[cycle].best;
      nodes_[arc.target].best = arc;
      for (int node = arc.target; node != cycle; node = nodes_[node].cycle)
        is_displaced[node] = true;
    }
    for (int target = 1; target <= count_; ++target) {
      const int source = nodes_[target].best.source;
      sources[target - 1] = (source == 0 ? target : source) - 1;
    }
    return true;
  }

 private:
  // Its ends are nodes of the graph, even once they are inside cycles.
  struct Arc {
    bool exists() const { return target != 0; }

    Score score = 0;
    int source = 0;
    int target = 0;
  };

  struct Node {
    std::vector<Arc> inbound;  // By source.
    Arc best;
    int cycle = 0;  // The one that holds this node, if any.
  };

  // Adds a node for the cycle of best arcs through `first`. An arc into it scores what it gains
  // over the arc that it would displace.
  void Contract(int first) {
    const auto cycle = static_cast<int>(nodes_.size());
    std::vector<int> members;
    for (int node = first; nodes_[node].cycle == 0; node = outermost_[nodes_[node].best.source]) {
      nodes_[node].cycle = cycle;
      members.push_back(node);
    }
    for (int& node : outermost_) {
      if (nodes_[node].cycle == cycle) node = cycle;
    }
    std::vector<Arc> inbound(count_ + 1);
    for (const int member : members) {
      for (Arc arc : std::exchange(nodes_[member].inbound, {})) {
        if (!arc.exists() || outermost_[arc.source] == cycle) continue;
        arc.score -= nodes_[member].best.score;
        Arc& known = inbound[arc.source];
        if (!known.exists() || known.score < arc.score) known = arc;
      }
    }
    nodes_.emplace_back().inbound = std::move(inbound);
  }

  const int count_;
  std::vector<Node> nodes_;
  std::vector<int> outermost_;  // For each node of the graph, the largest cycle that holds it.
};

template <typename T>
absl::Status MaxSpanningTreeOf(KernelContext& c) {
  using Score = std::conditional_t<std::is_integral_v<T>, int64_t, T>;
  const int64_t width = c.input(1).dim(1);
  const bool is_forest = c.attr("forest").boolean();
  for (int64_t graph = 0; graph < c.input(0).size(); ++graph) {
    RETURN_IF_ERROR(c.run().limits.Check());
    const int32_t count = c.input(0).data<int32_t>()[graph];
    if (count < 1 || count > width)
      return InvalidArgument("graph %d has %d nodes, but must have 1 to %d", graph, count, width);
    const T* scores = c.input(1).data<T>() + graph * width * width;
    int32_t* sources = c.output(1).data<int32_t>() + graph * width;
    std::fill_n(sources, width, -1);
    SpanningTree<Score> tree(scores, width, count);
    if (!is_forest) tree.PenalizeRoots();
    if (!tree.Solve(sources)) return FailedPrecondition("graph %d has no spanning tree", graph);
    Score total = 0;
    int roots = 0;
    for (int32_t node = 0; node < count; ++node) {
      total += scores[node * width + sources[node]];
      roots += sources[node] == node ? 1 : 0;
    }
    if (roots > 1 && !is_forest) return FailedPrecondition("graph %d needs %d roots", graph, roots);
    c.output(0).data<T>()[graph] = static_cast<T>(total);
  }
  return absl::OkStatus();
}

absl::Status MaxSpanningTree(KernelContext& c) {
  if (c.input(1).dtype() == DataType::kInt32) return MaxSpanningTreeOf<int32_t>(c);
  return c.input(1).dtype() == DataType::kFloat32 ? MaxSpanningTreeOf<float>(c)
                                                  : MaxSpanningTreeOf<double>(c);
}

}  // namespace

void RegisterSpanningTreeKernel(KernelRegistry& kernels) {
  kernels.Add("MaxSpanningTree", MaxSpanningTree);
}

}  // namespace runnel
