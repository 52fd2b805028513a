#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/engine/model.h"
#include "common_runtime/formats/stablehlo/bytecode.h"
#include "framework/base/errors.h"
#include "nlohmann/json.hpp"
#include "tools/command/commands.h"

namespace runnel {
namespace {

using Json = nlohmann::json;

// A module that cannot be read adds nothing; `runnel check` says what is wrong with it.
void CountModuleOps(std::string_view bytes, std::map<std::string, int>& counts) {
  const absl::StatusOr<stablehlo::Module> module = stablehlo::ReadModule(bytes);
  if (!module.ok()) return;
  ForEachOperation(module->root, [&](const stablehlo::Operation& operation) {
    if (operation.dialect == "builtin" || operation.name == "return") return;
    const stablehlo::Attribute* target = operation.Find("call_target_name");
    const std::string name = absl::StrCat(operation.FullName(), target == nullptr ? "" : "@",
                                          target == nullptr ? "" : target->bytes);
    ++counts[absl::CHexEscape(name)];
  });
}

std::map<std::string, int> CountOps(const ModelGraph& graph) {
  const ModelGraph::View view = graph.Read();
  std::map<std::string, int> counts;
  const auto count = [&](const std::string& op, const AttrMap& attrs) {
    ++counts[op];
    if (op == "XlaCallModule") CountModuleOps(attrs["module"].text(), counts);
  };
  for (const Node* node : view.graph.nodes()) count(node->op, node->attrs);
  for (const auto& [name, function] : view.library.functions()) {
    for (const NodeDef& node : function->nodes) count(node.op, node.attrs);
  }
  std::erase_if(counts,
                [&](const auto& entry) { return view.library.Find(entry.first) != nullptr; });
  return counts;
}

Json ToJson(const std::map<std::string, TensorInfo>& tensors) {
  Json json = Json::object();
  for (const auto& [key, info] : tensors) {
    const Json shape = info.shape.has_rank()
                           ? Json(std::vector(info.shape.dims().begin(), info.shape.dims().end()))
                           : Json();
    json[key] = {{"tensor", info.tensor}, {"dtype", DataTypeName(info.dtype)}, {"shape", shape}};
  }
  return json;
}

using Signatures = std::map<std::string, Signature>;

std::string AsJson(const LoadedModel& model, const Signatures& signatures) {
  const MetaGraph& meta = model.meta();
  Json json = {{"format", model.is_saved_model() ? "SavedModel" : "GraphDef"},
               {"tensorflow_version", meta.tensorflow_version},
               {"tags", meta.tags},
               {"tag_sets", meta.all_tag_sets},
               {"signatures", Json::object()},
               {"ops", CountOps(model.graph())}};
  for (const auto& [name, signature] : signatures)
    json["signatures"][name] = {{"inputs", ToJson(signature.inputs)},
                                {"outputs", ToJson(signature.outputs)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string AsText(const LoadedModel& model, const Signatures& signatures) {
  const MetaGraph& meta = model.meta();
  std::string out = model.is_saved_model()
                        ? absl::StrCat("SavedModel from TensorFlow ", meta.tensorflow_version, "\n")
                        : "GraphDef\n";
  for (const std::vector<std::string>& tags : meta.all_tag_sets) {
    absl::StrAppend(&out, "tags: ", absl::StrJoin(tags, ","),
                    tags == meta.tags ? "\n" : "  (choose it with --tags)\n");
  }
  for (const auto& [name, signature] : signatures) {
    absl::StrAppend(&out, "\nsignature ", name, "\n");
    for (const auto& [role, tensors] :
         {std::pair{"input ", &signature.inputs}, {"output", &signature.outputs}}) {
      for (const auto& [key, info] : *tensors)
        absl::StrAppendFormat(&out, "  %s %-20s %-24s %s\n", role, key,
                              absl::StrCat(info.dtype, info.shape), info.tensor);
    }
  }
  constexpr size_t kLineWidth = 80;
  std::string line;
  out += "\nops, with those that no signature reaches\n";
  for (const auto& [op, count] : CountOps(model.graph())) {
    const std::string item = absl::StrCat("  ", op, " ", count);
    if (line.size() + item.size() > kLineWidth) out += std::exchange(line, "") + "\n";
    line += item;
  }
  return out + line + "\n";
}

}  // namespace

absl::Status InspectCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(const LoadedModel model, LoadedModel::Read(options.model, options.tags));
  Signatures signatures = model.meta().signatures;
  if (!options.signature.empty()) {
    ASSIGN_OR_RETURN(const Signature* chosen, model.FindSignature(options.signature));
    signatures = {{options.signature, *chosen}};
  }
  out += options.json ? AsJson(model, signatures) : AsText(model, signatures);
  return absl::OkStatus();
}

}  // namespace runnel
