#include "compiler/jit/variable_snapshot.h"

#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/stream.h"
#include "framework/memory/device_memory.h"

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

// Applies all the changes or none. The recursion holds each variable's lock while it goes on to the
// next.
absl::Status Apply(std::span<const Change> changes, const Variable::Download& download) {
  if (changes.empty()) return absl::OkStatus();
  const Change& change = changes[0];
  return change.variable->WriteAnywhere(download, [&](Tensor& value) {
    absl::Status status = IsSame(value, *change.before) ? Apply(changes.subspan(1), download)
                                                        : absl::AbortedError("");
    if (status.ok()) value = std::move(*change.after);
    return status;
  });
}

// Each download takes a stream of its own, since any thread may want the value.
Variable::Download DownloadFrom(const Accelerator& accelerator,
                                std::shared_ptr<DeviceMemory> memory) {
  return [&accelerator, memory = std::move(memory)](const Tensor& value) -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(const std::shared_ptr<Stream> stream, accelerator.OpenStream(memory));
    ASSIGN_OR_RETURN(Tensor copy, Tensor::Allocate(value.dtype(), value.shape()));
    RETURN_IF_ERROR(stream->CopyToHost({{{value.data(), copy.data(), value.byte_size()}}}));
    return copy;
  };
}

}  // namespace

std::optional<std::span<const Tensor>> VariableSnapshot::Take(RunContext& run,
                                                              std::span<const Tensor> arguments) {
  if (sources_.empty()) return taken_ = arguments;
  const Allocator* device_memory =
      accelerator_ == nullptr ? nullptr : &run.stream->memory()->lasting();
  if (accelerator_ != nullptr && download_ == nullptr)
    download_ = DownloadFrom(*accelerator_, run.stream->memory());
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
    tensors_.push_back(variable == nullptr ? Tensor() : variable->Peek(device_memory));
  }
  taken_ = tensors_;
  if (accelerator_ == nullptr) return taken_;
  // A signature takes a tensor in a GPU's memory for one that code can only hand on. These values
  // are too large for it to read their elements.
  stand_ins_.clear();
  for (const Tensor& tensor : tensors_)
    stand_ins_.push_back(tensor.has_value()
                             ? Tensor::Borrow(tensor.dtype(), tensor.shape(), tensor.data())
                             : Tensor());
  return stand_ins_;
}

absl::Status VariableSnapshot::Commit(std::span<const size_t> written, std::span<Tensor> values) {
  std::vector<Change> changes;
  for (size_t i = 0; i < written.size(); ++i) {
    if (variables_[written[i]] == nullptr)
      return absl::InvalidArgumentError("a handle leads to no variable");
    if (!values[i].host_accessible()) variables_[written[i]]->AllowDeviceValues();
    changes.push_back({variables_[written[i]],
                       &tensors_[tensors_.size() - sources_.size() + written[i]], &values[i]});
  }
  // All runs lock the variables in one order, so that they cannot deadlock.
  std::ranges::sort(changes, {}, &Change::variable);
  return Apply(changes, download_);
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
