#ifndef RUNNEL_API_C_C_GRAPH_H_
#define RUNNEL_API_C_C_GRAPH_H_

#include <memory>
#include <mutex>

#include "common_runtime/graph/model_graph.h"
#include "common_runtime/passes/static_shapes.h"
#include "tensorflow/c/c_api.h"

struct TF_Graph {
  std::shared_ptr<runnel::ModelGraph> graph;
  std::mutex shapes_mutex;
  std::unique_ptr<runnel::StaticShapes> shapes;  // Inferred when first asked for.
};

namespace runnel {

// A TF_Operation is a Node under another name.
inline Node* NodeOf(const TF_Operation* operation) {
  return reinterpret_cast<Node*>(const_cast<TF_Operation*>(operation));
}
inline TF_Operation* OperationOf(Node* node) { return reinterpret_cast<TF_Operation*>(node); }

}  // namespace runnel

#endif  // RUNNEL_API_C_C_GRAPH_H_
