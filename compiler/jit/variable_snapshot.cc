#include "compiler/jit/variable_snapshot.h"

#include <algorithm>
#include <utility>

namespace runnel::jit {
namespace {

struct Change {
  Variable* variable;
  const Tensor* before;
  Tensor* after;
};

// Holds each variable's lock while it goes on to the next.
absl::Status Apply(std::span<const Change> changes) {
  if (changes.empty()) return absl::OkStatus();
  const Change& change = changes[0];
  return change.variable->Write([&](Tensor& value) {
    // The snapshot shares the buffer, so whoever has written since has had to replace it.
    const bool is_same = value.data() == change.before->data() &&
                         value.dtype() == change.before->dtype() &&
                         value.shape() == change.before->shape();
    absl::Status status = is_same ? Apply(changes.subspan(1)) : absl::AbortedError("");
    if (status.ok()) value = std::move(*change.after);
    return status;
  });
}

}  // namespace

std::optional<std::span<const Tensor>> VariableSnapshot::Take(RunContext& run,
                                                              std::span<const Tensor> arguments) {
  if (sources_.empty()) return arguments;
  tensors_.assign(arguments.begin(), arguments.end());
  variables_.clear();
  for (size_t i = 0; i < sources_.size(); ++i) {
    const lowering::VariableSource& source = sources_[i];
    if (source.argument < 0 && named_[i] == nullptr)
      named_[i] = run.variables->FindOrCreate(source.container, source.name);
    Variable* const variable = source.argument < 0
                                   ? named_[i].get()
                                   : VariableOf(arguments[source.argument]).value_or(nullptr);
    if (variable != nullptr && std::ranges::count(variables_, variable) > 0) return std::nullopt;
    variables_.push_back(variable);
    tensors_.push_back(variable == nullptr ? Tensor() : variable->Read().value_or(Tensor()));
  }
  return tensors_;
}

bool VariableSnapshot::Commit(std::span<const size_t> written, std::span<Tensor> values) {
  std::vector<Change> changes;
  for (size_t i = 0; i < written.size(); ++i) {
    if (variables_[written[i]] == nullptr) return false;
    changes.push_back({variables_[written[i]],
                       &tensors_[tensors_.size() - sources_.size() + written[i]], &values[i]});
  }
  // All runs lock in one order.
  std::ranges::sort(changes, {}, &Change::variable);
  return Apply(changes).ok();
}

}  // namespace runnel::jit
