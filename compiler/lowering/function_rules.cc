#include <vector>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

// The kernel checks its inputs again, so their shapes may vary as long as the output's follows.
absl::Status CallLikeInput(Op& op) { return CallKernel(op, {op.input(0).dims()}); }

absl::Status CallBroadcasting(Op& op) {
  std::vector<Dims> operands;
  for (int i = 0; i < op.num_inputs(); ++i) operands.push_back(op.input(i).dims());
  return CallKernel(op, {op.BroadcastDims(operands)});
}

absl::Status CallBitcast(Op& op) {
  Dims dims = op.input(0).dims();
  const Shape& example = op.example_output(0);
  dims.resize(example.rank(), example.is_scalar() ? 0 : example.back());
  return CallKernel(op, {dims});
}

}  // namespace

void AddFunctionRules(Rules& rules) {
  rules.Add({"Lgamma", "Digamma", "Erfinv", "Ndtri", "Dawsn", "Expint", "FresnelCos", "FresnelSin",
             "Spence"},
            {CallLikeInput});
  rules.Add({"BesselI0", "BesselI0e", "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1", "BesselK0",
             "BesselK0e", "BesselK1", "BesselK1e", "BesselY0", "BesselY1"},
            {CallLikeInput});
  rules.Add(
      {"FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel",
       "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4"},
      {CallLikeInput});
  rules.Add({"Invert", "PopulationCount", "Cross", "CumulativeLogsumexp", "InvertPermutation",
             "DataFormatDimMap"},
            {CallLikeInput});
  rules.Add({"Igamma", "Igammac", "IgammaGradA", "RandomGammaGrad", "Polygamma", "Zeta", "Betainc",
             "NextAfter"},
            {CallBroadcasting});
  rules.Add({"BitwiseAnd", "BitwiseOr", "BitwiseXor", "LeftShift", "RightShift"},
            {CallBroadcasting});
  rules.Add({"Bitcast"}, {CallBitcast});
}

}  // namespace runnel::lowering
