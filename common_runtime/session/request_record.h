#ifndef RUNNEL_COMMON_RUNTIME_SESSION_REQUEST_RECORD_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_REQUEST_RECORD_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/graph/model_graph.h"

namespace runnel {

class CodeCache;

// A code cache's list of the requests that sessions on one graph have lately planned, so that a
// later process can plan them, and load their code, before its first call. It is only a hint.
class RequestRecord {
 public:
  static constexpr size_t kMaxRequests = 16;

  RequestRecord(const ModelGraph& graph, std::shared_ptr<CodeCache> cache);

  // Calls `visit` on each recorded request. Its inputs have the dtypes and shapes that were fed,
  // and no elements.
  void ForEach(absl::FunctionRef<void(const Request&, std::span<const Tensor>)> visit) const;
  void Add(const Request& request, std::span<const Tensor> inputs) const;

 private:
  std::vector<std::string> Lines() const;

  const ModelGraph& graph_;
  const std::shared_ptr<CodeCache> cache_;
  const std::string key_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_REQUEST_RECORD_H_
