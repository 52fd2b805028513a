#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {

namespace {

// The kernels check their own operands, so these rules only say what shapes come back.

Rule ShapedLike(int input) {
  return {[=](Op& op) { return CallKernel(op, {op.input(input).dims()}); }};
}

// The last input gives the number of rows of the result, each of which has the shape of a row of
// the data.
absl::Status CallOverSegments(Op& op) {
  const Dims row = ir::Part(op.input(0).dims(), op.input(1).rank());
  return CallKernel(op, {ir::Join({op.Integers(op.num_inputs() - 1)[0]}, row)});
}

}  // namespace

void AddGroupingRules(Rules& rules) {
  rules.Add({"Bucketize"}, ShapedLike(0));
  rules.Add({"LowerBound", "UpperBound", "InTopK", "InTopKV2"}, ShapedLike(1));
  rules.Add({"UnsortedSegmentProd", "UnsortedSegmentMax", "UnsortedSegmentMin",
             "SparseSegmentSumWithNumSegments", "SparseSegmentMeanWithNumSegments",
             "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSumGrad", "SparseSegmentMeanGrad",
             "SparseSegmentSqrtNGrad"},
            {CallOverSegments});
}

}  // namespace runnel::lowering
