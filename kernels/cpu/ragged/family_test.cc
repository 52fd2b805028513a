#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Runs `body` on the ragged tensor [[1, 2], [], [3]], unless `splits` differ.
std::string WithRagged(const std::string& body, const std::string& splits = "int64[4]{0,2,2,3}") {
  return CallGraph("splits = Arg int64\nvalues = Arg int32\n" + body, {splits, "int32[3]{1,2,3}"});
}

TEST(RaggedTest, GathersRows) {
  const std::string gather = R"(
    rows = Const int32[3]{2,1,0}
    y = RaggedGather(splits, values, rows) OUTPUT_RAGGED_RANK=1
    return y, y:1)";
  EXPECT_EQ(WithRagged(gather), "int64[4]{0 1 1 3} int32[3]{3 1 2}");
  EXPECT_ERROR(WithRagged(gather, "int64[2]{0,3}"), InvalidArgument, "indices[0] = 2");
  EXPECT_ERROR(WithRagged(gather, "int64[4]{0,2,2,9}"), InvalidArgument, "splits");
}

TEST(RaggedTest, PadsAndCropsToAShape) {
  const auto to_tensor = [](const std::string& shape) {
    return WithRagged("shape = Const " + shape + R"(
      pad = Const int32[]{9}
      y = RaggedTensorToTensor(shape, values, pad, splits) row_partition_types=[ROW_SPLITS]
      return y)");
  };
  EXPECT_EQ(to_tensor("int64[]{-1}"), "int32[3,2]{1 2 9 9 3 9}");
  EXPECT_EQ(to_tensor("int64[2]{4,1}"), "int32[4,1]{1 9 3 9}");
}

TEST(RaggedTest, BecomesSparse) {
  const std::string to_sparse = "y = RaggedTensorToSparse(splits, values)\nreturn y, y:2";
  EXPECT_EQ(WithRagged(to_sparse), "int64[3,2]{0 0 0 1 2 0} int64[2]{3 2}");
  EXPECT_ERROR(WithRagged(to_sparse, "int64[4]{0,2,1,3}"), InvalidArgument, "sorted");
}

TEST(RaggedTest, MakesARangeForEachRow) {
  EXPECT_EQ(Compute("y = RaggedRange(a, b, c)\nout = Identity(y:1)",
                    {"int32[3]{0,5,3}", "int32[3]{3,1,3}", "int32[3]{2,-3,1}"}),
            "int32[4]{0 2 5 2}");
  EXPECT_ERROR(CallOp("RaggedRange", {"int32[]{0}", "int32[]{1}", "int32[]{0}"}), InvalidArgument,
               "deltas");
}

// Splits that cut `items` into `rows`.
Tensor RandomSplits(int64_t rows, int64_t items, std::mt19937& random) {
  Tensor tensor = Tensor::Allocate(DataType::kInt64, {rows + 1}).value();
  const std::span<int64_t> splits = tensor.flat<int64_t>();
  for (int64_t& split : splits) split = std::uniform_int_distribution<int64_t>(0, items)(random);
  std::ranges::sort(splits);
  splits.front() = 0;
  splits.back() = items;
  return tensor;
}

TEST(RaggedTest, SurvivesBeingCutIntoVariants) {
  TestModel model(R"(
    outer = Arg int64
    inner = Arg int64
    values = Arg float32
    rows = RaggedTensorToVariant(outer, inner, values) batched_input=true
    y = RaggedTensorFromVariant(rows) input_ragged_rank=1 output_ragged_rank=2 Tvalues=float32
    return y, y:1, y:2)");
  std::mt19937 random(1);
  for (int64_t rows = 1; rows < 20; ++rows) {
    const std::vector<Tensor> ragged = {RandomSplits(rows, 12, random),
                                        RandomSplits(12, 30, random),
                                        RandomTensor(DataType::kFloat32, {30, 2}, random)};
    EXPECT_EQ(Difference(model.Run(ragged), ragged, 0), "") << rows;
  }
}

}  // namespace

}  // namespace runnel
