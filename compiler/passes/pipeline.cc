#include "compiler/passes/pipeline.h"

#include <span>
#include <string_view>

#include "compiler/ir/verifier.h"
#include "compiler/passes/expand_thin_matmuls.h"
#include "compiler/passes/fold_constants.h"
#include "compiler/passes/hoist_invariants.h"
#include "compiler/passes/lift_matmuls.h"
#include "compiler/passes/merge_duplicates.h"
#include "compiler/passes/remove_dead_code.h"
#include "compiler/passes/simplify.h"
#include "compiler/passes/simplify_state.h"
#include "compiler/passes/sink_updates.h"
#include "compiler/passes/split_joined_factors.h"
#include "framework/base/errors.h"

namespace runnel::ir {
namespace {

struct Pass {
  std::string_view name;
  bool (*run)(Module&);
};

constexpr Pass kCleanUp[] = {
    {"Simplify", Simplify},
    {"FoldConstants", FoldConstants},
    {"HoistInvariants", HoistInvariants},
    {"MergeDuplicates", MergeDuplicates},
    {"SimplifyState", SimplifyState},
    {"RemoveDeadCode", RemoveDeadCode},
};

// ExpandThinMatMuls comes last, since the other passes look for the matmuls that it takes apart.
constexpr Pass kRestructure[] = {
    {"LiftMatMuls", LiftMatMuls},
    {"SplitJoinedFactors", SplitJoinedFactors},
    {"ExpandThinMatMuls", ExpandThinMatMuls},
};

// The order of instructions is settled last, once no pass will add a read.
constexpr Pass kReorder[] = {
    {"SinkUpdates", SinkUpdates},
};

absl::StatusOr<bool> Run(std::span<const Pass> passes, Module& module) {
  bool changed = false;
  for (const Pass& pass : passes) {
    if (!pass.run(module)) continue;
    changed = true;
    RETURN_IF_ERROR(WithContext(Verify(module), pass.name));
  }
  return changed;
}

absl::Status CleanUp(Module& module) {
  constexpr int kMostRounds = 8;
  bool changed = true;
  for (int round = 0; round < kMostRounds && changed; ++round) {
    ASSIGN_OR_RETURN(changed, Run(kCleanUp, module));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Optimize(Module& module) {
  RETURN_IF_ERROR(WithContext(Verify(module), "lowering"));
  RETURN_IF_ERROR(CleanUp(module));
  ASSIGN_OR_RETURN(const bool changed, Run(kRestructure, module));
  if (changed) RETURN_IF_ERROR(CleanUp(module));
  return Run(kReorder, module).status();
}

}  // namespace runnel::ir
