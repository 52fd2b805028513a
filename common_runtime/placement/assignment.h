#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_ASSIGNMENT_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_ASSIGNMENT_H_

#include <unordered_map>
#include <vector>

#include "framework/accelerator.h"
#include "framework/graph.h"

namespace runnel {

struct Device;

// Where the nodes of a region, and of those nested in it, run. docs/gpu.md gives the rules.
struct Assignment {
  struct Choice {
    bool on_device = false;
    std::vector<Memory> inputs;   // Where it needs them.
    std::vector<Memory> outputs;  // Never kEither.
    bool gives_weights = false;   // Its outputs are constants, or the values of variables.
  };

  Memory MemoryOf(const Edge& edge) const { return nodes.at(edge.node).outputs[edge.index]; }

  std::unordered_map<const Node*, Choice> nodes;  // Without those of faulty regions.
};

// The region is legalized. Its arguments and results are on the host.
Assignment Assign(const Region& region, const Device& device);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_ASSIGNMENT_H_
