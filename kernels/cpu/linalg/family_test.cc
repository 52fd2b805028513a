#include "kernels/cpu/linalg/family.h"

#include <random>

#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// `body` computes `got` and `want` from batches of square matrices: `a` and `b`, which are random,
// and `p`, which is positive definite.
void ExpectIdentity(const std::string& body) {
  std::mt19937 random(1);
  TestModel model("a = Arg float64\nb = Arg float64\np = BatchMatMulV2(a, a) adj_y=true\n" + body +
                  "\nreturn got, want");
  for (const int64_t size : {1, 2, 5, 20}) {
    const Shape shape = {2, size, size};
    const auto results = model.Run({RandomTensor(DataType::kFloat64, shape, random),
                                    RandomTensor(DataType::kFloat64, shape, random)});
    ASSERT_OK(results);
    EXPECT_EQ(Difference(results->at(0), results->at(1), 1e-7), "") << size;
  }
}

TEST(LinearAlgebraTest, CholeskyFactorsMultiplyBack) {
  ExpectIdentity("l = Cholesky(p)\ngot = BatchMatMulV2(l, l) adj_y=true\nwant = Identity(p)");
}

TEST(LinearAlgebraTest, QrFactorsMultiplyBack) {
  ExpectIdentity("qr = Qr(a)\ngot = BatchMatMulV2(qr, qr:1)\nwant = Identity(a)");
}

TEST(LinearAlgebraTest, SingularValuesAndVectorsMultiplyBack) {
  ExpectIdentity(
      "svd = Svd(a)\ns = MatrixDiag(svd)\nus = BatchMatMulV2(svd:1, s)\n"
      "got = BatchMatMulV2(us, svd:2) adj_y=true\nwant = Identity(a)");
}

TEST(LinearAlgebraTest, EigenvectorsAreOnlyScaled) {
  ExpectIdentity(
      "e = SelfAdjointEigV2(p)\nd = MatrixDiag(e)\ngot = BatchMatMulV2(p, e:1)\nwant = "
      "BatchMatMulV2(e:1, d)");
}

TEST(LinearAlgebraTest, SolvingEqualsMultiplyingByTheInverse) {
  ExpectIdentity(
      "got = MatrixSolve(a, b) adjoint=true\ni = MatrixInverse(a)\nwant = BatchMatMulV2(i, b) "
      "adj_x=true");
  ExpectIdentity("l = Cholesky(p)\ngot = MatrixTriangularSolve(l, b)\nwant = MatrixSolve(l, b)");
}

TEST(LinearAlgebraTest, DeterminantsMultiply) {
  ExpectIdentity(
      "ab = BatchMatMulV2(a, b)\ngot = MatrixDeterminant(ab)\nx = MatrixDeterminant(a)\ny = "
      "MatrixDeterminant(b)\nwant = Mul(x, y)");
}

TEST(LinearAlgebraTest, RefusesASingularOrOblongMatrix) {
  EXPECT_ERROR(CallOp("MatrixInverse", {"float32[2,2]{1}"}), InvalidArgument, "invertible");
  EXPECT_ERROR(CallOp("Cholesky", {"float32[2,3]{1}"}), InvalidArgument, "square");
}

}  // namespace

}  // namespace runnel
