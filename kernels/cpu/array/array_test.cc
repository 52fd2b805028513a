#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/log.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {

namespace {

TEST(DiagonalTest, TakesABandAlignedEitherWay) {
  const auto aligned = [](const std::string& align, const std::string& k) {
    return CallOp("MatrixDiagPartV3", {"int32[2,3]{1,2,3,4,5,6}", k, "int32[]{9}"},
                  "align=" + align);
  };
  EXPECT_EQ(aligned("RIGHT_LEFT", "int32[2]{-1,2}"), "int32[4,2]{9 3 2 6 1 5 4 9}");
  EXPECT_EQ(aligned("LEFT_RIGHT", "int32[2]{-1,2}"), "int32[4,2]{3 9 2 6 1 5 9 4}");
  EXPECT_ERROR(aligned("LEFT_LEFT", "int32[]{3}"), InvalidArgument, "no diagonal 3");
}

TEST(DiagonalTest, MakesAndReplacesDiagonals) {
  EXPECT_EQ(CallOp("Diag", {"int32[2]{1,2}"}), "int32[2,2]{1 0 0 2}");
  EXPECT_EQ(CallOp("DiagPart", {"int32[2,2]{1,2,3,4}"}), "int32[2]{1 4}");
  EXPECT_EQ(CallOp("MatrixSetDiag", {"int32[2,3]{7}", "int32[2]{1,2}"}), "int32[2,3]{1 7 7 7 2 7}");
  EXPECT_EQ(CallOp("MatrixDiagV2",
                   {"int32[1]{5}", "int32[]{1}", "int32[]{-1}", "int32[]{-1}", "int32[]{9}"}),
            "int32[2,2]{9 5 9 9}");
  EXPECT_ERROR(CallOp("MatrixDiagV2",
                      {"int32[1]{5}", "int32[]{0}", "int32[]{2}", "int32[]{2}", "int32[]{9}"}),
               InvalidArgument, "2 x 2");
}

TEST(DiagonalTest, RebuildingABandGivesMatrixBandPart) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int rows = 1 + below(5), columns = 1 + below(5), lower = below(rows),
              upper = below(columns);
    TestModel model(absl::StrCat("k = Const int32[2]{", -lower, ",", upper,
                                 "}\nlower = Const int32[]{", lower, "}\nupper = Const int32[]{",
                                 upper, "}", R"(
      x = Arg float32
      zero = Const float32[]{0}
      zeros = ZerosLike(x)
      band = MatrixDiagPartV3(x, k, zero)
      got = MatrixSetDiagV3(zeros, band, k)
      want = MatrixBandPart(x, lower, upper)
      return got, want)"));
    const auto results = model.Run({RandomTensor(DataType::kFloat32, {2, rows, columns}, random)});
    ASSERT_OK(results);
    EXPECT_EQ(Difference((*results)[0], (*results)[1], 0), "");
  }
}

TEST(PermutationTest, RollAddsUpItsShifts) {
  EXPECT_EQ(CallOp("Roll", {"int32[2,3]{1,2,3,4,5,6}", "int32[3]{-1,5,-1}", "int32[3]{0,1,-1}"}),
            "int32[2,3]{6 4 5 3 1 2}");
  EXPECT_ERROR(CallOp("Roll", {"int32[2]{}", "int32[]{1}", "int32[]{1}"}), InvalidArgument,
               "axis 1");
}

TEST(PermutationTest, ComputesWithPositions) {
  EXPECT_EQ(CallOp("Reverse", {"int32[2,2]{1,2,3,4}", "bool[2]{false,true}"}),
            "int32[2,2]{2 1 4 3}");
  EXPECT_EQ(CallOp("InvertPermutation", {"int64[3]{2,0,1}"}), "int64[3]{1 2 0}");
  EXPECT_ERROR(CallOp("InvertPermutation", {"int32[2]{1,1}"}), InvalidArgument, "twice");
  EXPECT_EQ(CallOp("UnravelIndex", {"int32[2]{5,7}", "int32[2]{3,3}"}), "int32[2,2]{1 2 2 1}");
  EXPECT_ERROR(CallOp("UnravelIndex", {"int32[]{0}", "int32[2]{65536}"}), InvalidArgument,
               "must fit");
}

TEST(PermutationTest, ConvertsBetweenDataFormats) {
  EXPECT_EQ(CallOp("DataFormatDimMap", {"int32[2]{1,-1}"}), "int32[2]{2 1}");
  EXPECT_EQ(CallOp("DataFormatVecPermute", {"int32[4]{1,2,3,4}"}), "int32[4]{1 4 2 3}");
  EXPECT_EQ(CallOp("DataFormatVecPermute", {"int32[2]{1,2}"}, "dst_format=NCWH"), "int32[2]{2 1}");
  EXPECT_ERROR(CallOp("DataFormatDimMap", {"int32[]{0}"}, "dst_format=NHWW"), InvalidArgument,
               "permutation");
}

TEST(AliasTest, FollowTheirGeneralForms) {
  EXPECT_EQ(CallOp("InplaceAdd", {"int32[2]{1,2}", "int32[2]{-1,3}", "int32[2]{10}"}),
            "int32[2]{1 22}");
  EXPECT_EQ(CallOp("Empty", {"int32[1]{2}"}, "dtype=int8 init=true"), "int8[2]{0 0}");
  const std::vector<std::string> inputs = {"int32[1,2,2,1]{1,2,3,4}", "int32[2,2]{0}"};
  EXPECT_EQ(CallOp("SpaceToBatch", inputs, "block_size=2"), "int32[4,1,1,1]{1 2 3 4}");
  EXPECT_ERROR(CallOp("SpaceToBatch", inputs, "block_size=1"), InvalidArgument, "block_size");
}

TEST(LoggingTest, PrintWritesToTheSinkAsOftenAsAsked) {
  TestModel model("x = Arg int32\ny = Print(x, x) message=x: first_n=2 summarize=2\nreturn y");
  std::vector<std::string> lines;
  SetLogSink([&](const std::string& line) {
    if (line.starts_with("x:")) lines.push_back(line);
  });
  for (int run = 0; run < 3; ++run) EXPECT_EQ(model.Call({"int32[3]{1,2,3}"}), "int32[3]{1 2 3}");
  SetLogSink(nullptr);
  EXPECT_EQ(lines, std::vector<std::string>(2, "x:[1 2 ...]"));
}

}  // namespace

}  // namespace runnel
