#ifndef RUNNEL_COMMON_RUNTIME_SESSION_PARTIAL_RUN_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_PARTIAL_RUN_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/session/session.h"

namespace runnel {

// The state behind TF_SessionPRun: one run that is fed, and fetched from, in several steps. Each
// step is an ordinary run of the session, which also fetches what later steps need, so no node runs
// twice.
class PartialRun {
 public:
  // `whole` has the feeds, fetches and targets of all the steps.
  PartialRun(Session& session, const Request& whole);

  // Runs one step, with inputs and outputs as in Session::Run. Each feed and fetch may be in one
  // step only. A target runs in the first step that has all the feeds that it needs.
  absl::Status Step(std::span<const Edge> feeds, std::span<const Tensor> inputs,
                    std::span<const Edge> fetches, std::span<Tensor> outputs,
                    const RunOptions& options);

  // Whether everything has been fed and fetched, or a step has failed while running. A step that is
  // refused before it runs changes nothing.
  bool is_over() const { return has_failed_ || (unfed_.empty() && unfetched_.empty()); }

 private:
  // What some fetches and targets need, beyond what earlier steps have left.
  struct Needs {
    std::vector<Node*> nodes;  // Each comes after its sources, as far as cycles allow.
    std::vector<Edge> known;   // Values to feed, and nodes that have run.
    std::vector<Edge> unfed;   // Feeds that have yet to come.
  };

  Needs FindNeeds(std::span<const Edge> fetches, std::span<Node* const> targets) const;
  absl::Status CheckStep(std::span<const Edge> feeds, std::span<const Edge> fetches) const;
  absl::Status Advance(std::span<const Edge> fetches, std::span<Tensor> outputs,
                       const RunOptions& options);
  std::vector<Edge> LaterNeeds(std::span<Node* const> settling) const;

  Session& session_;
  absl::flat_hash_set<Edge> unfed_, unfetched_;
  // These targets have yet to run.
  std::vector<Node*> targets_;
  absl::flat_hash_map<Edge, Tensor> values_;
  // Each node maps to its consumers, each with the index of the output that it takes.
  absl::flat_hash_map<const Node*, std::vector<Edge>> uses_;
  // The outputs of these nodes cannot be kept, since they may be dead, in a loop, or references.
  absl::flat_hash_set<const Node*> transient_;
  absl::flat_hash_set<const Node*> has_run_;
  bool has_failed_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_PARTIAL_RUN_H_
