// TensorFlow defines these ops but cannot run them on a CPU, so they have no recorded case. The
// answers are worked out from their definitions.

#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "testing/call_op.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

TEST(UnrecordedOpsTest, TopK) {
  EXPECT_EQ(CallGraph("a = TopK(float32[4]{1,7,3,7}) k=3\nreturn a, a:1"),
            "float32[3]{7 7 3} int32[3]{1 3 2}");
}

TEST(UnrecordedOpsTest, XlaIf) {
  constexpr std::string_view kGraph = R"(
    function negate
      x = Arg float32[]
      y = Neg(x)
      return y
    function square
      x = Arg float32[]
      y = Square(x)
      return y
    taken = Arg bool[]
    y = XlaIf(taken, float32[]{3}) then_branch=negate else_branch=square
    return y)";
  EXPECT_EQ(CallGraph(kGraph, {"bool[]{true}"}), "float32[]{-3}");
  EXPECT_EQ(CallGraph(kGraph, {"bool[]{false}"}), "float32[]{9}");
}

TEST(UnrecordedOpsTest, XlaReplicaId) { EXPECT_EQ(CallOp("XlaReplicaId", {}), "int32[]{0}"); }

TEST(UnrecordedOpsTest, ConvolutionGradientsThatTakeTensorsForShapes) {
  const std::vector<std::string> inputs = {"float32[1,1,3,1]{1,2,4}", "float32[1,2,1,1]{10,1}",
                                           "float32[1,1,2,1]{3,5}"};
  constexpr std::string_view kAttrs = "strides=[1,1,1,1] padding=VALID";
  EXPECT_EQ(CallOp("Conv2DBackpropInputV2", inputs, kAttrs), "float32[1,1,3,1]{30 53 5}");
  EXPECT_EQ(CallOp("Conv2DBackpropFilterV2", inputs, kAttrs), "float32[1,2,1,1]{13 26}");
}

TEST(UnrecordedOpsTest, MaxPoolGradGradWithArgmax) {
  EXPECT_EQ(
      CallOp("MaxPoolGradGradWithArgmax",
             {"float32[1,1,4,1]{1,2,4,3}", "float32[1,1,4,1]{10,20,30,40}", "int64[1,1,2,1]{1,2}"},
             "ksize=[1,1,2,1] strides=[1,1,2,1] padding=VALID"),
      "float32[1,1,2,1]{20 30}");
}

TEST(UnrecordedOpsTest, FourierTransformsOfGivenAxes) {
  const auto transform = [](const std::string& op, const std::string& input) {
    return TestModel("y = " + op + "(" + input + ", int32[1]{4}, int32[1]{0})\nreturn y").Run();
  };
  const auto only = [](const std::string& tensor) { return std::vector{ParseTensor(tensor)}; };
  const std::string signal = "complex64[4]{1:0,2:0,3:0,5:0}";
  const std::string spectrum = "complex64[4]{11:0,-2:3,-3:0,-2:-3}";
  const std::string half = "complex64[3]{11:0,-2:3,-3:0}";
  EXPECT_EQ(Difference(transform("FFTND", signal), only(spectrum)), "");
  EXPECT_EQ(Difference(transform("IFFTND", spectrum), only(signal)), "");
  EXPECT_EQ(Difference(transform("RFFTND", "float32[4]{1,2,3,5}"), only(half)), "");
  EXPECT_EQ(Difference(transform("IRFFTND", half), only("float32[4]{1,2,3,5}")), "");
}

TEST(UnrecordedOpsTest, FixedLengthRecordReader) {
  const std::string folder = NewFolder();
  TestModel model(R"(
    names = Arg string[1]
    queue = FIFOQueue component_types=[string]
    enqueue = QueueEnqueueMany(queue, names)
    reader = FixedLengthRecordReader header_bytes=1 record_bytes=2 footer_bytes=1 hop_bytes=1
    records = ReaderReadUpTo(reader, queue, int64[]{2}, ^enqueue)
    return records:1)",
                  {.files = {.allowed_folder = folder}});
  EXPECT_EQ(model.Call({"string[1]{" + WriteTestFile(folder + "/records", "<abcd>") + "}"}),
            R"(string[2]{"ab" "bc"})");
}

// Sums the dataset `d` that `lines` make of `numbers`, which are 1, 2 and 3.
std::string SumOfDataset(const std::string& lines, const std::string& target = "d") {
  return CallGraph(absl::StrReplaceAll(R"(
    function add
      a = Arg int64
      b = Arg int64
      c = AddV2(a, b)
      return c
    numbers = RangeDataset(int64[]{1}, int64[]{4}, int64[]{1}) SPEC
    )" + lines + R"(
    sum = ReduceDataset(d, int64[]{0}) f=add Tstate=[int64] Targuments=[] SPEC
    return sum, ^)" + target,
                                       {{"SPEC", "output_types=[int64] output_shapes=[[]]"}}));
}

TEST(UnrecordedOpsTest, Datasets) {
  EXPECT_EQ(SumOfDataset("d = FinalizeDataset(numbers) SPEC"), "int64[]{6}");
  EXPECT_EQ(SumOfDataset("d = ExperimentalMapDataset(numbers, int64[]{10}) f=add SPEC"),
            "int64[]{36}");
}

TEST(UnrecordedOpsTest, ADatasetOutlivesTheHandlesThatItWasMadeWith) {
  EXPECT_EQ(SumOfDataset(R"(
    cache = AnonymousMemoryCache
    d = CacheDatasetV2(numbers, string[]{''}, cache) SPEC
    gone = DeleteMemoryCache(cache, cache:1, ^d))",
                         "gone"),
            "int64[]{6}");
  EXPECT_EQ(SumOfDataset(R"(
    seeds = AnonymousSeedGenerator(int64[]{1}, int64[]{2}, bool[]{true})
    d = ShuffleDatasetV2(numbers, int64[]{3}, seeds) SPEC
    gone = DeleteSeedGenerator(seeds, seeds:1, ^d))",
                         "gone"),
            "int64[]{6}");
  EXPECT_EQ(SumOfDataset(R"(
    seeds = AnonymousRandomSeedGenerator(int64[]{1}, int64[]{2})
    d = ShuffleDatasetV2(numbers, int64[]{3}, seeds) SPEC
    gone = DeleteRandomSeedGenerator(seeds, seeds:1, ^d))",
                         "gone"),
            "int64[]{6}");
}

}  // namespace
}  // namespace runnel
