#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/op.h"
#include "compiler/lowering/reduction_rules.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

absl::Status BatchNorm(Op& op) {
  const Array x = op.input(0);
  const size_t axis = op.attr("data_format").text().starts_with("NC") ? 1 : x.rank() - 1;
  const Dims channels = {x.dims()[axis]};
  Axes others = AxisRange(0, x.rank());
  others.erase(others.begin() + axis);
  const auto vector = [&](int input) {
    op.assume().Equal(op.input(input).dims(), channels);
    return Reshape(op.input(input), channels);
  };
  const auto spread = [&](Array by_channel) { return Spread(by_channel, x.dims(), {axis}); };

  const bool is_training = op.attr("is_training").boolean();
  const Array mean = is_training ? Mean(op, x, others) : vector(3), deviation = x - spread(mean);
  const Array variance = is_training ? Mean(op, deviation * deviation, others) : vector(4);
  const Array factor = vector(1) / Apply(Opcode::kSqrt, {variance + op.attr("epsilon").real()});
  Items outputs = {
      deviation * spread(factor) + spread(vector(2)), mean, variance, mean, variance, x.Number(0)};
  if (is_training) {
    const float weight = op.attr("exponential_avg_factor").real();
    const auto blend = [&](int input, Array current) {
      return weight == 1 ? current : (1 - weight) * vector(input) + weight * current;
    };
    const Array count = x.Integer(CountOf(x, others));
    outputs[1] = blend(3, mean);
    outputs[2] = blend(4, variance * (count / Max(count - 1, x.Number(1))));
  }
  outputs.resize(op.num_outputs());
  return op.ReturnAll(outputs);
}

}  // namespace

void AddBatchNormRules(Rules& rules) {
  rules.Add({"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"},
            {BatchNorm, {DataType::kFloat32}});
}

}  // namespace runnel::lowering
