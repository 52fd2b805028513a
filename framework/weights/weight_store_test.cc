#include "framework/weights/weight_store.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace runnel {
namespace {

constexpr int64_t kSize = 1 << 14;

Tensor Weight(float last) {
  Tensor weight = Tensor::Allocate(DataType::kFloat32, {kSize}).value();
  Clear(weight);
  weight.flat<float>().back() = last;
  return weight;
}

class WeightStoreTest : public ::testing::Test {
 protected:
  // A form's value is the number of forms that were made before it.
  Tensor Form(const Tensor& weight, const std::string& name) {
    return store_.GetForm(weight, name, [&] { return Tensor::Scalar(made_++); }).value();
  }

  WeightStore store_;
  std::atomic<int> made_ = 0;
};

TEST_F(WeightStoreTest, ThreadsShareOneFormForEachNameAndView) {
  const Tensor weight = Weight(1);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      for (const char* name : {"packed", "transposed"}) Form(weight, name);
      Form(weight.View({4}, 8), "packed");
    });
  }
  threads.clear();
  EXPECT_EQ(made_, 3);
}

TEST_F(WeightStoreTest, ForgetsTheOldestIdleFormButNoneThatIsInUse) {
  const Tensor weight = Weight(1), held = Form(weight, "held");
  for (size_t i = 0; i < WeightStore::kMaxIdleForms + 2; ++i) Form(weight, std::to_string(i));
  const int made = made_;
  EXPECT_EQ(Form(weight, "held").data(), held.data());
  EXPECT_EQ(Form(weight, "1").IntAt(0), 2);
  EXPECT_EQ(Form(weight, "0").IntAt(0), made);
}

TEST_F(WeightStoreTest, KeepsNothingForABorrowedWeight) {
  const float value = 1;
  for (int i = 0; i < 2; ++i) Form(Tensor::Borrow(DataType::kFloat32, {}, &value), "packed");
  EXPECT_EQ(made_, 2);
}

TEST_F(WeightStoreTest, ReplacedWeightsDoNotPileUp) {
  const Tensor first_form = Form(Weight(0), "packed");
  EXPECT_FALSE(first_form.is_exclusive());
  const Tensor last_form = Form(Weight(1), "packed");
  EXPECT_EQ(last_form.IntAt(0), 1);
  EXPECT_TRUE(first_form.is_exclusive());
  store_.DropUnused();
  EXPECT_TRUE(last_form.is_exclusive());
}

TEST_F(WeightStoreTest, OnlyEqualWeightsShareTheirMemory) {
  const Tensor first = store_.Deduplicate(Weight(0));
  const Tensor matrix = store_.Deduplicate(Weight(0).View({2, kSize / 2}));
  EXPECT_EQ(matrix.data(), first.data());
  EXPECT_EQ(matrix.shape(), Shape({2, kSize / 2}));
  // These differ from the first only where the fingerprint does not look.
  EXPECT_NE(store_.Deduplicate(Weight(-0.0F)).data(), first.data());
  EXPECT_EQ(store_.Deduplicate(Weight(2)).flat<float>().back(), 2);
  Tensor integers = Tensor::Allocate(DataType::kInt32, {kSize}).value();
  Clear(integers);
  EXPECT_EQ(store_.Deduplicate(integers).dtype(), DataType::kInt32);
}

}  // namespace
}  // namespace runnel
