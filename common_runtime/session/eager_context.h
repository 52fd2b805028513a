#ifndef RUNNEL_COMMON_RUNTIME_SESSION_EAGER_CONTEXT_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_EAGER_CONTEXT_H_

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/session/session.h"
#include "framework/graph/function.h"

namespace runnel {

// Runs single ops and functions for the eager C API, each as a small session. Those sessions share
// the context's variables. All methods are thread-safe.
class EagerContext {
 public:
  // An op that needs more plans than this loses its least recently used one.
  static constexpr size_t kMaxPlansPerOp = 32;

  EagerContext(const OpRegistry& ops, SessionOptions options);

  // Adding the same function again is no error.
  absl::Status AddFunction(Function function);
  absl::Status RemoveFunction(std::string_view name);
  // Returns null if there is no such function.
  std::shared_ptr<const Function> FindFunction(std::string_view name) const;
  // Returns the signature of an op or function, or null if there is none.
  std::shared_ptr<const OpDef> FindOp(std::string_view name) const;

  // Runs one op or function, with inputs and outputs as in Session::Run. The call fails before
  // running anything if there would be more than `room` outputs.
  absl::StatusOr<std::vector<Tensor>> Execute(const std::string& op, const AttrMap& attrs,
                                              std::span<const Tensor> inputs, int room,
                                              const RunOptions& options = {});
  // Drops the plans, and starts each seeded random op from the beginning of its stream.
  void ClearCaches();

  const SessionOptions& options() const { return options_; }

 private:
  struct Call;

  absl::StatusOr<std::shared_ptr<Call>> FindOrMakeCall(const std::string& op, const AttrMap& attrs,
                                                       std::span<const Tensor> inputs);

  SessionOptions options_;
  mutable absl::Mutex mutex_;
  FunctionLibrary library_ ABSL_GUARDED_BY(mutex_);
  // Each op's calls are listed with the most recently used first.
  std::map<std::string, std::vector<std::shared_ptr<Call>>> calls_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_EAGER_CONTEXT_H_
