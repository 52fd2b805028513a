#include "compiler/jit/split_plan.h"

#include <algorithm>
#include <climits>
#include <map>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "common_runtime/executor/last_uses.h"
#include "common_runtime/graph/calls.h"
#include "compiler/lowering/lower.h"
#include "framework/graph/op_def.h"

namespace runnel::jit {
namespace {

// Orders the steps in stages. A step that stays is a stage of its own, with an odd number.
class Stages {
 public:
  Stages(const Plan& plan, const Step* culprit)
      : plan_(plan), stage_(plan.steps.size()), users_(plan.num_slots) {
    // A model may update hundreds of tables, and each would otherwise cost another split.
    const bool keeps_updates = culprit != nullptr && lowering::WritesPartOfVariable(*culprit);
    for (size_t i = 0; i < plan.steps.size(); ++i) {
      stays_.push_back(culprit == nullptr || &plan.steps[i] == culprit ||
                       (keeps_updates && lowering::WritesPartOfVariable(plan.steps[i])) ||
                       !lowering::CanLower(plan.steps[i]).ok());
      for (const SlotUse& use : plan.steps[i].inputs) users_[use.slot].push_back(i);
    }
    do {
      Number();
    } while (KeepListsTogether());
  }

  int operator[](size_t step) const { return stage_[step]; }

 private:
  bool MakesList(size_t i) const {
    return std::ranges::count(plan_.steps[i].node->output_types, DataType::kVariant) > 0;
  }

  void Number() {
    int stage = 0;
    for (size_t i = 0; i < stage_.size(); ++i) {
      // A handle cannot leave a part, and needs nothing, so it goes first.
      const bool is_handle = plan_.steps[i].node->Is("VarHandleOp") &&
                             plan_.steps[i].liveness == Step::Liveness::kAlways;
      stage_[i] = is_handle ? -1 : stays_[i] ? (stage += 2) - 1 : stage;
    }
    // A list is made as late as it can be, to be in the part that uses it.
    int next_write = stage;
    for (size_t i = stage_.size(); i-- > 0;) {
      if (MayWrite(*plan_.steps[i].node)) next_write = stage_[i];
      if (stays_[i] || !MakesList(i) || !IsPure(*plan_.steps[i].node)) continue;
      int latest = next_write;
      for (const int slot : plan_.steps[i].outputs) {
        for (const size_t user : users_[slot]) latest = std::min(latest, stage_[user]);
      }
      stage_[i] = latest & ~1;
    }
  }

  // A list or a TensorArray cannot pass between compiled code and the executor. Returns whether
  // more steps must stay.
  bool KeepListsTogether() {
    const std::vector<bool> before = stays_;
    std::vector<int> maker(plan_.num_slots, -1);
    for (size_t i = 0; i < stage_.size(); ++i) {
      const Step& step = plan_.steps[i];
      const bool is_array_op = step.node->op.starts_with("TensorArray");
      bool has_array = is_array_op;
      for (size_t j = 0; j < step.inputs.size(); ++j) {
        const int source = maker[step.inputs[j].slot];
        const DataType dtype = step.node->input_types[j];
        const bool is_array = dtype == DataType::kResource && (is_array_op || source >= 0);
        has_array = has_array || is_array;
        if ((dtype != DataType::kVariant && !is_array) ||
            (source >= 0 && stage_[source] == stage_[i]))
          continue;
        stays_[i] = true;
        if (source >= 0) stays_[source] = true;
      }
      for (size_t j = 0; j < step.outputs.size(); ++j) {
        const DataType dtype = step.node->output_types[j];
        if (dtype == DataType::kVariant || (dtype == DataType::kResource && has_array))
          maker[step.outputs[j]] = static_cast<int>(i);
      }
    }
    for (const SlotUse& result : plan_.results) {
      if (maker[result.slot] >= 0) stays_[maker[result.slot]] = true;
    }
    return stays_ != before;
  }

  const Plan& plan_;
  std::vector<int> stage_;
  std::vector<bool> stays_;
  std::vector<std::vector<size_t>> users_;  // By slot.
};

class CallPart final : public Kernel {
 public:
  CallPart() : Kernel(Outputs::kSetByKernel) {}

  absl::Status Run(KernelContext& c) const override {
    auto& tensors = c.state<std::vector<Tensor>>();
    tensors.resize(c.num_inputs() + c.num_outputs());
    for (int i = 0; i < c.num_inputs(); ++i) tensors[i] = c.TakeInput(i);
    // A part is none of the model's functions, so it must not count against their depth.
    --c.run().call_depth;
    absl::Status status = c.function(0).Call(c.run(), std::span(tensors).first(c.num_inputs()),
                                             FunctionRunner::Arguments::kConsume,
                                             std::span(tensors).last(c.num_outputs()));
    ++c.run().call_depth;
    for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = std::move(tensors[c.num_inputs() + i]);
    tensors.clear();
    return status;
  }
};

struct Derived {
  std::shared_ptr<const Plan> original;  // The original plan owns the nodes.
  Plan plan = {};
  std::vector<std::unique_ptr<Node>> calls = {};
};

class Splitter {
 public:
  Splitter(const std::shared_ptr<const Plan>& plan, const ManagePlan& manage)
      : original_(plan),
        manage_(manage),
        split_(std::make_shared<Derived>(plan, *plan)),
        dtypes_(plan->num_slots),
        uses_(plan->num_slots),
        places_(plan->steps.size()) {
    split_->plan.steps.clear();
    for (const Step& step : plan->steps) {
      for (size_t i = 0; i < step.outputs.size(); ++i)
        dtypes_[step.outputs[i]] = step.node->output_types[i];
      for (const SlotUse& use : step.inputs) ++uses_[use.slot];
    }
    for (const SlotUse& use : plan->results) ++uses_[use.slot];
    for (const Plan::Constant& constant : plan->constants) constants_[constant.slot] = &constant;
  }

  std::shared_ptr<const Plan> Run(const Stages& stages) && {
    std::map<int, std::vector<size_t>> members;
    for (size_t i = 0; i < places_.size(); ++i) members[stages[i]].push_back(i);
    for (const auto& [stage, steps] : members) {
      if (stage % 2 == 0 && AddPart(steps)) continue;
      for (const size_t i : steps) Keep(i);
    }
    FindLastUses(split_->plan);
    return {split_, &split_->plan};
  }

 private:
  void Keep(size_t index) {
    places_[index] = static_cast<int>(split_->plan.steps.size());
    Step& step = split_->plan.steps.emplace_back(original_->steps[index]);
    step.group_size = 1;
    for (int& gate : step.gates) gate = places_[gate];
    for (std::shared_ptr<const PlanSource>& callee : step.callees) {
      if (callee->Peek() == nullptr) continue;
      if (auto managed = manage_({original_, callee->Peek()})) callee = std::move(managed);
    }
  }

  bool AddPart(const std::vector<size_t>& steps) {
    const auto derived = std::make_shared<Derived>(original_);
    Plan& part = derived->plan;
    part.region = original_->region;
    Step call;
    std::map<int, int> slots, uses_inside;
    for (const size_t index : steps) {
      Step& step = part.steps.emplace_back(original_->steps[index]);
      step.group_size = 1;
      for (SlotUse& use : step.inputs) {
        ++uses_inside[use.slot];
        const auto [entry, is_new] = slots.try_emplace(use.slot, slots.size());
        if (is_new && constants_.contains(use.slot)) {
          part.constants.emplace_back(*constants_[use.slot]).slot = entry->second;
        } else if (is_new) {
          part.arguments.push_back(entry->second);
          call.inputs.push_back(use);
        }
        use.slot = entry->second;
      }
      for (int& slot : step.outputs) slot = slots.try_emplace(slot, slots.size()).first->second;
    }
    auto node = std::make_unique<Node>();
    for (const size_t index : steps) {
      for (const int slot : original_->steps[index].outputs) {
        if (uses_inside[slot] == uses_[slot]) continue;
        part.results.push_back({slots[slot], false});
        call.outputs.push_back(slot);
        node->output_types.push_back(dtypes_[slot]);
      }
    }
    part.num_slots = static_cast<int>(slots.size());
    FindLastUses(part);
    call.callees = {manage_({derived, &part})};
    if (call.callees[0] == nullptr) return false;

    static const OpDef* const kNoChecks = new OpDef;
    node->def = kNoChecks;
    node->op = "part";
    node->name = part.steps.back().node->name;
    call.node = split_->calls.emplace_back(std::move(node)).get();
    call.kernel = std::make_shared<CallPart>();
    split_->plan.steps.push_back(std::move(call));
    return true;
  }

  const std::shared_ptr<const Plan>& original_;
  const ManagePlan& manage_;
  const std::shared_ptr<Derived> split_;
  std::vector<DataType> dtypes_;  // This vector and the next two are indexed by slot.
  std::vector<int> uses_;
  std::map<int, const Plan::Constant*> constants_;
  std::vector<int> places_;  // Where each step that stays now is.
};

}  // namespace

std::shared_ptr<const Plan> SplitPlan(const std::shared_ptr<const Plan>& plan, const Step* culprit,
                                      const ManagePlan& manage) {
  return Splitter(plan, manage).Run(Stages(*plan, culprit));
}

}  // namespace runnel::jit
