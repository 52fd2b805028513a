#include "common_runtime/executor/last_uses.h"

#include <algorithm>
#include <span>
#include <vector>

namespace runnel {
namespace {

// Marks the last uses in one group of steps. The steps may run side by side, so an input is handed
// over only if the group uses it just once.
void MarkGroup(std::span<Step> group, std::vector<bool>& needed_later, std::vector<int>& uses) {
  for (Step& step : group) {
    step.releases.clear();
    for (const SlotUse& use : step.inputs) ++uses[use.slot];
  }
  for (Step& step : group) {
    for (SlotUse& use : step.inputs) use.is_last = !needed_later[use.slot] && uses[use.slot] == 1;
  }
  const auto touch = [&](int slot) {
    if (!needed_later[slot]) group.back().releases.push_back(slot);
    needed_later[slot] = true;
    uses[slot] = 0;
  };
  for (const Step& step : group) {
    for (const SlotUse& use : step.inputs) touch(use.slot);
    for (const int slot : step.outputs) touch(slot);
  }
}

}  // namespace

void FindLastUses(Plan& plan) {
  std::vector<bool> needed_later(plan.num_slots);
  for (const Plan::Constant& constant : plan.constants) needed_later[constant.slot] = true;
  for (auto result = plan.results.rbegin(); result != plan.results.rend(); ++result) {
    result->is_last = !needed_later[result->slot];
    needed_later[result->slot] = true;
  }
  std::vector<std::span<Step>> groups;
  for (size_t i = 0; i < plan.steps.size(); i += groups.back().size())
    groups.emplace_back(&plan.steps[i], plan.steps[i].group_size);
  std::vector<int> uses(plan.num_slots);
  std::for_each(groups.rbegin(), groups.rend(),
                [&](std::span<Step> group) { MarkGroup(group, needed_later, uses); });
  for (int& slot : plan.arguments) {
    if (slot != Plan::kUnused && !needed_later[slot]) slot = Plan::kUnused;
  }
}

}  // namespace runnel
