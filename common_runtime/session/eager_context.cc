#include "common_runtime/session/eager_context.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {

namespace {

// The node, named after its op, comes first, and then a placeholder for each input.
GraphDef GraphOfOneNode(const std::string& op, const AttrMap& attrs,
                        std::span<const Tensor> inputs) {
  GraphDef def;
  def.nodes.push_back({.name = op, .op = op, .attrs = attrs});
  for (const Tensor& input : inputs) {
    const std::string name = absl::StrCat(op, "/input_", def.nodes.size() - 1);
    def.nodes.front().inputs.push_back(name);
    def.nodes.push_back({.name = name, .op = "Placeholder", .attrs = {{"dtype", input.dtype()}}});
  }
  return def;
}

}  // namespace

struct EagerContext::Call {
  AttrMap attrs;
  std::vector<Edge> feeds, fetches;
  Node* node = nullptr;
  std::unique_ptr<Session> session;
};

EagerContext::EagerContext(const OpRegistry& ops, SessionOptions options)
    : options_(std::move(options)), library_(ops) {
  options_.resources = std::make_shared<ResourceTable>();
  options_.variables = std::make_shared<VariableTable>();
  options_.budget = BudgetFor(options_);
}

absl::Status EagerContext::AddFunction(Function function) {
  const absl::MutexLock lock(mutex_);
  // A cached plan may have been made while this function was missing.
  if (library_.Find(function.name()) == nullptr) calls_.clear();
  return library_.Add(std::move(function));
}

absl::Status EagerContext::RemoveFunction(std::string_view name) {
  const absl::MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(library_, WithoutFunction(library_, name));
  calls_.clear();
  return absl::OkStatus();
}

std::shared_ptr<const Function> EagerContext::FindFunction(std::string_view name) const {
  const absl::MutexLock lock(mutex_);
  const auto found = library_.functions().find(name);
  return found == library_.functions().end() ? nullptr : found->second;
}

std::shared_ptr<const OpDef> EagerContext::FindOp(std::string_view name) const {
  const absl::MutexLock lock(mutex_);
  if (const auto found = library_.functions().find(name); found != library_.functions().end())
    return {found->second, &found->second->signature};
  return {std::shared_ptr<void>(), library_.ops().Find(name)};
}

void EagerContext::ClearCaches() {
  const absl::MutexLock lock(mutex_);
  calls_.clear();
  options_.resources->Forget(ResourceTable::Kind::kRandomStream);
}

absl::StatusOr<std::shared_ptr<EagerContext::Call>> EagerContext::FindOrMakeCall(
    const std::string& op, const AttrMap& attrs, std::span<const Tensor> inputs) {
  const absl::MutexLock lock(mutex_);
  std::vector<std::shared_ptr<Call>>& calls = calls_[op];
  const auto found = std::ranges::find_if(calls, [&](const auto& call) {
    return call->attrs == attrs &&
           std::ranges::equal(call->feeds, inputs, {}, &Edge::dtype, &Tensor::dtype);
  });
  if (found != calls.end()) {
    std::rotate(calls.begin(), found, found + 1);
    return calls.front();
  }
  auto graph = std::make_shared<ModelGraph>(library_);
  RETURN_IF_ERROR(graph->Import(GraphOfOneNode(op, attrs, inputs)));
  Node& node = *graph->NodeAt(0);
  RETURN_IF_ERROR(WithContext(node.status.ok() ? CheckInputs(node) : node.status, op));
  SessionOptions options = options_;
  // The host program chooses a single op itself, so the op may use any file. A function may come
  // from an untrusted model.
  options.files.is_unrestricted =
      library_.Find(op) == nullptr && node.def->effect != Effect::kOfCallees;
  auto call = std::make_shared<Call>(
      Call{attrs, node.inputs, {}, &node, std::make_unique<Session>(graph, options)});
  for (int i = 0; i < node.num_outputs(); ++i) call->fetches.push_back(node.output(i));
  if (calls.size() == kMaxPlansPerOp) calls.pop_back();
  return *calls.insert(calls.begin(), std::move(call));
}

absl::StatusOr<std::vector<Tensor>> EagerContext::Execute(const std::string& op,
                                                          const AttrMap& attrs,
                                                          std::span<const Tensor> inputs, int room,
                                                          const RunOptions& options) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Call> call, FindOrMakeCall(op, attrs, inputs));
  std::vector<Tensor> outputs(call->fetches.size());
  if (std::ssize(outputs) > room)
    return InvalidArgument("%s has %d outputs, but there is room for %d", op, outputs.size(), room);
  const std::span<Node* const> targets(&call->node, outputs.empty() ? 1 : 0);
  RETURN_IF_ERROR(
      call->session->Run({call->feeds, call->fetches, targets}, inputs, outputs, options));
  return outputs;
}

}  // namespace runnel
