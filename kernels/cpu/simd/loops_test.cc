#include <cmath>
#include <random>

#include "kernels/cpu/simd/binary_loops.h"
#include "kernels/cpu/simd/reduce_loops.h"
#include "kernels/cpu/simd/unary_loops.h"
#include "testing/each_isa.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using enum DataType;

// Each straddles the width of some vector.
constexpr int64_t kCounts[] = {1, 3, 8, 17, 67, 259};

// Floats include zero, NaN and the infinities. Integers are positive, which no op rejects.
Tensor Values(DataType dtype, int64_t count, std::mt19937& random) {
  Tensor tensor = RandomTensor(dtype, {count}, random);
  VisitType<float, double>(dtype, [&]<typename T>() {
    for (const T special : {0.0F, NAN, INFINITY, -INFINITY, 100.0F}) {
      if (count > 8) tensor.data<T>()[random() % count] = special;
    }
  });
  VisitType<int32_t, int64_t>(dtype, [&]<typename T>() {
    for (T& value : tensor.flat<T>()) value = std::abs(value) + 1;
  });
  return tensor;
}

Tensor Output(std::string_view op, DataType dtype, int64_t count) {
  const bool is_test = op.starts_with("Is") || op.starts_with("Less") ||
                       op.starts_with("Greater") || op.ends_with("Equal");
  return Tensor::Allocate(is_test ? kBool : dtype, {count}).value();
}

void* At(Tensor& tensor, int64_t index) {
  return tensor.data<char>() + index * ElementSize(tensor.dtype());
}

// In each test, the reference is the narrowest instruction set on one element at a time.

TEST(UnaryLoopsTest, AgreeOnEveryInstructionSetAndInPlace) {
  std::mt19937 random(1);
  for (const std::string_view op : UnaryLoopNames()) {
    for (const DataType dtype : {kFloat32, kFloat64, kInt32, kInt64, kBool}) {
      if (FindUnaryLoop(op, dtype).run == nullptr) continue;
      for (const int64_t count : kCounts) {
        Tensor x = Values(dtype, count, random), want = Output(op, dtype, count);
        SetActiveIsa(Isa::kBaseline);
        const UnaryLoop reference = FindUnaryLoop(op, dtype);
        for (int64_t i = 0; i < count; ++i) reference.run(At(x, i), At(want, i), 1, 0.1F);
        ForEachIsa([&] {
          Tensor in = x.Copy().value(), got = want.dtype() == dtype ? in : Output(op, dtype, count);
          FindUnaryLoop(op, dtype).run(in.data(), got.data(), count, 0.1F);
          EXPECT_EQ(Difference(got, want, 1e-5), "") << op;
        });
      }
    }
  }
}

TEST(UnaryLoopsTest, ActivationsKeepNan) {
  ForEachIsa([] {
    for (const char* op : {"Relu", "Relu6", "LeakyRelu", "Elu", "Selu", "Softplus", "Tanh",
                           "Sigmoid", "Swish", "Gelu", "GeluTanh"}) {
      Tensor values = ParseTensor("float32[70]{nan}");
      FindUnaryLoop(op, kFloat32).run(values.data(), values.data(), values.size(), 0.1F);
      EXPECT_EQ(Difference(values, ParseTensor("float32[70]{nan}")), "") << op;
    }
  });
}

TEST(BinaryLoopsTest, AgreeOnEveryInstructionSetHoweverTheOperandsRepeat) {
  constexpr int64_t kRows = 2;
  std::mt19937 random(2);
  for (const std::string_view op : BinaryLoopNames()) {
    for (const DataType dtype : {kFloat32, kFloat64, kInt32, kInt64, kBool}) {
      if (FindBinaryLoop(op, dtype).run == nullptr) continue;
      for (const int64_t count : kCounts) {
        for (const auto& [x_step, y_step] : {std::pair{1, 1}, {1, 0}, {0, 1}}) {
          Tensor x = Values(dtype, kRows * count, random), y = Values(dtype, count, random),
                 want = Output(op, dtype, kRows * count);
          SetActiveIsa(Isa::kBaseline);
          const BinaryLoop reference = FindBinaryLoop(op, dtype);
          for (int64_t i = 0; i < want.size(); ++i)
            reference.run({At(x, i / count * count + i % count * x_step)},
                          {At(y, i % count * y_step)}, At(want, i), 1, 1);
          ForEachIsa([&] {
            Tensor got = Output(op, dtype, want.size());
            EXPECT_EQ(
                FindBinaryLoop(op, dtype).run({x.data(), x_step, count}, {y.data(), y_step, 0},
                                              got.data(), kRows, count),
                nullptr);
            EXPECT_EQ(Difference(got, want, 1e-5), "") << op;
          });
        }
      }
    }
  }
}

TEST(BinaryLoopsTest, IntegerDivisionNeverTraps) {
  const Tensor least = ParseTensor("int32[40]{-2147483648}"),
               minus_one = ParseTensor("int32[40]{-1}"),
               with_zero = ParseTensor("int32[40]{1,1,0,1}");
  ForEachIsa([&] {
    for (const std::string_view op :
         {"Div", "FloorDiv", "TruncateDiv", "FloorMod", "TruncateMod"}) {
      Tensor out = Output(op, kInt32, 40);
      const BinaryLoop loop = FindBinaryLoop(op, kInt32);
      EXPECT_EQ(loop.run({least.data()}, {minus_one.data()}, out.data(), 1, 40), nullptr);
      EXPECT_EQ(out.IntAt(39), op.ends_with("Mod") ? 0 : least.IntAt(0));
      EXPECT_STREQ(loop.run({least.data()}, {with_zero.data()}, out.data(), 1, 40),
                   "integer division by zero");
    }
  });
}

TEST(ReduceLoopsTest, AgreeWithFoldingOneElementAtATime) {
  std::mt19937 random(3);
  for (const auto& [op, pairwise] : {std::pair{"Sum", "Add"},
                                     {"Prod", "Mul"},
                                     {"Max", "Maximum"},
                                     {"Min", "Minimum"},
                                     {"All", "LogicalAnd"},
                                     {"Any", "LogicalOr"}}) {
    for (const DataType dtype : {kFloat32, kFloat64, kInt32, kInt64, kBool}) {
      if (FindReduceLoops(op, dtype).rows == nullptr) continue;
      const BinaryLoop fold = FindBinaryLoop(pairwise, dtype);
      for (const int64_t size : {1, 3, 17, 67}) {
        Tensor x = Values(dtype, size * size, random), by_row = Output(op, dtype, size),
               by_column = Output(op, dtype, size);
        for (int64_t i = 0; i < size; ++i) {
          CopyElements(x, i * size, by_row, i, 1);
          CopyElements(x, i, by_column, i, 1);
          for (int64_t j = 1; j < size; ++j) {
            fold.run({At(by_row, i)}, {At(x, i * size + j)}, At(by_row, i), 1, 1);
            fold.run({At(by_column, i)}, {At(x, j * size + i)}, At(by_column, i), 1, 1);
          }
        }
        ForEachIsa([&] {
          Tensor got = Output(op, dtype, size);
          FindReduceLoops(op, dtype).rows(x.data(), got.data(), size, size);
          EXPECT_EQ(Difference(got, by_row), "") << op;
          FindReduceLoops(op, dtype).columns(x.data(), got.data(), size, size, size);
          EXPECT_EQ(Difference(got, by_column), "") << op;
        });
      }
    }
  }
}

TEST(SoftmaxLoopTest, MatchesItsDefinitionFarFromZero) {
  std::mt19937 random(4);
  for (const int64_t count : kCounts) {
    Tensor x = RandomTensor(kFloat32, {count}, random), want = x.Copy().value();
    for (float& value : x.flat<float>()) value += 200;
    double sum = 0;
    for (const double value : x.flat<float>()) sum += std::exp(value);
    for (const bool logarithm : {false, true}) {
      for (int64_t i = 0; i < count; ++i) {
        const double share = std::exp(double{x.data<float>()[i]}) / sum;
        want.data<float>()[i] = static_cast<float>(logarithm ? std::log(share) : share);
      }
      ForEachIsa([&] {
        Tensor got = x.Copy().value();
        FindSoftmaxLoop(kFloat32)(got.data(), got.data(), 1, count, logarithm);
        EXPECT_EQ(Difference(got, want, 1e-5), "");
      });
    }
  }
}

}  // namespace

}  // namespace runnel
