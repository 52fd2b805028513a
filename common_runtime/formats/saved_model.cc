#include "common_runtime/formats/saved_model.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common_runtime/formats/cache_links.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/message.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/proto/saved_model.pb.h"
#include "google/protobuf/arena.h"

namespace runnel {
namespace {

constexpr std::string_view kInitSignature = "__saved_model_init_op";

std::string ModelFileIn(const std::string& folder) {
  for (const char* name : {"saved_model.pb", "saved_model.pbtxt"}) {
    if (std::string path = JoinPath(folder, name); Exists(path)) return path;
  }
  return "";
}

absl::Status ExplainMissingModel(const std::string& folder) {
  if (!Exists(folder)) return NotFound("there is no SavedModel folder '%s'", folder);
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
       entry.increment(ignored)) {
    if (!ModelFileIn(entry->path()).empty()) {
      return NotFound("'%s' holds no saved_model.pb, but '%s' does; name that folder", folder,
                      entry->path().string());
    }
  }
  return NotFound(
      "'%s' is not a folder with a saved_model.pb. For a Keras or HDF5 model, call "
      "model.export(folder) in Keras. For a TFLite or ONNX one, name the SavedModel that it was "
      "converted from",
      folder);
}

absl::StatusOr<int> ChooseGraph(const std::vector<std::vector<std::string>>& sets,
                                const std::optional<std::vector<std::string>>& tags) {
  if (!tags.has_value() && sets.size() == 1) return 0;
  const std::vector<std::string> wanted = tags.value_or(std::vector<std::string>{"serve"});
  std::vector<std::string> available;
  for (const std::vector<std::string>& set : sets) {
    if (std::set(set.begin(), set.end()) == std::set(wanted.begin(), wanted.end()))
      return static_cast<int>(available.size());
    available.push_back(absl::StrCat("{", absl::StrJoin(set, ", "), "}"));
  }
  // A Hub module has one graph with no tags, and one for training.
  const auto untagged = std::ranges::find(sets, std::vector<std::string>());
  if (!tags.has_value() && untagged != sets.end()) return static_cast<int>(untagged - sets.begin());
  return NotFound("no graph has the tags {%s}; the model has %s", absl::StrJoin(wanted, ", "),
                  available.empty() ? "no graph" : absl::StrJoin(available, " and "));
}

absl::Status AddTensors(const std::string& key, const proto::TensorInfo& info,
                        std::map<std::string, TensorInfo>& tensors) {
  const DataType dtype = DataTypeFromProto(info.dtype());
  if (info.has_coo_sparse()) {
    const proto::TensorInfo::CooSparse& sparse = info.coo_sparse();
    tensors[key + "/indices"] = {sparse.indices_tensor_name(), DataType::kInt64, Shape::OfRank(2)};
    tensors[key + "/values"] = {sparse.values_tensor_name(), dtype, Shape::OfRank(1)};
    tensors[key + "/dense_shape"] = {sparse.dense_shape_tensor_name(), DataType::kInt64,
                                     Shape::OfRank(1)};
  } else if (info.has_composite_tensor()) {
    const auto& components = info.composite_tensor().components();
    for (int i = 0; i < components.size(); ++i)
      RETURN_IF_ERROR(AddTensors(absl::StrCat(key, "/", i), components[i], tensors));
  } else {
    ASSIGN_OR_RETURN(const Shape shape, info.has_tensor_shape()
                                            ? ShapeFromProto(info.tensor_shape())
                                            : Shape::UnknownRank());
    tensors[key] = {info.name(), dtype, shape};
  }
  return absl::OkStatus();
}

absl::Status ReadSignatures(const proto::MetaGraphDef& message, MetaGraph& meta) {
  for (const auto& entry : message.signature_def()) {
    Signature signature;
    signature.method = entry.value().method_name();
    for (const auto& input : entry.value().inputs())
      RETURN_IF_ERROR(AddTensors(input.key(), input.value(), signature.inputs));
    for (const auto& output : entry.value().outputs())
      RETURN_IF_ERROR(AddTensors(output.key(), output.value(), signature.outputs));
    if (entry.key() == kInitSignature) {
      const std::string& init_op = signature.outputs[std::string(kInitSignature)].tensor;
      if (!init_op.empty()) meta.init_ops = {init_op};
    } else {
      meta.signatures[entry.key()] = std::move(signature);
    }
  }
  return absl::OkStatus();
}

const proto::CollectionDef& Collection(const proto::MetaGraphDef& message, std::string_view name) {
  for (const auto& entry : message.collection_def()) {
    if (entry.key() == name) return entry.value();
  }
  return proto::CollectionDef::default_instance();
}

absl::Status ReadAssets(const proto::MetaGraphDef& message, const std::string& folder,
                        MetaGraph& meta) {
  std::vector<proto::AssetFileDef> assets(message.asset_file_def().begin(),
                                          message.asset_file_def().end());
  if (assets.empty()) {
    for (const auto& any : Collection(message, "saved_model_assets").any_list().value()) {
      RETURN_IF_ERROR(ParseBinary(any.value(), "an asset's description", assets.emplace_back()));
    }
  }
  for (const proto::AssetFileDef& asset : assets) {
    if (absl::StrContains(absl::StrCat("/", asset.filename(), "/"), "/../")) {
      return InvalidArgument("asset '%s' lies outside the model's folder", asset.filename());
    }
    meta.assets.push_back(
        {asset.tensor_info().name(), JoinPath(JoinPath(folder, "assets"), asset.filename())});
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<proto::VariableDef>> Variables(const proto::MetaGraphDef& message,
                                                          std::string_view collection) {
  std::vector<proto::VariableDef> variables;
  for (const std::string& bytes : Collection(message, collection).bytes_list().value())
    RETURN_IF_ERROR(ParseBinary(bytes, "a variable's description", variables.emplace_back()));
  return variables;
}

absl::Status ReadInitOps(const proto::MetaGraphDef& message, MetaGraph& meta) {
  for (const char* name : {"saved_model_main_op", "legacy_init_op"}) {
    const auto& nodes = Collection(message, name).node_list().value();
    if (meta.init_ops.empty() && !nodes.empty()) meta.init_ops = {nodes[0]};
  }
  if (!meta.init_ops.empty()) return absl::OkStatus();
  // A Hub module is made for Python's loader alone, which runs its initializers. The host of any
  // other graph runs those itself, as it must with libtensorflow.
  std::error_code error;
  const bool is_hub_module =
      meta.tags.empty() || std::filesystem::exists(meta.folder + "/tfhub_module.pb", error);
  if (!is_hub_module) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto local_variables, Variables(message, "local_variables"));
  for (const proto::VariableDef& variable : local_variables)
    meta.init_ops.push_back(variable.initializer_name());
  const auto& tables = Collection(message, "table_initializer").node_list().value();
  meta.init_ops.insert(meta.init_ops.end(), tables.begin(), tables.end());
  return absl::OkStatus();
}

// Names a variable as TensorFlow 1's default saver does.
absl::StatusOr<MetaGraph::StoredVariable> Locate(const proto::VariableDef& variable) {
  const std::string node = variable.variable_name().substr(0, variable.variable_name().rfind(':'));
  if (!variable.has_save_slice_info_def()) return MetaGraph::StoredVariable{node, node};
  const proto::VariableDef::Slice& part = variable.save_slice_info_def();
  if (part.var_offset_size() != part.var_shape_size())
    return InvalidArgument("variable '%s' is a slice whose offset and shape differ in rank", node);
  std::string slice = absl::StrJoin(part.full_shape(), " ");
  for (int axis = 0; axis < part.var_shape_size(); ++axis)
    absl::StrAppend(&slice, axis == 0 ? " " : ":", part.var_offset(axis), ",",
                    part.var_shape(axis));
  return MetaGraph::StoredVariable{node, part.full_name(), slice};
}

absl::Status ReadSaver(const proto::MetaGraphDef& message, MetaGraph& meta) {
  const std::string prefix = JoinPath(meta.folder, "variables/variables");
  std::error_code ignored;
  // A model without variables may have a saver but no checkpoint. A dangling link does not count as
  // a missing checkpoint: it means that a cache lacks the file, and the load must fail.
  if (!std::filesystem::exists(std::filesystem::symlink_status(prefix + ".index", ignored)))
    return absl::OkStatus();
  meta.checkpoint = prefix;
  meta.checkpoint_tensor = message.saver_def().filename_tensor_name();
  meta.restore_op = message.saver_def().restore_op_name();
  if (!meta.restore_op.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto variables, Variables(message, "variables"));
  for (const proto::VariableDef& variable : variables) {
    ASSIGN_OR_RETURN(meta.variables_without_saver.emplace_back(), Locate(variable));
  }
  return absl::OkStatus();
}

// Lists the model's assets and checkpoint files, which the SavedModel format locates, as opposed to
// files that only the graph names.
std::vector<std::string> OwnFiles(const MetaGraph& meta) {
  std::vector<std::string> files;
  for (const MetaGraph::Asset& asset : meta.assets) files.push_back(asset.path);
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(JoinPath(meta.folder, "variables"), ignored), end;
       entry != end; entry.increment(ignored))
    files.push_back(entry->path());
  return files;
}

absl::StatusOr<MetaGraph> Convert(proto::SavedModel& model, const std::string& folder,
                                  const std::optional<std::vector<std::string>>& tags,
                                  std::string* serialized) {
  MetaGraph meta;
  for (const proto::MetaGraphDef& graph : model.meta_graphs()) {
    meta.all_tag_sets.emplace_back(graph.meta_info_def().tags().begin(),
                                   graph.meta_info_def().tags().end());
  }
  ASSIGN_OR_RETURN(const int chosen, ChooseGraph(meta.all_tag_sets, tags));
  const proto::MetaGraphDef& message = model.meta_graphs(chosen);
  meta.tags = meta.all_tag_sets[chosen];
  meta.tensorflow_version = message.meta_info_def().tensorflow_version();
  RETURN_IF_ERROR(ReadSignatures(message, meta));
  RETURN_IF_ERROR(ReadAssets(message, folder, meta));
  meta.folder = folder.empty() ? "." : folder;
  RETURN_IF_ERROR(ReadInitOps(message, meta));
  RETURN_IF_ERROR(ReadSaver(message, meta));
  if (serialized != nullptr) *serialized = message.SerializeAsString();
  ASSIGN_OR_RETURN(meta.graph,
                   ConsumeGraphDef(*model.mutable_meta_graphs(chosen)->mutable_graph_def()));
  meta.objects = ObjectGraph::FromProto(message.object_graph_def(), meta.graph);
  return meta;
}

void TensorsToProto(const std::map<std::string, TensorInfo>& tensors,
                    google::protobuf::RepeatedPtrField<proto::SignatureDef::Entry>& entries) {
  for (const auto& [key, info] : tensors) {
    proto::SignatureDef::Entry& entry = *entries.Add();
    entry.set_key(key);
    entry.mutable_value()->set_name(info.tensor);
    entry.mutable_value()->set_dtype(static_cast<proto::DataType>(info.dtype));
    ShapeToProto(info.shape, *entry.mutable_value()->mutable_tensor_shape());
  }
}

}  // namespace

absl::StatusOr<std::string> SerializeSavedModel(const GraphDef& graph, const Signature& signature) {
  proto::SavedModel model;
  model.set_saved_model_schema_version(1);
  proto::MetaGraphDef& meta = *model.add_meta_graphs();
  meta.mutable_meta_info_def()->add_tags("serve");
  GraphDefToProto(graph, *meta.mutable_graph_def());
  proto::MetaGraphDef::SignatureEntry& entry = *meta.add_signature_def();
  entry.set_key("serving_default");
  entry.mutable_value()->set_method_name("tensorflow/serving/predict");
  TensorsToProto(signature.inputs, *entry.mutable_value()->mutable_inputs());
  TensorsToProto(signature.outputs, *entry.mutable_value()->mutable_outputs());
  if (model.ByteSizeLong() > kMaxWholeFileBytes)
    return ResourceExhausted("a model with its weights frozen in cannot be larger than 2 GiB");
  return model.SerializeAsString();
}

absl::StatusOr<MetaGraph> ReadSavedModel(const std::string& location,
                                         const std::optional<std::vector<std::string>>& tags,
                                         std::string* serialized) {
  ASSIGN_OR_RETURN(const std::string folder, LocalPath(location));
  const std::string path = ModelFileIn(folder);
  if (path.empty()) return ExplainMissingModel(folder);
  google::protobuf::Arena arena;
  auto& model = *google::protobuf::Arena::Create<proto::SavedModel>(&arena);
  RETURN_IF_ERROR(ReadMessage(path, model));
  absl::StatusOr<MetaGraph> meta = Convert(model, folder, tags, serialized);
  if (!meta.ok()) return WithContext(meta.status(), absl::StrCat("'", path, "'"));
  std::error_code ignored;
  meta->linked_folder = std::filesystem::canonical(path, ignored).parent_path();
  meta->cached_files = FindCachedFiles(path, OwnFiles(*meta));
  return meta;
}

}  // namespace runnel
