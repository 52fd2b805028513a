#include "testing/model_files.h"

#include <stdlib.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "common_runtime/formats/checkpoint_writer.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/formats/message.h"
#include "framework/ops/standard_ops.h"
#include "framework/proto/saved_model.pb.h"
#include "testing/graph_text.h"

namespace runnel {

std::string NewFolder() {
  const char* const root = getenv("TEST_TMPDIR");
  std::string path = (root != nullptr ? root : std::filesystem::temp_directory_path()) / "XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  return path;
}

std::string WriteTestFile(const std::string& path, std::string_view contents) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  if (!(std::ofstream(path, std::ios::binary) << contents))
    throw std::runtime_error("cannot write " + path);
  return path;
}

std::string GraphDefBytes(std::string_view text) {
  FunctionLibrary library(StandardOps());
  const std::unique_ptr<Region> region = ParseGraph(text, library);
  return SerializeGraphDef(ToGraphDef(*region, library)).value();
}

void WriteCheckpoint(const std::string& prefix, const std::string& name, std::string_view tensor,
                     std::string_view slice) {
  CheckpointWriter writer;
  if (!writer.Add(name, ParseTensor(tensor), slice).ok() || !writer.Write(prefix).ok())
    throw std::runtime_error("cannot write " + prefix);
}

void WriteSavedModel(const std::string& folder, std::string_view graph, std::string_view more) {
  proto::SavedModel model;
  proto::MetaGraphDef& meta = *model.add_meta_graphs();
  if (!ParseText(more, "the model", meta).ok() ||
      !meta.mutable_graph_def()->ParseFromString(GraphDefBytes(graph)))
    throw std::logic_error("bad test model");
  meta.mutable_meta_info_def()->add_tags("serve");
  meta.mutable_meta_info_def()->set_tensorflow_version("2.19.1");
  WriteTestFile(folder + "/saved_model.pb", model.SerializeAsString());
}

std::string WriteExampleModel() {
  const std::string folder = NewFolder();
  WriteSavedModel(folder, R"(
    function same
      n = Arg int32
    return n
    x = Arg float32[?,2]
    delta = Arg float32[2,2]
    n = Arg int32[]
    w = VarHandleOp dtype=float32 shape=[2,2] shared_name=w
    weights = ReadVariableOp(w) dtype=float32
    product = MatMul(x, weights)
    one = Const float32[]{1}
    y = AddV2(product, one)
    add = AssignAddVariableOp(w, delta)
    added = ReadVariableOp(w, ^add) dtype=float32
    spin = While(n) cond=same body=same
    prefix = Const string[]{stale}
    names = Const string[1]{w}
    slices = Const string[1]{}
    saved = RestoreV2(prefix, names, slices) dtypes=[float32]
    restore = AssignVariableOp(w, saved)
    return)",
                  R"(
    saver_def { filename_tensor_name: "prefix:0" restore_op_name: "restore" }
    signature_def { key: "serving_default" value {
      inputs { key: "x" value { name: "x:0" dtype: DT_FLOAT tensor_shape { dim { size: -1 } dim { size: 2 } } } }
      outputs { key: "y" value { name: "y:0" dtype: DT_FLOAT tensor_shape { dim { size: -1 } dim { size: 2 } } } } } }
    signature_def { key: "add" value {
      inputs { key: "delta" value { name: "delta:0" dtype: DT_FLOAT } }
      outputs { key: "w" value { name: "added:0" dtype: DT_FLOAT } } } }
    signature_def { key: "spin" value {
      inputs { key: "n" value { name: "n:0" dtype: DT_INT32 tensor_shape {} } }
      outputs { key: "n" value { name: "spin:0" dtype: DT_INT32 } } } })");
  WriteCheckpoint(folder + "/variables/variables", "w", "float32[2,2]{1,2,3,4}");
  return folder;
}

}  // namespace runnel
