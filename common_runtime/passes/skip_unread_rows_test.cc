#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr int64_t kHidden = 2048;

// A wide dense layer, a narrow one, a residual and a normalization, of which `row` is read.
std::string LastLayer(int row, std::string_view also_returned = "") {
  std::mt19937 random(1);
  const auto weights = [&] {
    return absl::StrJoin(RandomTensor(DataType::kFloat32, {2, kHidden}, random).flat<float>(), ",");
  };
  const std::string up = weights(), down = weights();
  return absl::StrCat("up = Const float32[2,", kHidden, "]{", up, "}\ndown = Const float32[",
                      kHidden, ",2]{", down, "}\nbegin = Const int32[2]{0,", row, "}\n", R"(
    x = Arg float32[?,?,?]
    residual = Arg float32[?,?,?]
    wide = BatchMatMulV2(x, up)
    active = Tanh(wide)
    narrow = BatchMatMulV2(active, down)
    sum = AddV2(narrow, residual)
    last = Const int32[1]{-1}
    mean = Mean(sum, last) keep_dims=true
    centred = Sub(sum, mean)
    ones = Const int32[2]{1,1}
    y = StridedSlice(centred, begin, begin, ones) begin_mask=1 end_mask=1 shrink_axis_mask=2
    return y)",
                      also_returned);
}

absl::StatusOr<std::vector<Tensor>> RunOn(TestModel& model, int64_t rows, int64_t residual_rows) {
  std::mt19937 random(2);
  return model.Run({RandomTensor(DataType::kFloat32, {2, rows, 2}, random),
                    RandomTensor(DataType::kFloat32, {2, residual_rows, 2}, random)});
}

TEST(SkipUnreadRowsTest, KeepsResultsAndErrorsForAnyNumbersOfRows) {
  for (const std::string& graph :
       {LastLayer(0), LastLayer(-1), LastLayer(1), LastLayer(0, ", mean")}) {
    TestModel plain(graph, {.optimize = false}), optimized(graph);
    for (const int64_t rows : {0, 1, 3, 5}) {
      for (const int64_t others : {0, 1, 3})
        EXPECT_EQ(Difference(RunOn(optimized, rows, others), RunOn(plain, rows, others)), "")
            << rows << " " << others;
    }
  }
}

// All the rows of the wide layer would take 64 MiB.
TEST(SkipUnreadRowsTest, ComputesOnlyTheRowThatIsRead) {
  for (const int row : {0, -1}) {
    TestModel model(LastLayer(row), {.max_memory_bytes = 24 << 20});
    EXPECT_OK(RunOn(model, 4096, 4096));
  }
  TestModel shared(LastLayer(0, ", sum"), {.max_memory_bytes = 24 << 20});
  EXPECT_EQ(RunOn(shared, 4096, 4096).status().code(), absl::StatusCode::kResourceExhausted);
}

}  // namespace
}  // namespace runnel
