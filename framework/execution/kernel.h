#ifndef RUNNEL_FRAMEWORK_EXECUTION_KERNEL_H_
#define RUNNEL_FRAMEWORK_EXECUTION_KERNEL_H_

#include <any>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/run_context.h"
#include "framework/graph/attr.h"
#include "framework/tensor/tensor.h"

// The interface between the executor and the kernels. A frame is the executor's state for one
// running call of a region, so concurrent runs share kernels but never frames.
namespace runnel {

// A FunctionRunner calls one of a node's functions, such as a While's body. It keeps that
// function's frame between calls.
class FunctionRunner {
 public:
  enum class Arguments : uint8_t {
    kKeep,
    kConsume,  // The callee takes the arguments, and may update them in place.
  };

  virtual ~FunctionRunner() = default;
  // Runs the function. With kConsume, `results` may be the same span as `arguments`.
  virtual absl::Status Call(RunContext& run, std::span<Tensor> arguments, Arguments use,
                            std::span<Tensor> results) = 0;
};

// A KernelContext is all that a kernel sees: the inputs, outputs and state of one node in one
// frame.
class KernelContext {
 public:
  struct Input {
    Tensor* tensor;
    bool is_last_use;
  };
  struct Output {
    Tensor* tensor;
    DataType dtype;
  };

  int num_inputs() const { return static_cast<int>(inputs_.size()); }
  const Tensor& input(int index) const { return *inputs_[index].tensor; }
  // Moves the input out if this is its last use, and shares it otherwise.
  Tensor TakeInput(int index) {
    return inputs_[index].is_last_use ? std::move(*inputs_[index].tensor) : *inputs_[index].tensor;
  }
  // Returns the input's elements in a tensor that the kernel may overwrite.
  absl::StatusOr<Tensor> TakeWritableInput(int index);

  int num_outputs() const { return static_cast<int>(outputs_.size()); }
  Tensor& output(int index) { return *outputs_[index].tensor; }
  DataType output_dtype(int index) const { return outputs_[index].dtype; }
  // Returns the shape that the op's shape function computed for an output.
  const Shape& output_shape(int index) const { return output_shapes_[index]; }
  absl::Status AllocateOutput(int index, const Shape& shape);

  // Returns the plan that the op's shape function stored for the kernel.
  template <typename Plan>
  const Plan& plan() const {
    return *std::any_cast<Plan>(&plan_);
  }
  // Returns state that is private to the kernel in this frame. The state starts as State{}, and is
  // reset whenever the shape function runs again.
  template <typename State>
  State& state() {
    State* kept = std::any_cast<State>(&state_);
    return kept != nullptr ? *kept : state_.emplace<State>();
  }

  const AttrValue& attr(std::string_view name) const { return (*attrs_)[name]; }
  FunctionRunner& function(int index) { return *functions_[index]; }
  int num_functions() const { return static_cast<int>(functions_.size()); }

  RunContext& run() { return *run_; }
  BufferPool& buffers() { return *run_->buffers; }
  Workers& workers() { return *run_->workers; }

 protected:
  RunContext* run_ = nullptr;
  const AttrMap* attrs_ = nullptr;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<Shape> output_shapes_;
  std::any plan_;
  std::any state_;
  std::vector<std::unique_ptr<FunctionRunner>> functions_;
};

// Outputs says who allocates a kernel's outputs.
enum class Outputs : uint8_t {
  kAllocated,  // The executor allocates the outputs, with the shapes from the shape function.
  // The executor allocates the outputs, but for output 0 it may reuse the memory of an input of the
  // same size and dtype.
  kMayOverwrite,
  kSetByKernel,
};

// A Kernel computes one node. Many threads may run one kernel at once, each in its own frame.
class Kernel {
 public:
  explicit Kernel(Outputs outputs) : outputs_(outputs) {}
  virtual ~Kernel() = default;

  // Computes the outputs. The shape function has already checked the inputs, and the executor adds
  // the node's name to any error.
  virtual absl::Status Run(KernelContext& c) const = 0;

  Outputs outputs() const { return outputs_; }
  // Returns whether the kernel holds the Weight of that constant input, and so never reads the
  // input's elements. Unless another step reads them, the input tensor then has only a dtype and a
  // shape.
  virtual bool holds_weight(int /*input*/) const { return false; }

 private:
  Outputs outputs_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_KERNEL_H_
