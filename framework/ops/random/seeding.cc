#include "framework/ops/random/seeding.h"

#include <utility>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {

namespace {

using enum Seeding::Source;

absl::Status CheckSeeds(const ShapeContext& c, Seeding seeding) {
  const int first = seeding.first_input;
  if (seeding.source == kSeed && !Compatible(c.input(first), Shape{2}))
    return InvalidArgument("seed must have shape [2], not %v", c.input(first));
  if (seeding.source == kVariable) return c.RequireRank(first + 1, 0, "algorithm");
  if (seeding.source != kKeyCounter) return absl::OkStatus();
  if (!Compatible(c.input(first), Shape{1}))
    return InvalidArgument("key must have shape [1], not %v", c.input(first));
  RETURN_IF_ERROR(c.RequireRank(first + 1, 1, "counter"));
  if (c.is_concrete() && c.input(first + 1).dim(0) < 2)
    return InvalidArgument("counter %v must have two elements or more", c.input(first + 1));
  return c.RequireRank(first + 2, 0, "alg");
}

}  // namespace

OpDef& Seeded(OpDef& op, Seeding seeding) {
  // A draw that nothing uses may be dropped, unless it moves a stream that other nodes share.
  if (seeding.source == kOwnStream)
    op.Attrs({"seed: int = 0", "seed2: int = 0"}).Stateful(Effect::kReads);
  if (seeding.source == kEntropy) op.Stateful(Effect::kReads);
  if (seeding.source == kVariable) op.Stateful(Effect::kWrites);
  op.shape_function = [seeding, shapes = std::move(op.shape_function)](ShapeContext& c) {
    RETURN_IF_ERROR(CheckSeeds(c, seeding));
    c.SetPlan(seeding);
    return shapes(c);
  };
  return op;
}

}  // namespace runnel
