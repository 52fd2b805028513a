#ifndef RUNNEL_API_C_CLIENT_SHAPES_H_
#define RUNNEL_API_C_CLIENT_SHAPES_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "common_runtime/formats/client_messages.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/model_graph.h"
#include "common_runtime/passes/static_shapes.h"

namespace runnel {

// What a client can ask about a graph's tensors before a run. That is more than the passes know,
// who rely on nothing but proofs. A node is inferred when it is first asked about.
class ClientShapes {
 public:
  explicit ClientShapes(const ModelGraph& model);

  const StaticTensor& Infer(const Edge& edge);
  // What a variable or a list holds. It is empty if that is not known.
  std::vector<HandleContent> ContentsOf(const Edge& handle);

  // These record what the client declares, for the tensor and for nodes that are inferred later.
  absl::Status Refine(const Edge& edge, const Shape& shape);
  void DeclareContents(const Edge& handle, std::vector<HandleContent> contents);

  // Drops what was inferred of a node, and returns whether there was any.
  bool Forget(Node& node);

 private:
  void InferNode(Node& node, const FunctionLibrary& library);
  void InferByComposition(Node& node, const FunctionLibrary& library);
  void InferCall(Node& node, const FunctionLibrary& library);
  std::vector<Shape> InferCallee(const Callee& callee, std::span<const Edge> operands,
                                 const FunctionLibrary& library);
  void InferHandles(Node& node);
  void InferList(Node& node);
  void InferTensorArray(Node& node);
  void InferTable(Node& node);
  void PassOnContents(const Edge& from, const Edge& to);
  // The shape of what a handle holds, if that is one tensor.
  Shape ContentShape(const Edge& handle) const;
  // A contradiction is the run's to report, and changes nothing here.
  void Learn(const Edge& edge, const Shape& shape);

  const ModelGraph& model_;
  StaticShapes shapes_;
  // These bound the work of one question on functions, which may recur or multiply.
  int call_depth_ = 0;
  int64_t function_nodes_ = 0;
  absl::flat_hash_map<Edge, Shape> declared_shapes_;
  absl::flat_hash_map<Edge, std::vector<HandleContent>> contents_, declared_contents_;
};

}  // namespace runnel

#endif  // RUNNEL_API_C_CLIENT_SHAPES_H_
