#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

TEST(SegmentTest, FillsEmptySegmentsAsEachOpDefines) {
  const std::vector<std::string> sorted = {"int32[3]{-4,-2,5}", "int32[3]{0,0,2}"};
  EXPECT_EQ(CallOp("SegmentMax", sorted), "int32[3]{-2 0 5}");
  EXPECT_EQ(CallOp("SegmentProd", sorted), "int32[3]{8 1 5}");
  EXPECT_EQ(CallOp("SegmentMean", sorted), "int32[3]{-3 0 5}");
  EXPECT_EQ(CallOp("UnsortedSegmentMin", {"int8[3]{4,2,5}", "int32[3]{2,-1,2}", "int32[]{3}"}),
            "int8[3]{127 127 4}");
}

TEST(SegmentTest, RefusesBadIds) {
  EXPECT_ERROR(CallOp("SegmentSum", {"float32[2]", "int32[2]{1,0}"}), InvalidArgument, "sorted");
  EXPECT_ERROR(CallOp("UnsortedSegmentSum", {"float32[1]", "int32[1]{3}", "int32[]{3}"}),
               InvalidArgument, "segment_ids[0] = 3");
  EXPECT_ERROR(CallOp("SparseSegmentSum", {"float32[2]", "int32[1]{2}", "int32[1]{0}"}),
               InvalidArgument, "indices[0] = 2");
}

TEST(SegmentTest, SparseMeanIsTheMeanOfGatheredRows) {
  constexpr std::string_view kInputs = "x = Arg float32\nrows = Arg int32\nids = Arg int32\n";
  TestModel fused(std::string(kInputs) + "y = SparseSegmentMean(x, rows, ids)\nreturn y"),
      stepwise(std::string(kInputs) + "g = Gather(x, rows)\ny = SegmentMean(g, ids)\nreturn y");
  std::mt19937 random(1);
  for (const int64_t count : {0, 1, 9, 3000}) {
    std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, {10, 33}, random)};
    for (int i = 0; i < 2; ++i) {
      Tensor& ids = inputs.emplace_back(RandomTensor(DataType::kInt32, {count}, random));
      for (int32_t& id : ids.flat<int32_t>()) id = std::abs(id);
    }
    std::ranges::sort(inputs[2].flat<int32_t>());
    ASSERT_OK(fused.Run(inputs));
    EXPECT_EQ(Difference(fused.Run(inputs), stepwise.Run(inputs)), "") << count;
  }
}

TEST(UniqueTest, KeepsTheOrderOfFirstAppearance) {
  EXPECT_EQ(CallGraph("x = Arg int64\ny = UniqueWithCounts(x)\nreturn y, y:1, y:2",
                      {"int64[5]{7,3,7,7,1}"}),
            "int64[3]{7 3 1} int32[5]{0 1 0 0 2} int32[3]{3 1 1}");
  EXPECT_EQ(CallOp("UniqueV2", {"int32[2,3]{1,2,1,3,4,3}", "int32[1]{1}"}), "int32[2,2]{1 2 3 4}");
  EXPECT_EQ(CallOp("ListDiff", {"int32[4]{4,1,2,4}", "int32[1]{1}"}), "int32[3]{4 2 4}");
}

TEST(CountTest, IgnoresValuesBeyondTheLastBin) {
  EXPECT_EQ(CallOp("DenseBincount", {"int32[2,2]{1,1,0,5}", "int32[]{2}", "int64[0]"}),
            "int64[2,2]{0 2 1 0}");
  EXPECT_EQ(CallOp("RaggedBincount",
                   {"int64[3]{0,0,2}", "int32[2]{1,1}", "int32[]{2}", "float32[2]{0.5,2}"}),
            "float32[2,2]{0 0 0 2.5}");
  EXPECT_ERROR(CallOp("Bincount", {"int32[1]{-1}", "int32[]{2}", "int32[0]"}), InvalidArgument,
               "negative");
}

TEST(OrderTest, FindsBoundsAndNeighbors) {
  const std::vector<std::string> inputs = {"int32[1,4]{1,3,3,8}", "int32[1,2]{3,9}"};
  EXPECT_EQ(CallOp("LowerBound", inputs), "int32[1,2]{1 4}");
  EXPECT_EQ(CallOp("UpperBound", inputs), "int32[1,2]{3 4}");
  EXPECT_EQ(CallOp("NearestNeighbors", {"float32[1,1]{4}", "float32[3,1]{0,5,2}", "int64[]{9}"}),
            "int64[1,3]{1 2 0}");
}

TEST(OrderTest, ApproxTopKIsExactAlongAnyAxis) {
  const auto top = [](const std::string& x, const std::string& attrs, int output = 0) {
    return Compute(absl::StrCat("y = ApproxTopK(a) ", attrs, "\nout = Identity(y:", output, ")"),
                   {x});
  };
  EXPECT_EQ(top("float32[2,3]{1,5,3,4,2,6}", "k=2"), "float32[2,2]{5 3 6 4}");
  EXPECT_EQ(top("float16[2,3]{1,5,3,4,2,6}", "k=2 is_max_k=false"), "float16[2,2]{1 3 2 4}");
  EXPECT_EQ(top("float32[3,2]{1,5,3,4,2,6}", "k=2 reduction_dimension=0"), "float32[2,2]{3 6 2 5}");
  EXPECT_EQ(top("float32[3,2]{1,5,3,4,2,6}", "k=1 reduction_dimension=-2 is_max_k=false", 1),
            "int32[1,2]{0 1}");
  EXPECT_ERROR(top("float32[3]", "k=4 is_max_k=false"), InvalidArgument, "k = 4");
}

TEST(OrderTest, ApproxTopKGivesAsManyCandidatesAsXla) {
  const auto count = [](const std::string& x, const std::string& attrs) {
    return Compute(absl::StrCat("y = ApproxTopK(a) aggregate_to_topk=false is_max_k=false ", attrs,
                                "\nout = Size(y)"),
                   {x});
  };
  EXPECT_EQ(count("float32[1,100]", "k=2"), "int32[]{100}");
  EXPECT_EQ(count("float32[1,300]", "k=2 recall_target=0.3"), "int32[]{256}");
  EXPECT_EQ(count("float32[1,5000]", "k=1"), "int32[]{128}");
  EXPECT_EQ(count("float32[5000]", "k=10"), "int32[]{2048}");
}

TEST(OrderTest, TopKIsAPrefixOfAStableSort) {
  TestModel model("x = Arg int32\nk = Arg int32\ny = TopKV2(x, k)\nreturn y:1");
  std::mt19937 random(2);
  for (const int32_t k : {0, 1, 7, 60, 200}) {
    const Tensor values = RandomTensor(DataType::kInt32, {200}, random);
    Ints order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int64_t i) { return -values.IntAt(i); });
    order.resize(k);
    EXPECT_EQ(model.Run({values, Tensor::Scalar(k)})->front().ToInts(), order);
  }
}

}  // namespace

}  // namespace runnel
