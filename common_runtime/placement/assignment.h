#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_ASSIGNMENT_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_ASSIGNMENT_H_

#include <unordered_map>
#include <vector>

#include "framework/execution/accelerator.h"
#include "framework/graph/graph.h"

namespace runnel {

struct Device;

// Where the nodes of a region, and of those nested in it, run. docs/gpu.md gives the rules.
struct Assignment {
  struct Choice {
    bool on_device = false;
    // The node needs its inputs in these memories.
    std::vector<Memory> inputs;
    // No output is in kEither.
    std::vector<Memory> outputs;
    // This is set if the outputs are constants, or the values of variables.
    bool gives_weights = false;
  };

  Memory MemoryOf(const Edge& edge) const { return nodes.at(edge.node).outputs[edge.index]; }

  // The nodes of faulty regions are left out.
  std::unordered_map<const Node*, Choice> nodes;
};

// Chooses the host or the accelerator for each node of a legalized region, whose arguments and
// results are on the host.
Assignment Assign(const Region& region, const Device& device);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_ASSIGNMENT_H_
