// Weights that a graph stores narrow and casts to float32 stay narrow, with the same results.

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "compiler/jit/jit.h"
#include "framework/execution/variable.h"
#include "framework/tensor/narrow_float.h"
#include "gtest/gtest.h"
#include "testing/each_isa.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

using enum DataType;

void Set(TestModel& model, const std::string& name, const Tensor& value) {
  ASSERT_OK(model.session().variables().FindOrCreate("", name)->Write([&](Tensor& stored) {
    stored = value.Copy().value();
    return absl::OkStatus();
  }));
}

Tensor RandomLevels(DataType dtype, const Shape& shape, std::mt19937& random) {
  Tensor levels = Tensor::Allocate(dtype, shape).value();
  if (ElementSize(dtype) == 1) {
    std::generate_n(levels.data<uint8_t>(), levels.size(), std::ref(random));
  } else {
    NarrowFromFloat(dtype, RandomTensor(kFloat32, shape, random).data<float>(),
                    levels.data<uint16_t>(), levels.size());
  }
  return levels;
}

struct Use {
  std::string op;  // Of `x` and `w`.
  Shape x, w;
  Shape channels;  // That of a scale with which the weight stays narrow.
};

std::string GraphOf(const Use& use, DataType dtype, bool has_zero_point, bool has_scale) {
  std::string text =
      absl::StrCat("x = Arg ", use.op.starts_with("Gather") ? kInt32 : kFloat32, "\n");
  for (const char* name : {"q", "zero", "scale"}) {
    const DataType type = name[0] == 'q' ? dtype : kFloat32;
    absl::StrAppend(&text, name, "_handle = VarHandleOp dtype=", type,
                    " shape=[] shared_name=", name, "\n", name, " = ReadVariableOp(", name,
                    "_handle) dtype=", type, "\n");
  }
  return absl::StrCat(text, "cast = Cast(q) DstT=float32\ncentred = ",
                      has_zero_point ? "Sub(cast, zero)" : "Identity(cast)",
                      "\nw = ", has_scale ? "Mul(scale, centred)" : "Identity(centred)",
                      "\norder = Const int32[2]{1,0}\nflipped = Transpose(w, order)\ny = ", use.op,
                      "\nreturn y");
}

TEST(NarrowWeightsTest, AgreeWithAnUnoptimizedSessionAndTakeNoMoreMemory) {
  const std::string convolution = "Conv2D(x, w) strides=[1,1,1,1] padding=SAME";
  const std::vector<Use> uses = {
      {"MatMul(x, w)", {1, 250}, {250, 270}, {270}},
      {"MatMul(x, w)", {13, 250}, {250, 270}, {}},
      {"MatMul(x, w) transpose_b=true", {4, 250}, {270, 250}, {270, 1}},
      {"MatMul(x, flipped)", {3, 250}, {270, 250}, {270, 1}},
      {"BatchMatMulV2(x, w)", {3, 2, 150}, {3, 150, 150}, {150}},
      {"Einsum(x, w) equation=ab,bcd->acd", {2, 250}, {250, 9, 30}, {9, 1}},
      {convolution, {1, 3, 3, 120}, {2, 3, 60, 200}, {200}},
      {convolution, {1, 12, 12, 144}, {3, 3, 144, 144}, {144}},
      {"Gather(w, x)", {}, {1100, 250}, {1100, 1}}};
  std::mt19937 random(1);
  for (const Use& use : uses) {
    for (const DataType dtype : {kFloat16, kBfloat16, kInt8, kUint8}) {
      const bool is_integer = ElementSize(dtype) == 1;
      const std::string text = GraphOf(use, dtype, dtype == kUint8, is_integer);
      const Tensor levels = RandomLevels(dtype, use.w, random),
                   zero = RandomTensor(kFloat32, use.channels, random),
                   scale = RandomTensor(kFloat32, use.channels, random),
                   x = use.x.rank() == 0 ? Tensor::Of<int32_t>({3}, {1099, 0, 7})
                                         : RandomTensor(kFloat32, use.x, random);
      const auto load = [&](const SessionOptions& options) {
        auto model = std::make_unique<TestModel>(text, options);
        Set(*model, "q", levels);
        Set(*model, "zero", zero);
        Set(*model, "scale", scale);
        return model;
      };
      const auto want = load({.optimize = false})->Run({x});
      ASSERT_OK(want);
      const auto check = [&](const SessionOptions& options) {
        const auto model = load(options);
        EXPECT_EQ(Difference(model->Run({x}), want), "") << text;
        const WeightBytes bytes = model->session().memory_use().weights;
        EXPECT_LT(bytes.plain + bytes.packed + bytes.other_forms, 1.3 * levels.byte_size()) << text;
      };
      ForEachIsa([&] { check({.threads = 2}); });
      check({.compiler = MakeJit({.mode = Options::Mode::kRequire})});
    }
  }
}

// A row of an identity matrix picks one row of the weights, so no rounding hides a wrong bit.
TEST(NarrowWeightsTest, EverySixteenBitFloatIsWidenedExactly) {
  const Use use = {"MatMul(x, w)", {1, 1}, {1, 1 << 16}, {}};
  for (const DataType dtype : {kFloat16, kBfloat16}) {
    Tensor levels = Tensor::Allocate(dtype, use.w).value();
    std::iota(levels.flat<uint16_t>().begin(), levels.flat<uint16_t>().end(), 0);
    ForEachIsa([&] {
      TestModel plain(GraphOf(use, dtype, false, false), {.optimize = false}),
          model(GraphOf(use, dtype, false, false));
      Set(plain, "q", levels);
      Set(model, "q", levels);
      const Tensor one = Tensor::Of<float>(use.x, {1});
      EXPECT_EQ(Difference(model.Run({one}), plain.Run({one}), 0), "");
    });
  }
}

TEST(NarrowWeightsTest, DequantizeAndAnOffsetRoundAsTheGraphDoes) {
  const std::string start = R"(
    x = Arg float32
    v = VarHandleOp dtype=uint8 shape=[] shared_name=q
    levels = ReadVariableOp(v) dtype=uint8
    low = Const float32[2]{-0.3,-1.7}
    high = Const float32[2]{0.9,2.1}
    least = Const float32[]{-0.37}
    most = Const float32[]{0.83}
    signed = Bitcast(levels) type=qint8
    unsigned = Bitcast(levels) type=quint8
    cast = Cast(levels) DstT=float32
    scaled = Mul(cast, high)
    w = )";
  std::mt19937 random(1);
  const Tensor levels = RandomLevels(kUint8, {40'000, 2}, random),
               x = RandomTensor(kFloat32, {1, 40'000}, random);
  for (const char* weights :
       {"Dequantize(unsigned, low, high) axis=1",
        "Dequantize(signed, low, high) axis=1 mode=SCALED",
        "Dequantize(signed, least, most) mode=MIN_FIRST", "AddV2(low, scaled)"}) {
    const std::string text = start + weights + "\ny = MatMul(x, w)\nreturn y";
    TestModel plain(text, {.threads = 1, .optimize = false}), model(text, {.threads = 1});
    Set(plain, "q", levels);
    Set(model, "q", levels);
    EXPECT_EQ(Difference(model.Run({x}), plain.Run({x}), 0), "") << weights;
    // The panels of so few columns are mostly padding.
    const WeightBytes bytes = model.session().memory_use().weights;
    EXPECT_EQ(bytes.other_forms, 0) << weights;
    EXPECT_LE(bytes.packed, 16 * levels.byte_size()) << weights;
  }
}

// The kernels scale by column, so this weight is widened beforehand.
TEST(NarrowWeightsTest, AScaleAlongTheSumStillGivesTheSameResult) {
  const Use use = {"MatMul(x, w)", {2, 250}, {250, 270}, {250, 1}};
  TestModel plain(GraphOf(use, kInt8, false, true), {.optimize = false}),
      model(GraphOf(use, kInt8, false, true));
  std::mt19937 random(1);
  const Tensor levels = RandomLevels(kInt8, use.w, random),
               scale = RandomTensor(kFloat32, use.channels, random),
               x = RandomTensor(kFloat32, use.x, random);
  for (TestModel* session : {&plain, &model}) {
    Set(*session, "q", levels);
    Set(*session, "scale", scale);
  }
  EXPECT_EQ(Difference(model.Run({x}), plain.Run({x}), 0), "");
}

}  // namespace
}  // namespace runnel::jit
