#include "kernels/fusion/fused_call_kernel.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace runnel::fusion {
namespace {

// Each frame keeps its shortcut, along with the inputs for which the shortcut was found.
struct State {
  bool IsCurrent() const {
    return is_traced && std::ranges::equal(inputs, input_shapes, {}, &Tensor::shape) &&
           std::ranges::all_of(values, [&](const auto& value) {
             return inputs[value.first]->bytes() == value.second;
           });
  }

  std::vector<const Tensor*> inputs;
  bool is_traced = false;
  std::vector<Shape> input_shapes = {};
  std::vector<std::pair<int, std::string>> values = {};
  Shortcut shortcut = nullptr;
};

class FusedCallKernel final : public Kernel {
 public:
  FusedCallKernel(const Node& node, FindShortcut find)
      : Kernel(Outputs::kSetByKernel), node_(node), find_(std::move(find)) {}

  absl::Status Run(KernelContext& c) const override {
    auto& state = c.state<State>();
    state.inputs.resize(c.num_inputs());
    for (int i = 0; i < c.num_inputs(); ++i) state.inputs[i] = &c.input(i);
    if (!state.IsCurrent()) Retrace(state);
    return state.shortcut != nullptr ? state.shortcut(state.inputs, c) : CallDefinition(c);
  }

 private:
  void Retrace(State& state) const {
    state = {.inputs = std::move(state.inputs)};
    const Region* definition = node_.regions[0].get();
    if (definition == nullptr || !definition->status.ok()) return;
    const Trace trace = TraceDefinition(*definition, state.inputs);
    for (const Tensor* input : state.inputs) state.input_shapes.push_back(input->shape());
    for (const int index : trace.inputs_read)
      state.values.emplace_back(index, state.inputs[index]->bytes());
    if (trace.shape.has_value()) state.shortcut = find_(node_, trace);
    state.is_traced = true;
  }

  const Node& node_;
  const FindShortcut find_;
};

}  // namespace

std::unique_ptr<Kernel> MakeFusedCallKernel(const Node& node, FindShortcut find) {
  if (node.regions.size() != 1) return nullptr;
  return std::make_unique<FusedCallKernel>(node, std::move(find));
}

absl::Status CallDefinition(KernelContext& c) {
  std::vector<Tensor> tensors(c.num_inputs() + c.num_outputs());
  for (int i = 0; i < c.num_inputs(); ++i) tensors[i] = c.TakeInput(i);
  // A definition is not one of the model's functions, so it must not count against the limit on
  // call depth.
  --c.run().call_depth;
  absl::Status status = c.function(0).Call(c.run(), std::span(tensors).first(c.num_inputs()),
                                           FunctionRunner::Arguments::kConsume,
                                           std::span(tensors).last(c.num_outputs()));
  ++c.run().call_depth;
  for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = std::move(tensors[c.num_inputs() + i]);
  return status;
}

}  // namespace runnel::fusion
