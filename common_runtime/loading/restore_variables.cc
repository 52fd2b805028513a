#include "common_runtime/loading/restore_variables.h"

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/formats/checkpoint.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

using StoredVariable = MetaGraph::StoredVariable;

// Returns null unless the node is a variable of a dtype that can be restored.
std::shared_ptr<Variable> VariableOfNode(const Node* node, Session& session) {
  if (node == nullptr ||
      (!node->Is("VarHandleOp") && !node->Is("VariableV2") && !node->Is("Variable")) ||
      !IsRestorable(node->attrs["dtype"].type()))
    return nullptr;
  const std::string& shared_name = node->attrs["shared_name"].text();
  return session.variables().FindOrCreate(node->attrs["container"].text(),
                                          shared_name.empty() ? node->name : shared_name);
}

bool AwaitsValue(const std::string& node, Session& session) {
  const std::shared_ptr<Variable> variable =
      VariableOfNode(session.graph().FindNode(node), session);
  return variable != nullptr && !variable->is_initialized();
}

absl::StatusOr<std::vector<StoredVariable>> LocateCaptures(const ObjectGraph& objects,
                                                           const Checkpoint& checkpoint) {
  std::vector<StoredVariable> located;
  const std::string key(ObjectGraph::kCheckpointKey);
  if (objects.captures.empty() || !checkpoint.index().contains(key)) return located;
  ASSIGN_OR_RETURN(const Tensor description, checkpoint.Read(key));
  if (description.dtype() != DataType::kString || description.size() != 1)
    return DataLoss("the checkpoint's '%s' is %s, not one string", key, description.Describe());
  ASSIGN_OR_RETURN(const auto keys, objects.CheckpointKeys(description.scalar<std::string>()));
  for (const auto& [node, object] : objects.captures) {
    if (const auto found = keys.find(object); found != keys.end())
      located.push_back({node, found->second});
  }
  return located;
}

// The values that the restore op has read. A variable shares one that equals its own, so that a
// model does not hold its weights twice.
class RestoredValues {
 public:
  explicit RestoredValues(Session& session) {
    for (const Node* node : session.graph().Read().graph.nodes()) {
      const std::shared_ptr<Variable> variable = VariableOfNode(node, session);
      if (variable == nullptr || !variable->is_initialized()) continue;
      const Tensor value = variable->Read().value();
      if (kPlainTypes.contains(value.dtype())) by_bytes_.emplace(value.bytes(), value);
    }
  }

  Tensor Share(Tensor value) const {
    if (by_bytes_.empty() || !kPlainTypes.contains(value.dtype())) return value;
    const auto found = by_bytes_.find(value.bytes());
    if (found != by_bytes_.end() && found->second.dtype() == value.dtype())
      value.ShareAs(found->second, Shape(value.shape()));
    return value;
  }

 private:
  absl::flat_hash_map<std::string_view, Tensor> by_bytes_;
};

}  // namespace

absl::Status RestoreRemainingVariables(Session& session, const MetaGraph& meta) {
  const auto awaits_value = [&](const auto& capture) {
    return AwaitsValue(capture.first, session);
  };
  if (meta.checkpoint.empty() || (meta.variables_without_saver.empty() &&
                                  std::ranges::none_of(meta.objects.captures, awaits_value)))
    return absl::OkStatus();
  const Budget::Scope budget(session.options().budget.get());
  ASSIGN_OR_RETURN(const Checkpoint checkpoint,
                   Checkpoint::Open(meta.checkpoint, session.options().files));
  ASSIGN_OR_RETURN(std::vector<StoredVariable> stored, LocateCaptures(meta.objects, checkpoint));
  stored.insert(stored.end(), meta.variables_without_saver.begin(),
                meta.variables_without_saver.end());
  const RestoredValues restored(session);
  for (const auto& [name, key, slice] : stored) {
    if (!AwaitsValue(name, session)) continue;
    const Node& node = *session.graph().FindNode(name);
    ASSIGN_OR_RETURN(Tensor value, checkpoint.Read(key, slice));
    const DataType dtype = node.attrs["dtype"].type();
    if (value.dtype() != dtype) {
      return InvalidArgument("the checkpoint has %v for '%s', but variable '%s' is %v",
                             value.dtype(), key, name, dtype);
    }
    RETURN_IF_ERROR(VariableOfNode(&node, session)->Write([&](Tensor& held) {
      held = restored.Share(std::move(value));
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

}  // namespace runnel
