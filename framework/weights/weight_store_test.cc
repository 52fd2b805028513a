#include "framework/weights/weight_store.h"

#include <memory>

#include "framework/base/parallel.h"
#include "gtest/gtest.h"

namespace runnel {
namespace {

constexpr int64_t kSide = 128;

std::shared_ptr<Weight> ZerosBut(float last, DataType dtype = DataType::kFloat32) {
  Tensor elements = Tensor::Allocate(dtype, {kSide, kSide}).value();
  Clear(elements);
  elements.flat<float>().back() = last;
  return std::make_shared<Weight>(elements);
}

TEST(WeightStoreTest, HoldsOnlyEqualWeightsOnce) {
  WeightStore store;
  const std::shared_ptr<Weight> first = store.Intern(ZerosBut(0));
  EXPECT_EQ(store.Intern(ZerosBut(0)), first);
  // These differ from the first only where the fingerprint does not look.
  EXPECT_NE(store.Intern(ZerosBut(-0.0F)), first);
  EXPECT_NE(store.Intern(ZerosBut(0, DataType::kInt32)), first);
}

TEST(WeightStoreTest, KnowsAWeightThatHasBeenPacked) {
  WeightStore store;
  Workers workers;
  const std::shared_ptr<Weight> first = store.Intern(ZerosBut(1));
  ASSERT_TRUE(first->Packed({kSide, kSide, 32, 1, kSide}, workers).ok());
  EXPECT_EQ(store.Intern(ZerosBut(1)), first);
  EXPECT_NE(store.Intern(ZerosBut(2)), first);
  EXPECT_EQ(store.bytes().packed, kSide * kSide * sizeof(float));
  EXPECT_EQ(store.bytes().plain, 0);
}

TEST(WeightStoreTest, NarrowWeightsShareTheirElementsWhateverTheirScales) {
  WeightStore store;
  const auto scaled = [&](float scale) {
    Tensor levels = Tensor::Allocate(DataType::kInt8, {kSide, kSide}).value();
    Clear(levels);
    return store.Intern(std::make_shared<Weight>(std::make_shared<Weight>(levels),
                                                 Dequantization{.scales = {{scale}}}));
  };
  const std::shared_ptr<Weight> first = scaled(2), second = scaled(3);
  EXPECT_EQ(scaled(2), first);
  EXPECT_NE(second, first);
  EXPECT_EQ(second->narrow(), first->narrow());
}

TEST(WeightStoreTest, DoesNotKeepAWeightAlive) {
  WeightStore store;
  const std::weak_ptr<Weight> weight = store.Intern(ZerosBut(1));
  EXPECT_TRUE(weight.expired());
}

}  // namespace
}  // namespace runnel
