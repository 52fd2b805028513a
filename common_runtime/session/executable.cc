#include "common_runtime/session/executable.h"

#include <algorithm>
#include <utility>

#include "common_runtime/session/planner.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

// Whether the inputs have the shapes that their placeholders declare. TensorFlow's C API lets a
// caller feed others, so only a plan for inputs that do may rely on the declarations.
bool Conform(std::span<const Tensor> inputs, const std::vector<Shape>& declared) {
  return std::ranges::equal(inputs, declared, [](const Tensor& input, const Shape& shape) {
    return Compatible(input.shape(), shape);
  });
}

}  // namespace

Executable::Executable(std::shared_ptr<SessionState> state, const Device& device,
                       const Request& request, bool once)
    : state_(std::move(state)),
      device_(device),
      feeds_(request.feeds.begin(), request.feeds.end()),
      fetches_(request.fetches.begin(), request.fetches.end()),
      targets_(request.targets.begin(), request.targets.end()),
      runs_once_(once),
      frozen_epoch_(state_->variables->frozen_epoch()),
      revision_(state_->graph->revision()) {}

Executable::~Executable() {
  managed_.reset();
  planner_.reset();
  state_->weights().DropIdleForms();
}

absl::StatusOr<std::shared_ptr<Executable>> Executable::Begin(std::shared_ptr<SessionState> state,
                                                              const Device& device,
                                                              const Request& request,
                                                              std::span<const Tensor> inputs,
                                                              bool once) {
  std::shared_ptr<Executable> made(new Executable(std::move(state), device, request, once));
  for (const Tensor& input : inputs) made->feed_types_.push_back(input.dtype());
  const ModelGraph::View view = made->state_->graph->Read();
  ASSIGN_OR_RETURN(std::unique_ptr<Region> region, Cut(request, made->feed_types_));
  for (const Node* argument : region->arguments) {
    const AttrValue& shape = argument->attrs["shape"];
    made->declared_shapes_.push_back(shape.kind() == AttrKind::kShape ? shape.shape()
                                                                      : Shape::UnknownRank());
  }
  made->trusts_shapes_ = Conform(inputs, made->declared_shapes_);
  for (Node* argument : region->arguments) {
    if (!made->trusts_shapes_) argument->attrs.Erase("shape");
  }
  SessionState& session = *made->state_;
  made->planner_ =
      std::make_shared<Planner>(std::move(region), view.library,
                                PlannerOptions{&device, session.options.optimize && !once,
                                               session.variables.get(), &session.weights()});
  return made;
}

absl::StatusOr<bool> Executable::Advance(const RunLimits& limits) {
  ASSIGN_OR_RETURN(const bool is_planned, planner_->Advance(limits));
  const RegionCompiler* compiler = state_->options.compiler.get();
  if (is_planned && !runs_once_ && compiler != nullptr) {
    managed_ = compiler->Manage({planner_, &plan()}, {.threads = state_->workers->size(),
                                                      .accelerator = device_.accelerator,
                                                      .budget = state_->budget,
                                                      .cache = state_->options.code_cache});
  }
  return is_planned;
}

bool Executable::Serves(const Request& request, std::span<const Tensor> inputs) const {
  using std::ranges::equal;
  return equal(request.fetches, fetches_) && equal(request.feeds, feeds_) &&
         equal(request.targets, targets_) && equal(inputs, feed_types_, {}, &Tensor::dtype) &&
         Conform(inputs, declared_shapes_) == trusts_shapes_;
}

const Plan& Executable::plan() const { return planner_->plan(); }

}  // namespace runnel
