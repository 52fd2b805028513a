#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_LEGALIZE_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_LEGALIZE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/graph/calls.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Brings regions into the form that passes and the executor rely on: pruned and in topological
// order, checked, free of references, frames, compositions and narrow arithmetic, and with a
// private region for each function that a node calls.
//
// Faults stay where they are found, as the status of a node or region, so that one in a branch that
// is never taken does no harm. Recursive functions, and what lies past the limits, get no region.
class Legalizer {
 public:
  static constexpr int kMaxRegionDepth = 32;
  static constexpr int64_t kMaxExpandedNodes = 1 << 20;

  // `library` gains the functions that stand for TensorFlow 1 loops.
  Legalizer(FunctionLibrary& library, bool inline_calls)
      : library_(library), inline_calls_(inline_calls) {}

  void Run(Region& region, int depth = 0);

 private:
  absl::Status Lower(Region& region);
  void Inline(Region& region);
  // Returns null if the callee must be planned on its first call instead.
  std::unique_ptr<Region> TryInstantiate(const Callee& callee);
  bool ReachesCycle(const std::string& name);
  bool IsRecursive(const std::string& name);
  const std::vector<std::string>& DirectCallees(const std::string& name);

  FunctionLibrary& library_;
  bool inline_calls_;
  int64_t expanded_nodes_ = 0;
  std::map<std::string, std::vector<std::string>> direct_callees_;
  std::map<std::string, bool> reaches_cycle_, recursive_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_LEGALIZE_H_
