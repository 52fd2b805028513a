#include "compiler/jit/report.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common_runtime/background/process_guard.h"
#include "compiler/codegen/ptx.h"
#include "compiler/ir/graphviz.h"
#include "compiler/ir/printer.h"
#include "compiler/jit/compilation.h"
#include "compiler/passes/pipeline.h"
#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/grid_pipeline.h"
#include "compiler/schedule/pipeline.h"
#include "compiler/schedule/printer.h"
#include "framework/base/errors.h"

namespace runnel::jit {
namespace {

using Detail = ManagedPlan::Detail;

// A specialization keeps only its code, so a listing lowers and schedules the plan again.
absl::StatusOr<std::string> Listing(const Site& site, const lowering::Signature& signature,
                                    Detail detail) {
  const Step* culprit = nullptr;
  ASSIGN_OR_RETURN(lowering::Lowered lowered,
                   lowering::Lower(*site.plan(), site.variables(), signature, &culprit,
                                   LowerOptionsFor(site.options())));
  RETURN_IF_ERROR(ir::Optimize(lowered.module));
  if (detail == Detail::kIr) return ir::Print(lowered.module);
  if (detail == Detail::kGraphviz) return ir::Draw(lowered.module);
  if (detail == Detail::kPtx || detail == Detail::kGpuSchedule) {
    constexpr AcceleratorTraits kTypicalGpu = {.processors = 132, .cluster_blocks = 8};
    const Accelerator* accelerator = site.options().accelerator;
    const schedule::GridTarget target =
        GridTargetFor(accelerator != nullptr ? accelerator->traits() : kTypicalGpu,
                      site.options().is_deterministic);
    ASSIGN_OR_RETURN(const schedule::GridProgram grid,
                     schedule::ScheduleForGrid(lowered.module, target));
    return detail == Detail::kPtx
               ? codegen::GeneratePtx(schedule::KernelsOf(grid.program), grid, target)
               : schedule::Print(grid);
  }
  const schedule::Target target = codegen::Machine::Host().TargetFor(site.threads());
  ASSIGN_OR_RETURN(const schedule::Program program, schedule::Schedule(lowered.module, target));
  return detail == Detail::kSchedule
             ? schedule::Print(program)
             : codegen::GenerateAssembly(program, codegen::Machine::Host(), target);
}

std::string Summary(const Specialization& compiled) {
  const auto append = [](std::string* out, const lowering::Signature::Argument& argument) {
    absl::StrAppendFormat(out, "%v%s", argument.dtype, ir::ToString(argument.dims));
    if (argument.elements_matter) *out += "=" + ir::ToString(argument.elements);
  };
  return absl::StrFormat(
      "  compiled for (%s), %swith %d library calls\n",
      absl::StrJoin(compiled.lowered.signature.arguments, ", ", append),
      compiled.device.has_value()
          ? absl::StrFormat("as %d GPU kernels, ", compiled.device->kernels.size())
          : "",
      compiled.lowered.callees.size());
}

}  // namespace

std::string Report(const Site& site, Detail detail) {
  const Site::State state = site.state();
  const Plan& plan = *site.plan();
  std::string out;
  if (detail != Detail::kGraphviz) {
    out = absl::Utf8SafeCEscape(absl::StrFormat("%d steps, from %s to %s", plan.steps.size(),
                                                plan.steps.front().node->name,
                                                plan.steps.back().node->name)) +
          "\n";
    if (!state.refusal.ok())
      out += "  not compiled whole: " +
             absl::StrReplaceAll(absl::Utf8SafeCEscape(state.refusal.message()), {{"\\'", "'"}}) +
             "\n";
    if (state.refusal.ok() && state.specializations.empty()) out += "  not compiled yet\n";
  }
  for (const auto& compiled : state.specializations) {
    if (detail != Detail::kGraphviz) out += Summary(*compiled);
    if (detail == Detail::kSummary) continue;
    absl::StatusOr<std::string> listing = absl::CancelledError("the process is exiting");
    RunGuarded([&] { listing = Listing(site, compiled->lowered.signature, detail); });
    out += listing.ok() ? *listing : listing.status().ToString() + "\n";
  }
  return out;
}

}  // namespace runnel::jit
