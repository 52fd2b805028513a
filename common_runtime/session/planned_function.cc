#include "common_runtime/session/planned_function.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_join.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/executor/frame.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/instantiate.h"
#include "common_runtime/graph/named_functions.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"

namespace runnel {
namespace {

bool WritesState(const OpDef* op) {
  return op != nullptr && op->effect == Effect::kWrites && op->name != "Assert";
}

class PlannedFunction final : public StoredFunction {
 public:
  PlannedFunction(FunctionRef function, const FunctionLibrary& library,
                  const PlannerOptions& options)
      : function_(std::move(function)),
        library_(library),
        options_{.device = options.device, .optimize = options.optimize} {
    // A frame that has run on a GPU is tied to its stream, which ends before this function may.
    if (options.device->accelerator != nullptr)
      options_.device = &host_.emplace(Device{options.device->kernels, options.device->rewrites});
    for (const Function* reached : ReachableFunctions(library, function_.name)) {
      for (const NodeDef& node : reached->nodes) {
        const OpDef* op = library.ops().Find(node.op);
        const bool is_random = op != nullptr && op->FindAttr("seed2") != nullptr;
        is_seeded_ |=
            is_random && (node.attrs["seed"].integer() != 0 || node.attrs["seed2"].integer() != 0);
        writes_state_ |= WritesState(op);
      }
    }
  }

  absl::Status Call(RunContext& run, std::vector<Tensor>& tensors) const override {
    ASSIGN_OR_RETURN(Lease lease, Borrow());
    RETURN_IF_ERROR(CheckArguments(*lease.plan->region, tensors));

    RunContext own = run;
    own.stream = nullptr;
    own.tracer = nullptr;  // A tracer keeps pointers to nodes, which may not last as long as it.
    FileAccess restricted;
    if (run.files != nullptr && run.files->is_unrestricted) {
      // The host program chose to run the calling op, but the function may come from an untrusted
      // model, so it does not inherit free access to files.
      restricted = *run.files;
      restricted.is_unrestricted = false;
      own.files = &restricted;
    }
    std::vector<Tensor> results(lease.plan->results.size());
    const absl::Status status =
        lease.frame->Call(own, tensors, FunctionRunner::Arguments::kConsume, results);
    tensors = std::move(results);
    // A frame keeps the streams of its random ops, so a seeded function's frame is not reused: each
    // call must start those streams afresh.
    if (!is_seeded_) {
      const absl::MutexLock lock(mutex_);
      idle_frames_.push_back(std::move(lease.frame));
    }
    return status;
  }

  bool is_seeded() const override { return is_seeded_; }
  bool is_reorderable() const override { return !is_seeded_ && !writes_state_; }

 private:
  struct Lease {
    const Plan* plan;
    std::unique_ptr<Frame> frame;
  };

  absl::StatusOr<Lease> Borrow() const {
    const absl::MutexLock lock(mutex_);
    if (planner_ == nullptr) {
      ASSIGN_OR_RETURN(std::unique_ptr<Region> region, Instantiate(library_, function_));
      ASSIGN_OR_RETURN(planner_, Planner::PlanWhole(std::move(region), library_, options_));
    }
    if (idle_frames_.empty()) idle_frames_.push_back(std::make_unique<Frame>(planner_->plan()));
    Lease lease = {&planner_->plan(), std::move(idle_frames_.back())};
    idle_frames_.pop_back();
    return lease;
  }

  static absl::Status CheckArguments(const Region& body, const std::vector<Tensor>& given) {
    const auto type_of = [](const Node* argument) { return argument->output_types[0]; };
    if (std::ranges::equal(body.arguments, given, {}, type_of, &Tensor::dtype))
      return absl::OkStatus();
    std::vector<DataType> wanted_types, given_types;
    for (const Node* argument : body.arguments) wanted_types.push_back(type_of(argument));
    for (const Tensor& tensor : given) given_types.push_back(tensor.dtype());
    return InvalidArgument("function '%s' takes (%s), but is given (%s)", body.name,
                           absl::StrJoin(wanted_types, ", "), absl::StrJoin(given_types, ", "));
  }

  const FunctionRef function_;
  const FunctionLibrary library_;
  std::optional<Device> host_;
  PlannerOptions options_;
  bool is_seeded_ = false, writes_state_ = false;

  mutable absl::Mutex mutex_;
  mutable std::unique_ptr<Planner> planner_ ABSL_GUARDED_BY(mutex_);
  mutable std::vector<std::unique_ptr<Frame>> idle_frames_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<const StoredFunction> StoreFunction(const FunctionRef& function,
                                                    const FunctionLibrary& library,
                                                    const PlannerOptions& options) {
  return std::make_shared<PlannedFunction>(function, library, options);
}

bool MayWriteThroughIterator(Region& region, const FunctionLibrary& library) {
  bool has_iterator = false;
  ForEachRegion(region, [&](const Region& current) {
    for (const Node* node : current.graph.nodes()) {
      has_iterator |= node->Is("Iterator") || node->Is("IteratorV2") ||
                      node->op.starts_with("IteratorFromStringHandle");
    }
  });
  return has_iterator && std::ranges::any_of(library.functions(), [&](const auto& entry) {
           return std::ranges::any_of(entry.second->nodes, [&](const NodeDef& node) {
             return WritesState(library.ops().Find(node.op));
           });
         });
}

}  // namespace runnel
