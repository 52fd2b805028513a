#ifndef RUNNEL_API_C_C_SESSION_H_
#define RUNNEL_API_C_C_SESSION_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "api/c/client_graph.h"
#include "common_runtime/session/partial_run.h"
#include "common_runtime/session/session.h"
#include "tensorflow/c/c_api.h"

struct TF_Session {
  TF_Session(std::shared_ptr<runnel::ClientGraph> client_graph,
             std::unique_ptr<runnel::Session> opened);
  ~TF_Session();

  void Close();

  const std::shared_ptr<runnel::ClientGraph> graph;
  const std::unique_ptr<runnel::Session> session;
  // Every run has this as the flag of its limits, so that closing the session cancels it.
  std::atomic<bool> is_closed = false;

  struct Partial {
    absl::Mutex mutex;
    std::unique_ptr<runnel::PartialRun> run ABSL_GUARDED_BY(mutex);
  };
  absl::Mutex mutex;
  int64_t partial_runs_begun ABSL_GUARDED_BY(mutex) = 0;
  // By handle, until they finish or fail.
  std::map<std::string, std::shared_ptr<Partial>> partial_runs ABSL_GUARDED_BY(mutex);
};

namespace runnel {

// The arguments of a run, in the engine's terms.
struct ClientRequest {
  template <typename T>
  using Few = absl::InlinedVector<T, 4>;

  absl::Status Resolve(const TF_Session* session, const TF_Output* inputs, int num_inputs,
                       const TF_Output* outputs, int num_outputs,
                       const TF_Operation* const* operations, int num_targets);
  // Takes a tensor for each feed, and makes room for the results.
  absl::Status Bind(TF_Tensor* const* input_values);

  Few<Edge> feeds, fetches;
  Few<Node*> targets;
  Few<Tensor> values, results;
};

}  // namespace runnel

#endif  // RUNNEL_API_C_C_SESSION_H_
