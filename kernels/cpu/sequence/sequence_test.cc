#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "kernels/cpu/sequence/beam_search.h"
#include "kernels/cpu/sequence/ctc_frames.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/gradient_check.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Two steps of three sequences, with four inputs and five cells.
constexpr char kLstmInputs[] = R"(
  x = Arg float32[2,3,4]
  cs = Arg float32[3,5]
  h = Arg float32[3,5]
  w = Arg float32[9,20]
  wci = Arg float32[5]
  wcf = Arg float32[5]
  wco = Arg float32[5]
  b = Arg float32[20]
)";

TEST(LstmTest, ABlockIsItsCellsInTurn) {
  TestModel model(absl::StrCat(kLstmInputs, R"(
    two = Const int64[]{2}
    block = BlockLSTM(two, x, cs, h, w, wci, wcf, wco, b) use_peephole=true cell_clip=0.5
    xs = Unpack(x) num=2
    first = LSTMBlockCell(xs, cs, h, w, wci, wcf, wco, b) use_peephole=true cell_clip=0.5
    next = LSTMBlockCell(xs:1, first:1, first:6, w, wci, wcf, wco, b) use_peephole=true cell_clip=0.5
    hs = Pack(first:6, next:6)
    return block:6, hs)"));
  std::mt19937 random(1);
  const std::vector<Tensor> results = model.Run(RandomArguments(kLstmInputs, random)).value();
  EXPECT_EQ(Difference(results[0], results[1]), "");
}

TEST(LstmTest, GradientsAreSlopes) {
  for (const std::string version : {"", "V2"}) {
    for (const char* steps : {"1", "2"}) {
      EXPECT_EQ(CheckGradients(absl::StrCat(
                    kLstmInputs, "n = Const int64[]{", steps, "}\n", "y = BlockLSTM", version,
                    "(n, x, cs, h, w, wci, wcf, wco, b) use_peephole=true cell_clip=0\n",
                    "g = BlockLSTMGrad", version,
                    "(n, x, cs, h, w, wci, wcf, wco, b, y, y:1, y:2, y:3, y:4, y:5, y:6, y:1, y:6) "
                    "use_peephole=true\n",
                    R"(
            both = Pack(y:1, y:6)
            loss = L2Loss(both)
            return loss, g, g:1, g:2, g:3, g:4, g:5, g:6, g:7)")),
                "");
    }
  }
}

TEST(LstmTest, ChecksTheLengthAndTheGates) {
  const auto run = [](const std::string& steps, const std::string& gates) {
    return Compute("out = BlockLSTM(a, b, c, c, d, e, e, e, f)",
                   {"int64[]{" + steps + "}", "float32[2,1,1]{}", "float32[1,1]{}",
                    "float32[2," + gates + "]{}", "float32[1]{}", "float32[" + gates + "]{}"});
  };
  EXPECT_EQ(run("1", "4"), "float32[2,1,1]{0.5 0}");
  EXPECT_ERROR(run("3", "4"), InvalidArgument, "seq_len_max 3 is not in [0, 2]");
  EXPECT_ERROR(run("1", "3"), InvalidArgument, "four for each of 1 cells");
}

TEST(GruTest, GradientsAreSlopes) {
  EXPECT_EQ(CheckGradients(R"(
    x = Arg float32[2,3]
    h = Arg float32[2,4]
    w_ru = Arg float32[7,8]
    w_c = Arg float32[7,4]
    b_ru = Arg float32[8]
    b_c = Arg float32[4]
    y = GRUBlockCell(x, h, w_ru, w_c, b_ru, b_c)
    g = GRUBlockCellGrad(x, h, w_ru, w_c, b_ru, b_c, y, y:1, y:2, y:3)
    loss = L2Loss(y:3)
    return loss, g, g:1)"),
            "");
}

TEST(CtcTest, TheGradientIsTheSlope) {
  for (const char* merges : {"true", "false"}) {
    EXPECT_EQ(CheckGradients(absl::StrCat(R"(
      logits = Arg float64[6,1,4]
      places = Const int64[3,2]{0,0,0,1,0,2}
      labels = Const int32[3]{1,1,2}
      length = Const int32[1]{5}
      y = CTCLoss(logits, places, labels, length) ctc_merge_repeated=)",
                                          merges, "\nreturn y, y:1")),
              "");
  }
}

TEST(CtcTest, AWideBeamFindsTheProbabilityThatTheLossHas) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 10; ++trial) {
    const Tensor logits = RandomTensor(DataType::kFloat64, {5, 1, 3}, random);
    BeamSearch search(1000);
    for (int64_t time = 0; time < 5; ++time) search.Advance(LogSoftmax(FrameOf(logits, time, 0)));
    double sum = 0;
    for (int64_t rank = 0; rank < search.size(); ++rank)
      sum += std::exp(search.PathOfRank(rank).log_probability);
    EXPECT_NEAR(sum, 1, 1e-9);

    TestModel model(R"(
      logits = Arg float64
      length = Const int32[1]{5}
      best = CTCBeamSearchDecoder(logits, length) beam_width=1000 top_paths=1 merge_repeated=false
      labels = Cast(best:1) DstT=int32
      loss = CTCLoss(logits, best, labels, length)
      return loss, best:3)");
    const std::vector<Tensor> results = model.Run({logits}).value();
    EXPECT_NEAR(results[0].scalar<double>(), -results[1].scalar<double>(), 1e-9);
  }
}

TEST(CtcTest, GreedyDecodingMergesBeforeItDropsBlanks) {
  EXPECT_EQ(Compute("path = CTCGreedyDecoder(a, b) merge_repeated=true\nout = Identity(path:1)",
                    {"float32[4,1,2]{1,0,1,0,0,1,1,0}", "int32[1]{4}"}),
            "int64[2]{0 0}");
  EXPECT_ERROR(CallOp("CTCGreedyDecoder", {"float32[4,1,2]{}", "int32[1]{5}"}), FailedPrecondition,
               "length 5");
}

TEST(CtcTest, ChecksTheLabels) {
  const auto run = [](const char* places, const char* labels, const char* length) {
    return CallOp("CTCLoss", {"float32[2,1,3]{}", absl::StrCat("int64[2,2]", places),
                              absl::StrCat("int32[2]", labels), absl::StrCat("int32[1]", length)});
  };
  EXPECT_EQ(run("{0,0,0,1}", "{1,1}", "{2}"), "float32[1]{inf}");
  EXPECT_ERROR(run("{0,0,1,0}", "{0,1}", "{2}"), InvalidArgument, "outside a batch of 1");
  EXPECT_ERROR(run("{0,0,0,1}", "{-1,1}", "{2}"), InvalidArgument, "label -1");
  EXPECT_ERROR(run("{0,0,0,1}", "{0,1}", "{1}"), InvalidArgument, "not enough time");
}

}  // namespace

}  // namespace runnel
