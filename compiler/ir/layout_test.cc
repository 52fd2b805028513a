#include "compiler/ir/layout.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "gtest/gtest.h"

namespace runnel::ir {
namespace {

struct View {
  int64_t size() const { return Product(dims).constant(); }
  int64_t operator[](int64_t element) const {
    Dim position = layout.offset;
    for (size_t axis = dims.size(); axis-- > 0; element /= dims[axis].constant())
      position += layout.strides[axis] * (element % dims[axis].constant());
    return position.constant();
  }

  Dims dims;
  Layout layout;
};

// Reshapes `size` elements, and then slices, reverses, broadcasts and transposes them.
View RandomView(int64_t size, std::mt19937& random) {
  Dims dims;
  for (int64_t factor = 0; size > 1; size /= factor) {
    do {
      factor = 1 + static_cast<int64_t>(random() % size);
    } while (size % factor != 0);
    dims.emplace_back(factor);
  }
  Layout layout = Layout::Dense(dims);
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const auto dropped =
        static_cast<int64_t>(random() % 3 == 0 ? random() % dims[axis].constant() : 0);
    dims[axis] += -dropped;
    layout.offset += layout.strides[axis] * dropped;
    if (random() % 5 == 0) {
      layout.offset += layout.strides[axis] * (dims[axis] - 1);
      layout.strides[axis] *= random() % 2 == 0 ? -1 : 0;
    }
    const size_t other = random() % 2 == 0 ? axis : random() % (axis + 1);
    std::swap(dims[axis], dims[other]);
    std::swap(layout.strides[axis], layout.strides[other]);
  }
  return {dims, layout};
}

TEST(LayoutTest, AComposedLayoutVisitsTheSameElements) {
  std::mt19937 random(2);
  int composed = 0;
  for (int i = 0; i < 3000; ++i) {
    const View inner = RandomView(120, random), outer = RandomView(inner.size(), random);
    const std::optional<Layout> layout =
        Compose(outer.dims, outer.layout, inner.dims, inner.layout);
    if (!layout.has_value()) continue;
    ++composed;
    const View both = {outer.dims, *layout};
    for (int64_t element = 0; element < outer.size(); ++element)
      ASSERT_EQ(both[element], inner[outer[element]]) << i;
  }
  EXPECT_GT(composed, 1000);
}

TEST(LayoutTest, ReadingAViewWholeComposesWhateverItsSizes) {
  const Dim a = Dim::Symbol(0), b = Dim::Symbol(1);
  const Dims sizes = {a - b, 100 - a, 2 * a - 3 * b + 1, a * b - a, 3};
  const Layout view = {a, {7 * b, -1, 5}};
  for (const Dim& rows : sizes) {
    for (const Dim& columns : sizes) {
      for (const Dim& depth : sizes) {
        const Dims dims = {rows, columns, depth};
        const std::optional<Layout> composed = Compose(dims, Layout::Dense(dims), dims, view);
        ASSERT_TRUE(composed.has_value()) << ToString(dims);
        EXPECT_EQ(*composed, view) << ToString(dims);
      }
    }
  }
}

TEST(LayoutTest, ComposesOverSymbols) {
  const Dim n = Dim::Symbol(0);
  const Layout transposed = {0, {1, 4}};
  EXPECT_EQ(Compose(Dims{n, 4}, {0, {1, n}}, Dims{4, n}, transposed), Layout::Dense(Dims{n, 4}));
  EXPECT_EQ(Compose(Dims{4 * n}, {0, {1}}, Dims{4, n}, transposed), std::nullopt);
}

}  // namespace
}  // namespace runnel::ir
