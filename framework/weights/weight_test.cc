#include "framework/weights/weight.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "framework/base/parallel.h"
#include "framework/memory/budget.h"
#include "gtest/gtest.h"

namespace runnel {
namespace {

using enum DataType;

Tensor RandomBits(DataType dtype, int64_t size, std::mt19937& random) {
  Tensor tensor = Tensor::Allocate(dtype, {size}).value();
  std::generate_n(tensor.data<uint8_t>(), tensor.byte_size(), std::ref(random));
  return tensor;
}

void* Lend(int64_t bytes) {
  static std::vector<char> scratch;
  scratch.resize(bytes);
  return scratch.data();
}

// Any of the six orders in which a weight may hold its three axes.
Panels RandomPanels(std::mt19937& random) {
  const auto up_to = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
  Panels panels = {.rows = up_to(20), .columns = up_to(40), .width = 4 << random() % 3};
  panels.matrices = up_to(3);
  panels.interleaved_rows = 1 << random() % 3;
  std::vector<std::pair<int64_t, int64_t*>> axes = {{panels.rows, &panels.row_stride},
                                                    {panels.columns, &panels.column_stride},
                                                    {panels.matrices, &panels.matrix_stride}};
  std::ranges::shuffle(axes, random);
  for (int64_t stride = 1; const auto& [extent, place] : axes)
    *place = std::exchange(stride, stride * extent);
  return panels;
}

TEST(WeightTest, PackingLosesNothing) {
  Workers workers;
  for (int seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const Panels panels = RandomPanels(random);
    const DataType dtype = std::array{kInt8, kBfloat16, kFloat32, kFloat64}[random() % 4];
    const Tensor plain = RandomBits(dtype, panels.matrices * panels.rows * panels.columns, random);
    Weight weight(plain.Copy().value());
    ASSERT_TRUE(weight.Packed(panels, workers, seed % 2 == 0 ? Lend : nullptr).ok());
    ASSERT_TRUE(weight.is_packed()) << seed;
    EXPECT_TRUE(weight.Unpack().value().bytes() == plain.bytes()) << seed;
    EXPECT_TRUE(weight.Equals(Weight(plain))) << seed;

    const int64_t row = static_cast<int64_t>(random()) % (panels.matrices * panels.rows);
    Tensor read = Tensor::Allocate(dtype, {panels.columns}).value();
    weight.ReadRows(panels.columns, 1, [&](int64_t /*i*/) { return row; }, read.data(), workers);
    EXPECT_TRUE(read.bytes() == plain.View(read.shape(), row * panels.columns).bytes()) << seed;
  }
}

TEST(WeightTest, ALargeTransposedMatrixIsPackedPieceByPiece) {
  std::mt19937 random(1);
  const Tensor plain = RandomBits(kInt8, int64_t{300} * 15'001, random);
  Weight weight(plain.Copy().value());
  Workers workers;
  ASSERT_TRUE(weight.Packed({300, 15'001, 32, 1, 300}, workers).ok());
  EXPECT_TRUE(weight.Equals(Weight(plain)));
}

class SquareWeightTest : public ::testing::Test {
 protected:
  static constexpr int64_t kSide = 128;
  static constexpr size_t kBytes = kSide * kSide * sizeof(float);
  static constexpr Panels kPanels = {kSide, kSide, 32, kSide, 1};

  // The number of whole copies of the weight that are in memory.
  size_t Copies() const { return budget_->bytes_in_use() / kBytes; }
  // A form's value is the number of forms that were made before it.
  Tensor Form(const std::string& name) {
    return weight_.Form(name, [&](const Tensor& /*plain*/) { return Tensor::Scalar(made_++); })
        .value();
  }

  const std::shared_ptr<Budget> budget_ = Budget::Open(SIZE_MAX, 1);
  const Budget::Scope scope_{budget_.get()};
  std::mt19937 random_{1};
  Weight weight_{RandomBits(kFloat32, kSide* kSide, random_)};
  Workers workers_;
  std::atomic<int> made_ = 0;
};

TEST_F(SquareWeightTest, ThePanelsBecomeTheOnlyCopy) {
  const Tensor packed = weight_.Packed(kPanels, workers_).value();
  EXPECT_EQ(Copies(), 1);
  EXPECT_EQ(weight_.Packed(kPanels, workers_).value().data(), packed.data());
  EXPECT_TRUE(weight_.Unpack().ok());
  EXPECT_EQ(Copies(), 1);
}

TEST_F(SquareWeightTest, PlainElementsStayAsTheyAreWhileTheyAreHeld) {
  Tensor plain = weight_.Plain().value();
  const std::string before(plain.bytes());
  const Tensor packed = weight_.Packed(kPanels, workers_, Lend).value();
  EXPECT_TRUE(plain.bytes() == before);
  EXPECT_EQ(weight_.Plain().value().data(), plain.data());
  plain = Tensor();
  weight_.DropIdleForms();
  EXPECT_EQ(Copies(), 1);
}

TEST_F(SquareWeightTest, OtherPanelsReplaceOnlyIdleOnes) {
  constexpr Panels kTransposed = {kSide, kSide, 32, 1, kSide};
  EXPECT_TRUE(weight_.Packed(kPanels, workers_).ok());
  const Tensor held = weight_.Packed(kTransposed, workers_).value();
  EXPECT_EQ(Copies(), 1);
  EXPECT_TRUE(weight_.Packed(kPanels, workers_).ok());
  EXPECT_EQ(Copies(), 2);
  EXPECT_EQ(weight_.Packed(kTransposed, workers_).value().data(), held.data());
}

TEST_F(SquareWeightTest, PanelsOfAPartLeaveTheElementsPlain) {
  EXPECT_TRUE(weight_.Packed({kSide / 2, kSide, 32, kSide, 1}, workers_).ok());
  EXPECT_TRUE(weight_.Packed({kSide, kSide, 32, 0, 1}, workers_).ok());
  EXPECT_FALSE(weight_.is_packed());
}

TEST_F(SquareWeightTest, ThreadsShareOneFormForEachName) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      for (const char* name : {"profile", "transform"}) Form(name);
      EXPECT_TRUE(weight_.Packed(kPanels, workers_).ok());
    });
  }
  threads.clear();
  EXPECT_EQ(made_, 2);
}

TEST_F(SquareWeightTest, ForgetsTheOldestIdleFormButNoneThatIsInUse) {
  const Tensor held = Form("held");
  for (size_t i = 0; i < Weight::kMaxIdleForms + 2; ++i) Form(std::to_string(i));
  const int made = made_;
  EXPECT_EQ(Form("held").data(), held.data());
  EXPECT_EQ(Form("1").IntAt(0), 2);
  EXPECT_EQ(Form("0").IntAt(0), made);
}

TEST(WeightTest, ANarrowWeightSubtractsAndThenScalesAlongItsAxes) {
  const auto levels = std::make_shared<Weight>(Tensor::Of<int8_t>({2, 3}, {1, 2, 3, 4, 5, -6}));
  const Weight weight(levels, {.zero_points = {{1, 2}, 3}, .scales = {{1, 10, 100}, 1}});
  const Tensor wide = weight.Unpack().value();
  EXPECT_EQ(std::vector(wide.flat<float>().begin(), wide.flat<float>().end()),
            (std::vector<float>{0, 10, 200, 2, 30, -800}));
  std::vector<float> row(3);
  Workers workers;
  weight.ReadRows(3, 1, [](int64_t /*i*/) { return 1; }, row.data(), workers);
  EXPECT_EQ(row, (std::vector<float>{2, 30, -800}));
}

}  // namespace
}  // namespace runnel
