#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_OBJECT_GRAPH_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_OBJECT_GRAPH_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/graph_def.h"

namespace runnel::proto {
class SavedObjectGraph;
}  // namespace runnel::proto

namespace runnel {

// What a TensorFlow 2 SavedModel says of the Python objects that it was made from. Python's loader
// finds each variable's value through these, and does not run the graph's restore op.
struct ObjectGraph {
  // The name under which a checkpoint holds its own description of the objects.
  static constexpr std::string_view kCheckpointKey = "_CHECKPOINTABLE_OBJECT_GRAPH";

  static ObjectGraph FromProto(const proto::SavedObjectGraph& message, const GraphDef& graph);

  // Maps each object that is a variable to the checkpoint's key for its value. `description` is
  // what the checkpoint has under kCheckpointKey. Two objects match if the same names lead to them
  // from the root.
  absl::StatusOr<std::map<int, std::string>> CheckpointKeys(std::string_view description) const;

  // Each object lists its children with their names. The first object is the root.
  std::vector<std::vector<std::pair<std::string, int>>> children;
  // This maps a node of the graph to the object that it stands for in the calls that signatures
  // make.
  std::map<std::string, int> captures;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_OBJECT_GRAPH_H_
