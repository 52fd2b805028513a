#ifndef RUNNEL_COMMON_RUNTIME_EAGER_CONTEXT_H_
#define RUNNEL_COMMON_RUNTIME_EAGER_CONTEXT_H_

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/session.h"
#include "framework/function.h"

namespace runnel {

// Runs single ops and functions, which share its variables. All methods are thread-safe.
class EagerContext {
 public:
  // The least recently used plan of an op goes when it has more.
  static constexpr size_t kMaxPlansPerOp = 32;

  EagerContext(const OpRegistry& ops, SessionOptions options);

  // Adding the same function again is no error.
  absl::Status AddFunction(Function function);
  absl::Status RemoveFunction(std::string_view name);
  // Null if there is none.
  std::shared_ptr<const Function> FindFunction(std::string_view name) const;
  // The signature of an op or function, or null.
  std::shared_ptr<const OpDef> FindOp(std::string_view name) const;

  // The inputs and outputs are as those of Session::Run. It runs nothing if there would be more
  // outputs than `room`.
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
  mutable std::mutex mutex_;  // Guards the next two.
  FunctionLibrary library_;
  std::map<std::string, std::vector<std::shared_ptr<Call>>>
      calls_;  // The most recently used first.
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EAGER_CONTEXT_H_
