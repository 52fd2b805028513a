#include "framework/tensor/shape.h"

#include <limits>

#include "testing/expect.h"

namespace runnel {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();

std::string Text(const std::optional<Shape>& shape) {
  return shape.has_value() ? shape->ToString() : "none";
}

TEST(ShapeTest, TellsAScalarFromAnUnknownRank) {
  EXPECT_TRUE(Shape().is_scalar());
  EXPECT_EQ(Shape().num_elements(), 1);
  EXPECT_FALSE(Shape::UnknownRank().is_scalar());
  EXPECT_EQ(Shape::UnknownRank().num_elements(), kUnknownDim);
  EXPECT_NE(Shape(), Shape::UnknownRank());
}

TEST(ShapeTest, CountsElementsAsFarAsTheyAreKnown) {
  const Shape shape = {kUnknownDim, 3, 4};
  EXPECT_EQ(shape.num_elements(), kUnknownDim);
  EXPECT_EQ(shape.ElementsFrom(1), 12);
  EXPECT_EQ((Shape{kUnknownDim, 0}).num_elements(), 0);
  EXPECT_EQ((Shape{2, 3, 4}).Strides(), (Ints{12, 4, 1}));
}

TEST(ShapeTest, EditsDimensions) {
  const Shape shape = {2, 3};
  EXPECT_EQ(Text(shape.WithDim(0, kUnknownDim)), "[?,3]");
  EXPECT_EQ(Text(shape.WithInsertedDim(2, 5)), "[2,3,5]");
  EXPECT_EQ(Text(shape.WithoutDim(0)), "[3]");
  EXPECT_EQ(Text(shape.Concat(shape).Slice(1, 3)), "[3,2]");
  EXPECT_EQ(Text(shape.Concat(Shape::UnknownRank())), "[...]");
}

TEST(ShapeTest, UnifyKeepsWhatEitherKnows) {
  EXPECT_EQ(Text(Unify(Shape{2, kUnknownDim}, Shape{kUnknownDim, 0})), "[2,0]");
  EXPECT_EQ(Text(Unify(Shape::UnknownRank(), Shape{2})), "[2]");
  EXPECT_EQ(Text(Unify(Shape{2}, Shape::UnknownRank())), "[2]");
  EXPECT_EQ(Text(Unify(Shape{2}, Shape{3})), "none");
  EXPECT_EQ(Text(Unify(Shape{2}, Shape{2, 1})), "none");
}

TEST(ShapeTest, CommonShapeKeepsWhatBothKnow) {
  EXPECT_EQ(Text(CommonShape({2, 3}, {2, 4})), "[2,?]");
  EXPECT_EQ(Text(CommonShape({2}, {2, 4})), "[...]");
}

TEST(ShapeTest, BroadcastsPartialShapes) {
  EXPECT_EQ(Text(Broadcast({2, 1, 3}, {4, 1})), "[2,4,3]");
  EXPECT_EQ(Text(Broadcast({1}, {0})), "[0]");
  EXPECT_EQ(Text(Broadcast({kUnknownDim, kUnknownDim}, {1, 5})), "[?,5]");
  EXPECT_EQ(Text(Broadcast({2}, Shape::UnknownRank())), "[...]");
  EXPECT_EQ(Text(Broadcast({2}, {0})), "none");
}

TEST(ShapeTest, ArithmeticSaturates) {
  EXPECT_EQ(AddDims(kLargest, 1), kLargest);
  EXPECT_EQ(MultiplyDims(int64_t{1} << 32, int64_t{1} << 32), kLargest);
  EXPECT_EQ(AddDims(kUnknownDim, 1), kUnknownDim);
  EXPECT_EQ(CeilDiv(7, 2), 4);
  EXPECT_EQ(CeilDiv(-7, 2), -3);
}

TEST(ShapeTest, RefusesWhatNoTensorCanHave) {
  EXPECT_OK((Shape{0, 5}).CheckConcrete());
  EXPECT_ERROR(Shape::OfRank(1).CheckConcrete(), InvalidArgument, "[?] is not fully known");
  EXPECT_ERROR((Shape{0, kLargest / 2, 4}).CheckConcrete(), InvalidArgument, "too many elements");
  EXPECT_ERROR(Shape(Ints(kMaxRank + 1, 1)).CheckConcrete(), InvalidArgument, "rank 255");
}

}  // namespace

}  // namespace runnel
