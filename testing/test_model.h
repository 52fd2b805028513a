#ifndef RUNNEL_TESTING_TEST_MODEL_H_
#define RUNNEL_TESTING_TEST_MODEL_H_

#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/session/session.h"

namespace runnel {

const Device& TestDevice();

// A session on a graph in the notation of graph_text.h, whose arguments it feeds and whose results
// it fetches.
class TestModel {
 public:
  explicit TestModel(std::string_view text, SessionOptions options = {});
  TestModel(const Region& region, const FunctionLibrary& library, SessionOptions options = {});

  absl::StatusOr<std::vector<Tensor>> Run(const std::vector<Tensor>& inputs = {},
                                          const RunOptions& options = {});
  // Inputs and outputs as text, such as "float32[2]{1 2}"; or else the error.
  std::string Call(const std::vector<std::string>& inputs = {});
  // Feeds nothing, and runs one node for its effects.
  absl::Status RunTarget(std::string_view name);

  // What the session's compiler has made of the graph, once it has compiled for these inputs.
  std::shared_ptr<const ManagedPlan> Prepare(const std::vector<Tensor>& inputs);
  Session& session() { return *session_; }

 private:
  void Open(const Region& region, const FunctionLibrary& library, SessionOptions options);

  std::unique_ptr<Session> session_;
  std::vector<Edge> feeds_, fetches_;
  std::vector<Node*> targets_;
};

// As TestModel::Call, both with and without the optimizer. If the two differ in their values or
// their status code, the text says how.
std::string CallGraph(std::string_view text, const std::vector<std::string>& inputs = {});

// Floats are standard normal, and integers lie in [-9, 9].
Tensor RandomTensor(DataType dtype, const Shape& shape, std::mt19937& random);

// Empty if the tensors agree: floats within `tolerance` of their typical size, with NaN and
// infinities in the same places, and all else exactly. Otherwise, the first difference.
std::string Difference(const Tensor& got, const Tensor& want, double tolerance = 1e-4);
std::string Difference(const absl::StatusOr<std::vector<Tensor>>& got,
                       const absl::StatusOr<std::vector<Tensor>>& want, double tolerance = 1e-4);

}  // namespace runnel

#endif  // RUNNEL_TESTING_TEST_MODEL_H_
