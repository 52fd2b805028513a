#include "common_runtime/passes/pipeline.h"

#include <initializer_list>

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/call_builder.h"
#include "common_runtime/passes/common_subexpressions.h"
#include "common_runtime/passes/fold_constants.h"
#include "common_runtime/passes/fold_padding.h"
#include "common_runtime/passes/fold_shapes.h"
#include "common_runtime/passes/fold_space_to_batch.h"
#include "common_runtime/passes/fold_tensordots.h"
#include "common_runtime/passes/forward_invariants.h"
#include "common_runtime/passes/freeze_variables.h"
#include "common_runtime/passes/fuse_attention.h"
#include "common_runtime/passes/fuse_normalizations.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "common_runtime/passes/gather_from_weights.h"
#include "common_runtime/passes/grow_caches_in_place.h"
#include "common_runtime/passes/hoist_invariants.h"
#include "common_runtime/passes/inline_known_calls.h"
#include "common_runtime/passes/monotonic_extrema.h"
#include "common_runtime/passes/prune_operands.h"
#include "common_runtime/passes/remove_identities.h"
#include "common_runtime/passes/rescue_formulas.h"
#include "common_runtime/passes/simplify_caches.h"
#include "common_runtime/passes/sink_constants.h"
#include "common_runtime/passes/skip_unread_rows.h"
#include "common_runtime/passes/switch_to_if.h"

namespace runnel {
namespace {

void Apply(Region& region, const PassContext& context, std::initializer_list<Pass> passes) {
  for (const Pass pass : passes) {
    pass(region, context);
    Prune(region);
  }
}

void OutsideIn(Region& region, const PassContext& context, std::initializer_list<Pass> passes) {
  ForEachRegion(region, [&](Region& current) { Apply(current, context, passes); });
}

void InsideOut(Region& region, const PassContext& context, std::initializer_list<Pass> passes) {
  for (const Node* node : region.graph.nodes()) {
    for (const std::unique_ptr<Region>& inner : node->regions) {
      if (inner != nullptr) InsideOut(*inner, context, passes);
    }
  }
  Apply(region, context, passes);
}

// Empties faulty callees, which keep their error, and drops the exporter's annotations. Passes then
// meet only sound nodes, and have no annotation to keep true.
void Tidy(Region& region, const PassContext& context) {
  for (Node* node : region.graph.nodes()) {
    node->attrs.Erase("_output_shapes");
    node->attrs.Erase("_class");
    for (std::unique_ptr<Region>& inner : node->regions) {
      if (inner == nullptr || inner->status.ok()) continue;
      const absl::Status fault = inner->status;
      inner = PlaceholderRegion(*inner, context.ops);
      inner->status = fault;
    }
  }
}

void SimplifyCalls(Region& region, const PassContext& context) {
  // An outer loop's invariant shows only once it no longer passes through the inner loops.
  InsideOut(region, context, {ForwardInvariants, RemoveIdentities});
  // Unused results go from the outside in, and the operands that they needed from the inside out.
  OutsideIn(region, context, {SinkConstants, PruneOperands});
  InsideOut(region, context, {PruneOperands, RemoveIdentities});
}

void Fold(Region& region, const PassContext& context) {
  OutsideIn(region, context,
            {RemoveIdentities, FoldConstants, InlineKnownCalls, RemoveIdentities, FoldConstants,
             SinkConstants});
}

template <Pass kPass>
void AcrossRegions(Region& region, const PassContext& context) {
  kPass(region, context);
  ForEachRegion(region, Prune);
}

void Hoist(Region& region, const PassContext& context) {
  InsideOut(region, context, {RemoveIdentities, HoistInvariants, InlineKnownCalls});
}

// Merging comes first because the other two passes ask whether a value has other uses, which shows
// only once equal values are merged.
void Rescue(Region& region, const PassContext& context) {
  OutsideIn(region, context, {MergeCommonSubexpressions, RescueFormulas, SimplifyMonotonicExtrema});
}

void RewriteArithmetic(Region& region, const PassContext& context) {
  Rescue(region, context);
  OutsideIn(region, context, {RemoveIdentities, FoldPadding});
}

// FoldTensordots and SimplifyCaches each leave identities behind, which are removed so that they
// hide no pattern from the next pass.
void SimplifyTransformers(Region& region, const PassContext& context) {
  AcrossRegions<FoldTensordots>(region, context);
  OutsideIn(region, context, {RemoveIdentities});
  const bool has_sizes_to_fold = SimplifyCaches(region, context);
  ForEachRegion(region, Prune);
  if (has_sizes_to_fold) AcrossRegions<FoldShapes>(region, context);
  OutsideIn(region, context, {RemoveIdentities});
}

// Runs a pass only in plans for the CPU. A GPU has no kernels for what these passes make, and its
// generated code fuses normalizations itself.
template <Pass kPass>
void OnCpu(Region& region, const PassContext& context) {
  if (context.device.accelerator == nullptr) AcrossRegions<kPass>(region, context);
}

void GrowCaches(Region& region, const PassContext& context) {
  OutsideIn(region, context, {GrowCachesInPlace});
}

void RewriteForDevice(Region& region, const PassContext& context) {
  ForEachUnfusedRegion(region, [&](Region& current) {
    for (const GraphRewrite rewrite : context.device.rewrites) {
      rewrite(current, context.ops);
      Prune(current);
    }
  });
}

}  // namespace

void Specialize(Region& region, const PassContext& context) {
  if (!region.status.ok()) return;
  OutsideIn(region, context, {Tidy, RemoveIdentities, ConvertSwitchesToIf, InlineKnownCalls});
  SimplifyCalls(region, context);
  FreezeVariables(region, context);
  InsideOut(region, context, {RemoveIdentities});
}

std::span<const Pass> OptimizerStages() {
  static constexpr Pass kStages[] = {
      Specialize,
      // Rescue also runs before folding, which would evaluate a formula of weights as it stands.
      Rescue,
      Fold,
      AcrossRegions<FoldShapes>,
      Fold,
      Hoist,
      Fold,
      SimplifyCalls,
      AcrossRegions<FoldSpaceToBatch>,
      SimplifyTransformers,
      RewriteArithmetic,
      AcrossRegions<SkipUnreadRows>,
      AcrossRegions<GatherFromWeights>,
      // Attention is fused before the epilogues, which would otherwise take its masks.
      AcrossRegions<FuseAttention>,
      OnCpu<GrowCaches>,
      RewriteForDevice,
      OnCpu<FuseNormalizations>,
  };
  return kStages;
}

void Optimize(Region& region, const PassContext& context) {
  if (!region.status.ok()) return;
  for (const Pass stage : OptimizerStages()) stage(region, context);
}

}  // namespace runnel
