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

// The snapshot shares the buffer, so whoever has written since has had to replace it.
bool IsSame(const Tensor& now, const Tensor& before) {
  return now.data() == before.data() && now.dtype() == before.dtype() &&
         now.shape() == before.shape();
}

// Holds each variable's lock while it goes on to the next.
absl::Status Apply(std::span<const Change> changes) {
  if (changes.empty()) return absl::OkStatus();
  const Change& change = changes[0];
  return change.variable->Write([&](Tensor& value) {
    absl::Status status =
        IsSame(value, *change.before) ? Apply(changes.subspan(1)) : absl::AbortedError("");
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

absl::Status VariableSnapshot::Commit(std::span<const size_t> written, std::span<Tensor> values) {
  std::vector<Change> changes;
  for (size_t i = 0; i < written.size(); ++i) {
    if (variables_[written[i]] == nullptr)
      return absl::InvalidArgumentError("a handle leads to no variable");
    changes.push_back({variables_[written[i]],
                       &tensors_[tensors_.size() - sources_.size() + written[i]], &values[i]});
  }
  // All runs lock in one order.
  std::ranges::sort(changes, {}, &Change::variable);
  return Apply(changes);
}

bool VariableSnapshot::IsCurrent() const {
  return std::ranges::equal(variables_, std::span(tensors_).last(variables_.size()),
                            [](const Variable* variable, const Tensor& before) {
                              return variable == nullptr ||
                                     IsSame(variable->Read().value_or(Tensor()), before);
                            });
}

void VariableSnapshot::Drop(BufferPool& buffers) {
  for (Tensor& tensor : tensors_) buffers.Release(tensor);
  tensors_.clear();
}

}  // namespace runnel::jit
