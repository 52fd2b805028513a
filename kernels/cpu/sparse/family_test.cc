#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Runs `body` on the matrix [[0, 5], [0, 0], [6, 7]], unless `indices` differ.
std::string WithSparse(const std::string& body,
                       const std::string& indices = "int64[3,2]{0,1,2,0,2,1}") {
  return CallGraph(
      "indices = Arg int64\nvalues = Arg int64\nshape = Arg int64\nnine = Const int64[]{9}\n" +
          body,
      {indices, "int64[3]{5,6,7}", "int64[2]{3,2}"});
}

TEST(SparseTest, ChecksIndicesWhenMadeDense) {
  const std::string to_dense = "y = SparseToDense(indices, shape, values, nine)\nreturn y";
  EXPECT_EQ(WithSparse(to_dense), "int64[3,2]{9 5 9 9 6 7}");
  EXPECT_ERROR(WithSparse(to_dense, "int64[3,2]{0,1,2,0,2,2}"), InvalidArgument, "out of bounds");
  EXPECT_ERROR(WithSparse(to_dense, "int64[3,2]{0,1,2,1,2,0}"), InvalidArgument, "out of order");
  EXPECT_ERROR(WithSparse(to_dense, "int64[3,2]{0,1,2,1,2,1}"), InvalidArgument, "repeated");
}

TEST(SparseTest, FillsEmptyRows) {
  EXPECT_EQ(WithSparse("y = SparseFillEmptyRows(indices, values, shape, nine)\nreturn y, y:1, y:3"),
            "int64[4,2]{0 1 1 0 2 0 2 1} int64[4]{5 9 6 7} int64[3]{0 2 3}");
}

TEST(SparseTest, CrossesTheFeaturesOfEachExample) {
  EXPECT_EQ(WithSparse(R"(
    dense = Const int64[3,1]{1,2,3}
    joint = Const string[]{-}
    y = SparseCrossV2(indices, values, shape, dense, joint) N=1 sparse_types=[int64] dense_types=[int64]
    return y:1)"),
            R"(string[3]{"5-1" "6-3" "7-3"})");
}

TEST(SparseTest, TakesRowsForSets) {
  EXPECT_EQ(Compute("y = DenseToDenseSetOperation(a, b) set_operation=a-b\nout = Identity(y:1)",
                    {"int32[2,3]{3,1,3,4,5,6}", "int32[2,1]{2,5}"}),
            "int32[4]{1 3 4 6}");
}

// Each entry is a sparse computation of `y`, and the same in dense ops.
struct Equivalence {
  std::string_view sparse, dense;
};

constexpr Equivalence kEquivalences[] = {
    {"y = SparseTensorDenseMatMul(indices, values, shape, x) adjoint_a=true",
     "y = MatMul(x, x) transpose_a=true"},
    {"y = SparseReduceSum(indices, values, shape, axis)", "y = Sum(x, axis)"},
    {"y = SparseTensorDenseAdd(indices, values, shape, x)", "y = AddV2(x, x)"},
    {R"(s = SparseAdd(indices, values, shape, indices, values, shape, zero)
        y = SparseToDense(s, s:2, s:1, zero))",
     "y = AddV2(x, x)"},
    {R"(s = SparseConcat(indices, indices, values, values, shape, shape) N=2 concat_dim=1
        y = SparseToDense(s, s:2, s:1, zero))",
     "y = ConcatV2(x, x, axis)"},
    {R"(rows = SerializeManySparse(indices, values, shape)
        s = DeserializeManySparse(rows) dtype=float32
        y = SparseToDense(s, s:2, s:1, zero))",
     "y = Identity(x)"},
    {R"(rows = SerializeManySparse(indices, values, shape) out_type=variant
        s = DeserializeSparse(rows) dtype=float32
        y = SparseToDense(s, s:2, s:1, zero))",
     "y = Identity(x)"},
};

TEST(SparseTest, AgreesWithDenseOps) {
  constexpr std::string_view kBothForms = R"(
    given = Arg float32
    x = Relu(given)
    indices = Where(x)
    values = GatherNd(x, indices)
    shape = Shape(x) out_type=int64
    zero = Const float32[]{0}
    axis = Const int32[]{1}
    )";
  std::mt19937 random(1);
  for (const auto [sparse, dense] : kEquivalences) {
    TestModel got(absl::StrCat(kBothForms, sparse, "\nreturn y")),
        want(absl::StrCat(kBothForms, dense, "\nreturn y"));
    for (const Shape& shape : {Shape{1, 1}, Shape{9, 2}, Shape{40, 70}}) {
      const Tensor x = RandomTensor(DataType::kFloat32, shape, random);
      ASSERT_OK(got.Run({x})) << sparse;
      EXPECT_EQ(Difference(got.Run({x}), want.Run({x})), "") << sparse;
    }
  }
}

}  // namespace

}  // namespace runnel
