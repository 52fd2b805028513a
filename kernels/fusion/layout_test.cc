#include "kernels/fusion/layout.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace runnel::fusion {
namespace {

std::vector<int64_t> Positions(const Layout& layout) {
  std::vector<int64_t> positions = {layout.offset()};
  for (const Layout::Axis& axis : layout.axes()) {
    std::vector<int64_t> finer;
    for (const int64_t position : positions) {
      for (int64_t i = 0; i < axis.size; ++i) finer.push_back(position + i * axis.stride);
    }
    positions = finer;
  }
  return positions;
}

Layout RandomLayout(std::mt19937& random) {
  Layout layout(static_cast<int64_t>(random() % 4), {}, {});
  for (int axes = static_cast<int>(random() % 4); axes > 0; --axes)
    layout =
        layout.Then(1 + static_cast<int64_t>(random() % 6), static_cast<int64_t>(random() % 13));
  return layout;
}

TEST(LayoutTest, ASelectionGivesThePositionsOfTheElementsThatItPicks) {
  std::mt19937 random(1);
  int expressed = 0;
  for (int trial = 0; trial < 50'000; ++trial) {
    const Layout layout = RandomLayout(random), selection = RandomLayout(random);
    const std::vector<int64_t> all = Positions(layout);
    std::vector<int64_t> picked = Positions(selection);
    if (std::ranges::max(picked) >= std::ssize(all)) continue;
    const std::optional<Layout> result = layout.Select(selection);
    if (!result.has_value()) continue;
    for (int64_t& position : picked) position = all[position];
    ASSERT_EQ(Positions(*result), picked);
    expressed += result->axes().size() > 1 ? 1 : 0;
  }
  EXPECT_GT(expressed, 100);
}

TEST(LayoutTest, OnlyAPermutationHasAnInverse) {
  const Layout transposed(0, Ints{3, 4, 2}, Ints{4, 1, 12});
  EXPECT_EQ(transposed.Select(transposed.Inverse().value()), Layout::Dense(24));
  EXPECT_EQ(Layout(0, Ints{3, 4}, Ints{0, 1}).Inverse(), std::nullopt);
}

TEST(LayoutTest, CommonAxesSplitEachLayout) {
  const Layout by_four(0, Ints{6, 4}, Ints{9, 1}), by_twelve(0, Ints{2, 12}, Ints{0, 1}),
      by_six(0, Ints{4, 6}, Ints{0, 1});
  EXPECT_EQ(CommonAxes(std::vector{by_four, by_twelve}), (Ints{2, 3, 4}));
  EXPECT_EQ(CommonAxes(std::vector{by_four, by_six}), std::nullopt);
}

}  // namespace
}  // namespace runnel::fusion
