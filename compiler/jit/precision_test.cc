// Reduced precision and 16-bit models give the same answers on the executor and in compiled code.

#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "compiler/jit/jit.h"
#include "kernels/cpu/contraction/narrow_contraction.h"
#include "kernels/cpu/precision_device.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

using enum DataType;

SessionOptions Compiled(const Device* device = nullptr) {
  return {.device = device, .compiler = MakeJit({.mode = Options::Mode::kRequire})};
}

// A graph in which `use` multiplies `x` by the constant `w`.
std::string WithWeights(const Shape& shape, std::string_view use, std::mt19937& random) {
  const Tensor weights = RandomTensor(kFloat32, shape, random);
  return absl::StrCat("x = Arg float32\nw = Const float32[", absl::StrJoin(shape.dims(), ","), "]{",
                      absl::StrJoin(weights.flat<float>(), ","), "}\n", use, "\nreturn y");
}

TEST(PrecisionTest, ChangesLargeContractionsALittleOnBothPaths) {
  struct Use {
    std::string text;
    Shape x, w;
  };
  const Use uses[] = {
      {"y = MatMul(x, w)", {1, 256}, {256, 512}},
      {"p = MatMul(x, w) transpose_b=true\ny = Relu(p)", {600, 65}, {70, 65}},
      {"y = Einsum(x, w) equation=abc,cde->abde", {2, 130, 64}, {64, 4, 32}},
      {"y = Conv2D(x, w) strides=[1,1,1,1] padding=SAME", {1, 40, 40, 32}, {1, 1, 32, 48}},
      {"size = Const int32[4]{2,48,48,32}\n"
       "y = Conv2DBackpropInput(size, w, x) strides=[1,2,2,1] padding=SAME",
       {2, 24, 24, 32},
       {2, 2, 32, 32}},
      {"y = Conv2D(x, w) strides=[1,2,2,1] padding=SAME", {1, 31, 31, 32}, {3, 3, 32, 32}}};
  std::mt19937 random(1);
  for (const auto& [text, x_shape, w_shape] : uses) {
    const std::string graph = WithWeights(w_shape, text, random);
    const std::vector<Tensor> x = {RandomTensor(kFloat32, x_shape, random)};
    const auto exact = TestModel(graph).Run(x);
    ASSERT_OK(exact);
    for (const Precision precision : {Precision::kBfloat16, Precision::kInt8}) {
      SCOPED_TRACE(absl::StrCat(text, " in ", PrecisionName(precision)));
      const Device device = WithPrecision(TestDevice(), precision);
      const auto got = TestModel(graph, {.device = &device}).Run(x);
      EXPECT_EQ(Difference(got, exact, precision == Precision::kInt8 ? 0.15 : 0.04), "");
      EXPECT_EQ(Difference(got, exact).empty(), !HasNarrowKernels(precision));
      EXPECT_EQ(Difference(TestModel(graph, Compiled(&device)).Run(x), got), "");
    }
  }
}

TEST(PrecisionTest, LeavesSmallMatMulsExact) {
  std::mt19937 random(2);
  const std::string graph = WithWeights({32, 32}, "y = MatMul(x, w)", random);
  const std::vector<Tensor> x = {RandomTensor(kFloat32, {4, 32}, random)};
  const Device device = WithPrecision(TestDevice(), Precision::kInt8);
  EXPECT_EQ(Difference(TestModel(graph, {.device = &device}).Run(x), TestModel(graph).Run(x), 0),
            "");
}

TEST(SixteenBitTest, CompiledCodeConvertsEveryValueAsTheExecutorDoes) {
  for (const DataType dtype : {kFloat16, kBfloat16}) {
    const std::string graph = absl::StrCat("x = Arg ", dtype, R"(
      wide = Cast(x) DstT=float32
      between = Const float32[]{1.0007}
      scaled = Mul(wide, between)
      whole = Cast(x) DstT=int32
      same = Equal(x, x)
      narrow = Cast(scaled) DstT=)",
                                           dtype, "\nreturn wide, whole, same, narrow");
    Tensor x = Tensor::Allocate(dtype, {1 << 16}).value();
    std::iota(x.flat<uint16_t>().begin(), x.flat<uint16_t>().end(), 0);
    EXPECT_EQ(Difference(TestModel(graph, Compiled()).Run({x}), TestModel(graph).Run({x}), 0), "");
  }
}

// The weights and inputs are small integers, so every sum is exact until it is narrowed.
TEST(SixteenBitTest, ALayerRoundsAfterEachOp) {
  std::mt19937 random(3);
  const auto integers = [&](const Shape& shape) { return RandomTensor(kInt32, shape, random); };
  const std::string weights = absl::StrJoin(integers({128, 130}).flat<int32_t>(), ",");
  const std::vector<Tensor> x = {integers({200, 128})};
  for (const DataType dtype : {kFloat16, kBfloat16}) {
    const std::string graph =
        absl::StrCat("x = Arg int32\nw = Const ", dtype, "[128,130]{", weights, "}\nstep = Const ",
                     dtype, "[]{0.3}\nnarrow = Cast(x) DstT=", dtype, R"(
        matmul = MatMul(narrow, w)
        shifted = AddV2(matmul, step)
        squared = Square(shifted)
        edges = Const int32[2,2]{1,0,0,2}
        padded = Pad(squared, edges)
        order = Const int32[2]{1,0}
        y = Transpose(padded, order)
        return y)");
    const auto want = TestModel(graph, {.optimize = false}).Run(x);
    ASSERT_OK(want);
    EXPECT_EQ(Difference(TestModel(graph).Run(x), want, 0), "");
    EXPECT_EQ(Difference(TestModel(graph, Compiled()).Run(x), want, 0), "");
  }
}

}  // namespace
}  // namespace runnel::jit
