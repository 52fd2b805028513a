#include "common_runtime/session.h"

#include <algorithm>
#include <utility>

#include "common_runtime/executor/frame.h"
#include "common_runtime/float_mode.h"
#include "common_runtime/machine.h"
#include "common_runtime/program.h"
#include "common_runtime/thread_pool.h"
#include "framework/accelerator.h"
#include "framework/errors.h"
#include "framework/stream.h"
#include "framework/variant.h"

namespace runnel {
namespace {

// Whether the inputs have the shapes that their placeholders declare. TensorFlow's C API lets a
// caller feed others, so only a plan for inputs that do may rely on the declarations.
bool Conform(std::span<const Tensor> inputs, const std::vector<Shape>& declared) {
  return std::ranges::equal(inputs, declared, [](const Tensor& input, const Shape& shape) {
    return Compatible(input.shape(), shape);
  });
}

// Makes `output` the caller's own: unshared, aligned, and not a sliver that pins a large buffer.
absl::Status Detach(Tensor& output) {
  if (output.dtype() == DataType::kVariant) {
    ASSIGN_OR_RETURN(output, Retain(std::move(output)));
  } else if (!output.is_exclusive() || output.data() != output.buffer()->data() ||
             output.buffer()->size() > 2 * output.byte_size() + kBufferAlignment) {
    ASSIGN_OR_RETURN(output, output.Copy());
  }
  output.Uncharge();
  return absl::OkStatus();
}

template <typename Entry>
void KeepFirst(Entry entry, std::vector<Entry>& entries) {
  entries.insert(entries.begin(), std::move(entry));
  if (entries.size() > Session::kMaxPlans) entries.pop_back();
}

}  // namespace

struct Session::Workspace {
  Workspace(const Plan& plan, const ManagedPlan* managed)
      : runner(managed != nullptr ? managed->NewRunner() : std::make_unique<Frame>(plan)),
        arguments(plan.arguments.size()) {}

  std::shared_ptr<Stream> stream;  // First, since the runner may hold its memory.
  BufferPool buffers;
  std::unique_ptr<FunctionRunner> runner;
  std::vector<Tensor> arguments;
};

struct Session::Entry {
  bool Serves(const Request& request, std::span<const Tensor> inputs) const {
    using std::ranges::equal;
    return equal(request.fetches, fetches) && equal(request.feeds, feeds) &&
           equal(request.targets, targets) && equal(inputs, feed_types, {}, &Tensor::dtype) &&
           Conform(inputs, declared_shapes) == trusts_shapes;
  }

  std::vector<Edge> feeds, fetches;
  std::vector<Node*> targets;
  std::vector<DataType> feed_types;
  std::vector<Shape> declared_shapes;
  bool trusts_shapes = false;
  uint64_t frozen_epoch = 0;
  std::shared_ptr<Program> program;  // A compile in the background shares it.
  std::shared_ptr<const ManagedPlan> managed;
  std::vector<std::unique_ptr<Workspace>> idle;
};

std::shared_ptr<Budget> BudgetFor(const SessionOptions& options) {
  if (options.budget != nullptr) return options.budget;
  return Budget::Open(options.max_memory_bytes > 0 ? options.max_memory_bytes : UsableMemory(),
                      options.max_nesting);
}

Session::Session(std::shared_ptr<const ModelGraph> graph, const SessionOptions& options)
    : graph_(std::move(graph)),
      options_(options),
      budget_(BudgetFor(options)),
      workers_(ThreadPool::Shared(options.threads)),
      variables_(options.variables != nullptr ? options.variables
                                              : std::make_shared<VariableTable>()),
      resources_(options.resources != nullptr ? options.resources
                                              : std::make_shared<ResourceTable>()) {}

Session::~Session() = default;

void Session::Close() {
  closed_ = true;
  const std::lock_guard lock(mutex_);
  entries_.clear();
}

Session::Lease Session::Borrow(const Request& request, std::span<const Tensor> inputs) {
  const std::lock_guard lock(mutex_);
  const uint64_t epoch = variables_->frozen_epoch();
  std::erase_if(entries_, [&](const auto& entry) { return entry->frozen_epoch != epoch; });
  const auto found = std::ranges::find_if(
      entries_, [&](const auto& entry) { return entry->Serves(request, inputs); });
  if (found == entries_.end()) return {};
  std::rotate(entries_.begin(), found, found + 1);
  Lease lease = {entries_.front(), nullptr};
  if (!lease.entry->idle.empty()) {
    lease.workspace = std::move(lease.entry->idle.back());
    lease.entry->idle.pop_back();
  }
  return lease;
}

absl::StatusOr<std::shared_ptr<Session::Entry>> Session::BeginPlanning(
    const Request& request, std::span<const Tensor> inputs, bool once) {
  const uint64_t epoch = variables_->frozen_epoch();
  std::erase_if(paused_, [&](const auto& entry) { return entry->frozen_epoch != epoch; });
  const auto paused = std::ranges::find_if(
      paused_, [&](const auto& entry) { return entry->Serves(request, inputs); });
  if (paused != paused_.end() && !once) {
    std::shared_ptr<Entry> resumed = std::move(*paused);
    paused_.erase(paused);
    return resumed;
  }
  auto entry = std::make_shared<Entry>();
  entry->feeds.assign(request.feeds.begin(), request.feeds.end());
  entry->fetches.assign(request.fetches.begin(), request.fetches.end());
  entry->targets.assign(request.targets.begin(), request.targets.end());
  for (const Tensor& input : inputs) entry->feed_types.push_back(input.dtype());
  entry->frozen_epoch = epoch;

  ASSIGN_OR_RETURN(std::unique_ptr<Region> region, Cut(request, entry->feed_types));
  for (const Node* argument : region->arguments) {
    const AttrValue& shape = argument->attrs["shape"];
    entry->declared_shapes.push_back(shape.kind() == AttrKind::kShape ? shape.shape()
                                                                      : Shape::UnknownRank());
  }
  entry->trusts_shapes = Conform(inputs, entry->declared_shapes);
  for (Node* argument : region->arguments) {
    if (!entry->trusts_shapes) argument->attrs.Erase("shape");
  }
  entry->program = std::make_shared<Program>(
      std::move(region), graph_->Read().library,
      CompileOptions{options_.device, options_.optimize && !once, variables_.get()});
  return entry;
}

absl::StatusOr<Session::Lease> Session::Compile(const Request& request,
                                                std::span<const Tensor> inputs,
                                                const RunOptions& options) {
  constexpr std::chrono::milliseconds kPollInterval{2};
  std::unique_lock compiling(compile_mutex_, std::defer_lock);
  while (!compiling.try_lock_for(kPollInterval))
    RETURN_IF_ERROR(WithContext(options.limits.Check(), "while another run was planning"));
  if (Lease lease = Borrow(request, inputs); lease.entry != nullptr) return lease;
  ASSIGN_OR_RETURN(std::shared_ptr<Entry> entry, BeginPlanning(request, inputs, options.once));
  for (bool is_planned = false; !is_planned;) {
    ASSIGN_OR_RETURN(is_planned, entry->program->Advance(options.limits));
    if (const absl::Status stop = options.limits.Check(); !is_planned && !stop.ok()) {
      if (options.once) return stop;
      KeepFirst(std::move(entry), paused_);
      return WithContext(stop, "while planning, which the next such run resumes");
    }
  }
  if (options.once) return Lease{std::move(entry), nullptr};
  if (options_.compiler != nullptr)
    entry->managed =
        options_.compiler->Manage({entry->program, &entry->program->plan()}, workers_->size());
  const std::lock_guard lock(mutex_);
  KeepFirst(entry, entries_);
  return Lease{std::move(entry), nullptr};
}

absl::Status Session::Execute(Lease& lease, std::span<const Tensor> inputs,
                              std::span<Tensor> outputs, const RunOptions& options) {
  if (lease.workspace == nullptr)
    lease.workspace =
        std::make_unique<Workspace>(lease.entry->program->plan(), lease.entry->managed.get());
  Workspace& workspace = *lease.workspace;
  const Accelerator* accelerator = options_.device->accelerator;
  if (accelerator != nullptr && workspace.stream == nullptr) {
    ASSIGN_OR_RETURN(workspace.stream, accelerator->OpenStream());
  }
  RunContext run = {.buffers = &workspace.buffers,
                    .workers = workers_.get(),
                    .variables = variables_.get(),
                    .resources = resources_.get(),
                    .files = &options_.files,
                    .stream = workspace.stream.get(),
                    .weights = accelerator == nullptr ? nullptr : &weights_,
                    .limits = options.limits,
                    .tracer = options.tracer,
                    .max_call_depth = options_.max_call_depth,
                    .is_deterministic = options_.is_deterministic};
  for (size_t i = 0; i < inputs.size(); ++i)
    workspace.arguments[i] = Tensor::Borrow(inputs[i].dtype(), inputs[i].shape(), inputs[i].data());
  const int64_t allocations_before = workspace.buffers.allocations();
  absl::Status status = workspace.runner->Call(run, workspace.arguments,
                                               FunctionRunner::Arguments::kConsume, outputs);
  if (run.stream != nullptr) {
    // What the device has found wrong came before anything that the host has.
    if (absl::Status queued = run.stream->EndRun(); !queued.ok()) status = std::move(queued);
  }
  for (Tensor& output : outputs) {
    if (status.ok()) status = Detach(output);
  }
  if (!status.ok()) std::ranges::fill(outputs, Tensor());
  if (options.allocations != nullptr)
    *options.allocations = workspace.buffers.allocations() - allocations_before;
  workspace.buffers.Trim();
  return status;
}

absl::StatusOr<std::shared_ptr<const ManagedPlan>> Session::Prepare(
    const Request& request, std::span<const Tensor> inputs) {
  if (closed_) return absl::CancelledError("the session is closed");
  const Budget::Scope budget(budget_.get());
  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(const Lease lease, Compile(request, inputs, {}));
  RunContext run = {.variables = variables_.get()};
  if (lease.entry->managed != nullptr) RETURN_IF_ERROR(lease.entry->managed->Prepare(run, inputs));
  return lease.entry->managed;
}

absl::Status Session::Run(const Request& request, std::span<const Tensor> inputs,
                          std::span<Tensor> outputs, const RunOptions& given) {
  if (closed_) return absl::CancelledError("the session is closed");
  RunOptions options = given;
  if (!options.limits.deadline.has_value() && options_.timeout.count() > 0)
    options.limits.deadline = DeadlineAfter(options_.timeout);
  const ThreadPool::Caller caller;
  const Budget::Scope budget(budget_.get());
  const ScopedFloatMode float_mode;
  Lease lease = Borrow(request, inputs);
  if (lease.entry == nullptr) {
    ASSIGN_OR_RETURN(lease, Compile(request, inputs, options));
  }
  absl::Status status = Execute(lease, inputs, outputs, options);
  const std::lock_guard lock(mutex_);
  lease.entry->idle.push_back(std::move(lease.workspace));
  return status;
}

}  // namespace runnel
