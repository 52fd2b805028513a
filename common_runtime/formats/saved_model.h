#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_SAVED_MODEL_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_SAVED_MODEL_H_

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/formats/object_graph.h"
#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"

namespace runnel {

struct TensorInfo {
  std::string tensor;  // "node:0".
  DataType dtype = DataType::kInvalid;
  Shape shape = Shape::UnknownRank();
};

// The named inputs and outputs of one entry point of a model. A sparse or ragged tensor appears as
// its components, under keys such as "x/values" or "x/0".
struct Signature {
  std::map<std::string, TensorInfo> inputs;
  std::map<std::string, TensorInfo> outputs;
  std::string method;
};

// One of the graphs of a saved_model.pb, with what is needed to restore and initialize it.
struct MetaGraph {
  struct Asset {
    std::string tensor;
    std::string path;
  };
  struct StoredVariable {
    std::string node;
    std::string key;
    // The slice has the format that Checkpoint::Read takes.
    std::string slice = {};
  };

  std::vector<std::string> tags;
  std::vector<std::vector<std::string>> all_tag_sets;
  std::string tensorflow_version;
  GraphDef graph;
  std::map<std::string, Signature> signatures;
  std::string folder;
  std::string linked_folder;  // Where saved_model.pb is, once links are followed.
  // These files become FileAccess's `cached_files`.
  std::set<std::string> cached_files;
  std::vector<Asset> assets;
  // This is the prefix of the checkpoint's files, or empty if the model has none.
  std::string checkpoint;
  std::string checkpoint_tensor;
  // The name is empty if there is nothing to restore, or no saver.
  std::string restore_op;
  // The variables of a TensorFlow 1 graph that has a checkpoint but no saver, as Hub modules have.
  std::vector<StoredVariable> variables_without_saver;
  ObjectGraph objects;
  std::vector<std::string> init_ops;
};

// Reads a graph from the SavedModel at `location`, which is a folder or its file:// URI. The graph
// is the one whose tags are `tags`. Without tags it is the only graph, or else the one tagged
// "serve", or else the one with no tags. If `serialized` is not null, it gets the MetaGraphDef.
absl::StatusOr<MetaGraph> ReadSavedModel(const std::string& location,
                                         const std::optional<std::vector<std::string>>& tags,
                                         std::string* serialized = nullptr);

// A saved_model.pb for a graph without variables, tagged "serve", with "serving_default" alone.
absl::StatusOr<std::string> SerializeSavedModel(const GraphDef& graph, const Signature& signature);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_SAVED_MODEL_H_
