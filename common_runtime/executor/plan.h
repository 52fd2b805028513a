#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_PLAN_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_PLAN_H_

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/device.h"
#include "framework/execution/kernel.h"
#include "framework/graph/graph.h"

namespace runnel {

struct Plan;

// Gives the plan of a function that a step calls, making the plan on first need if it must.
// Implementations are thread-safe.
class PlanSource {
 public:
  virtual ~PlanSource() = default;
  virtual absl::StatusOr<const Plan*> Get() const = 0;
  // Returns the plan if it was made without error along with its caller's, and otherwise null. No
  // such plan leads back to itself, so a walk through Peek ends.
  virtual const Plan* Peek() const { return nullptr; }
  // Returns a runner that calls the function for one thread at a time. Null tells the caller to use
  // a plain Frame of the plan.
  virtual std::unique_ptr<FunctionRunner> NewRunner() const { return nullptr; }
  // Whether a caller may keep the callee's frame between calls. A recursive function says no, since
  // its tree of kept frames could grow without bound.
  virtual bool keeps_frame() const { return true; }
};

// One read of a slot. The last reader may take the tensor instead of sharing it.
struct SlotUse {
  int slot;
  bool is_last;
};

// One node of a plan, with its kernel and the slots that it reads and writes.
struct Step {
  // How a step takes a dead input: one that an untaken side of a Switch leaves without a value.
  enum class Liveness : uint8_t {
    kAlways,
    // The step runs only if all its inputs, and the steps in `gates`, are live.
    kAllInputs,
    // The step runs if any input is live, as a Merge does.
    kAnyInput,
  };

  const Node* node = nullptr;
  std::shared_ptr<const Kernel> kernel;
  std::vector<SlotUse> inputs;
  std::vector<int> outputs;
  std::vector<int> releases;      // The slots that nothing needs after this step.
  std::vector<int> shape_values;  // The inputs whose elements the shape function reads.
  std::vector<std::shared_ptr<const PlanSource>> callees;
  Liveness liveness = Liveness::kAlways;
  std::vector<int> gates;
  // How many steps, from this one on, are independent loops that may run side by side.
  int group_size = 1;
};

// A region as a flat list of steps over numbered slots, each of which holds one tensor. A plan is
// immutable, so any number of frames may run it at once. It refers to its region's nodes, so the
// region must outlive it.
struct Plan {
  static constexpr int kUnused = -1;

  struct Constant {
    int slot;
    // The value has no elements if all the steps that use it hold its weight.
    Tensor value;
    // The weight is null for a small constant.
    std::shared_ptr<Weight> weight;
  };

  const Region* region = nullptr;
  int num_slots = 0;
  // Each argument has a slot, or kUnused.
  std::vector<int> arguments;
  std::vector<Constant> constants;
  std::vector<Step> steps;
  std::vector<SlotUse> results;
};

// Whether any step of the plan, or of those that it calls, is placed on an accelerator.
bool UsesAccelerator(const Plan& plan);

// The inputs of `node` whose elements its shape function reads.
std::vector<int> ShapeValueInputs(const Node& node);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_PLAN_H_
