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
#include "framework/data_type.h"
#include "framework/shape.h"

namespace runnel {

struct TensorInfo {
  std::string tensor;  // "node:0".
  DataType dtype = DataType::kInvalid;
  Shape shape = Shape::UnknownRank();
};

// A sparse or ragged tensor appears as its components, under keys such as "x/values" or "x/0".
struct Signature {
  std::map<std::string, TensorInfo> inputs;
  std::map<std::string, TensorInfo> outputs;
  std::string method;
};

// One of the graphs of a saved_model.pb, with what it takes to make it ready.
struct MetaGraph {
  struct Asset {
    std::string tensor;
    std::string path;
  };
  struct StoredVariable {
    std::string node;
    std::string key;
    std::string slice = {};  // As Checkpoint::Read takes it.
  };

  std::vector<std::string> tags;
  std::vector<std::vector<std::string>> all_tag_sets;
  std::string tensorflow_version;
  GraphDef graph;
  std::map<std::string, Signature> signatures;
  std::string folder;
  std::string linked_folder;           // Where saved_model.pb is, once links are followed.
  std::set<std::string> cached_files;  // As in FileAccess.
  std::vector<Asset> assets;
  std::string checkpoint;  // The prefix of its files. Empty if it has none.
  std::string checkpoint_tensor;
  std::string restore_op;  // Empty if there is nothing to restore, or no saver.
  // The variables of a TensorFlow 1 graph that has a checkpoint but no saver, as Hub modules have.
  std::vector<StoredVariable> variables_without_saver;
  ObjectGraph objects;
  std::vector<std::string> init_ops;
};

// `location` is a folder, or its file:// URI.
// Reads the graph whose tags are `tags`; without any, the only graph, or else the one tagged
// "serve", or else the one with no tags. If `serialized` is not null, it gets the MetaGraphDef.
absl::StatusOr<MetaGraph> ReadSavedModel(const std::string& location,
                                         const std::optional<std::vector<std::string>>& tags,
                                         std::string* serialized = nullptr);

// A saved_model.pb for a graph without variables, tagged "serve", with "serving_default" alone.
absl::StatusOr<std::string> SerializeSavedModel(const GraphDef& graph, const Signature& signature);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_SAVED_MODEL_H_
