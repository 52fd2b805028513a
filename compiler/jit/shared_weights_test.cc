// How the plans of a session, their kernels and their compiled code share one copy of a weight.

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "compiler/jit/jit.h"
#include "framework/execution/variable.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

using enum DataType;
using enum Options::Mode;

void Set(TestModel& model, const std::string& name, const Tensor& value) {
  const Budget::Scope scope(model.session().options().budget.get());
  ASSERT_OK(model.session().variables().FindOrCreate("", name)->Write([&](Tensor& stored) {
    stored = value.Copy().value();
    return absl::OkStatus();
  }));
}

// Feeds `x`, and fetches one tensor. So each name is a signature, with a plan of its own.
absl::StatusOr<std::vector<Tensor>> Fetch(TestModel& model, const std::string& name,
                                          const Tensor& x) {
  const ModelGraph& graph = model.session().graph();
  const Edge feed = graph.FindTensor("x").value(), fetch = graph.FindTensor(name).value();
  std::vector<Tensor> outputs(1);
  const absl::Status status = model.session().Run({{&feed, 1}, {&fetch, 1}}, {&x, 1}, outputs);
  if (!status.ok()) return status;
  return outputs;
}

// These read the same elements in different ways, which must not be taken for one another.
constexpr char kReadings[] = R"(
  x = Arg float32[?,96]
  v = VarHandleOp dtype=float32 shape=[96,96] shared_name=v
  u = VarHandleOp dtype=float32 shape=[96,96] shared_name=u
  w = ReadVariableOp(v) dtype=float32
  tied = ReadVariableOp(u) dtype=float32
  y0 = MatMul(x, w)
  y1 = MatMul(x, w) transpose_b=true
  y2 = Einsum(x, w) equation=ab,cb->ac
  y3 = Einsum(x, w) equation=ab,bc->ac
  hidden = Tanh(y0)
  y4 = MatMul(hidden, tied)
  negated = Neg(w)
  y5 = MatMul(hidden, negated)
  image_shape = Const int32[4]{1,-1,1,96}
  image = Reshape(x, image_shape)
  dense_shape = Const int32[4]{1,1,96,96}
  dense = Reshape(w, dense_shape)
  y6 = Conv2D(image, dense) strides=[1,1,1,1] padding=SAME
  grouped_shape = Const int32[4]{2,1,48,96}
  grouped = Reshape(w, grouped_shape)
  y7 = Conv2D(image, grouped) strides=[1,1,1,1] padding=SAME
  sizes = Shape(image)
  y8 = Conv2DBackpropInput(sizes, dense, image) strides=[1,1,1,1] padding=SAME
  order = Const int32[2]{1,0}
  flipped = Transpose(w, order)
  y9 = MatMul(x, flipped)
  y10 = AddV2(y0, y9)
  y11 = Identity(tied)
  cube_shape = Const int32[3]{12,96,8}
  cube = Reshape(w, cube_shape)
  y12 = Einsum(x, cube) equation=ab,cbd->acd
  return y0)";
constexpr int kSignatures = 13;

TEST(SharedWeightsTest, WritesSignaturesAndThreadsAgreeWithAnUnoptimizedSession) {
  for (int seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    TestModel plain(kReadings, {.optimize = false});
    TestModel model(kReadings,
                    {.threads = 2, .compiler = MakeJit({.mode = seed % 2 == 0 ? kAuto : kAlways})});
    Tensor weight;
    for (int round = 0; round < 4; ++round) {
      for (const char* name : {"v", "u"}) {
        if (round > 0 && random() % 2 == 0) continue;
        if (!weight.has_value() || random() % 2 == 0)
          weight = RandomTensor(kFloat32, {96, 96}, random);
        for (TestModel* session : {&plain, &model}) Set(*session, name, weight);
      }
      std::vector<std::jthread> callers;
      for (int caller = 0; caller < 3; ++caller) {
        callers.emplace_back([&, own = std::mt19937(random())]() mutable {
          for (int call = 0; call < 6; ++call) {
            const std::string name = absl::StrCat("y", own() % kSignatures);
            const Tensor x =
                RandomTensor(kFloat32, {static_cast<int64_t>(1 + own() % 12), 96}, own);
            const auto want = Fetch(plain, name, x);
            ASSERT_OK(want.status());
            EXPECT_EQ(Difference(Fetch(model, name, x), want, 1e-3), "")
                << name << ", seed " << seed;
          }
        });
      }
    }
  }
}

TEST(SharedWeightsTest, PlansAndCompiledCodeHoldOnePackedCopy) {
  constexpr int kLayers = 9;
  constexpr size_t kBytes = size_t{kLayers} << 20;
  std::string text = "x = Arg float32[?,512]\nh0 = Identity(x)\n";
  for (int i = 0; i < kLayers; ++i) {
    absl::StrAppendFormat(&text,
                          "v%1$d = VarHandleOp dtype=float32 shape=[512,512] shared_name=v%1$d\n"
                          "w%1$d = ReadVariableOp(v%1$d) dtype=float32\n"
                          "p%1$d = MatMul(h%1$d, w%1$d)\nh%2$d = Tanh(p%1$d)\n",
                          i, i + 1);
  }
  const std::shared_ptr<Budget> budget = BudgetFor({});
  TestModel model(text + "return h1", {.compiler = MakeJit({.mode = kAlways}), .budget = budget});
  std::mt19937 random(1);
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < kLayers; ++i)
      Set(model, absl::StrCat("v", i), RandomTensor(kFloat32, {512, 512}, random));
    for (const char* name : {"h9", "p8", "h8"}) {
      for (const int64_t rows : {1, 12})
        ASSERT_OK(Fetch(model, name, RandomTensor(kFloat32, {rows, 512}, random)).status());
    }
    EXPECT_GE(budget->bytes_in_use(), kBytes);
    EXPECT_LE(budget->bytes_in_use(), kBytes + kBytes / 8);
  }
}

// Every element of a value that is written is the same number, so each call shows which it has
// seen.
TEST(SharedWeightsTest, CallsThatOverlapWritesSeeOneWholeValue) {
  const auto filled = [](const Shape& shape, float number) {
    Tensor tensor = Tensor::Allocate(kFloat32, shape).value();
    std::ranges::fill(tensor.flat<float>(), number);
    return tensor;
  };
  for (int seed = 0; seed < 6; ++seed) {
    TestModel model(kReadings,
                    {.threads = 2, .compiler = MakeJit({.mode = seed % 2 == 0 ? kAuto : kAlways})});
    std::atomic<int> written = 0, calls = 0;
    const auto write = [&] {
      for (const char* name : {"v", "u"}) Set(model, name, filled({96, 96}, written + 1.0F));
      ++written;
    };
    write();
    std::vector<std::jthread> callers;
    for (int caller = 0; caller < 3; ++caller) {
      callers.emplace_back([&, random = std::mt19937(3 * seed + caller)]() mutable {
        for (int call = 0; call < 10; ++call, ++calls) {
          const int least = written;
          const auto y = Fetch(model, std::array{"y0", "y1", "y6", "y11"}[random() % 4],
                               filled({2, 96}, 1.0F / 96));
          EXPECT_OK(y);
          if (!y.ok()) continue;
          const auto [low, high] = std::ranges::minmax(y.value()[0].flat<float>());
          EXPECT_NEAR(low, high, 1e-3);
          EXPECT_GT(low, least - 1e-3);
        }
      });
    }
    for (int turn = 1; turn <= 4; ++turn) {
      while (calls < 6 * turn) std::this_thread::yield();
      write();
    }
  }
}

TEST(SharedWeightsTest, ATiedEmbeddingIsHeldOnce) {
  constexpr char kTied[] = R"(
    x = Arg int32[?]
    v = VarHandleOp dtype=float32 shape=[2050,128] shared_name=v
    table = ReadVariableOp(v) dtype=float32
    rows = Gather(table, x)
    logits = MatMul(rows, table) transpose_b=true
    return logits)";
  std::mt19937 random(1);
  const Tensor table = RandomTensor(kFloat32, {2050, 128}, random);
  TestModel plain(kTied, {.optimize = false});
  Set(plain, "v", table);
  for (const Options::Mode mode : {kAuto, kAlways}) {
    TestModel model(kTied, {.compiler = MakeJit({.mode = mode})});
    Set(model, "v", table);
    for (const int32_t id : {2049, 0, 2050}) {
      const Tensor x = Tensor::Of<int32_t>({2}, {33, id});
      EXPECT_EQ(Difference(model.Run({x}), plain.Run({x})), "");
    }
    // Code for so few weights has panels of its own, which the executor's lie beside.
    const WeightBytes bytes = model.session().memory_use().weights;
    EXPECT_EQ(bytes.plain, 0);
    EXPECT_LT(bytes.packed, 1.05 * table.byte_size());
  }
}

TEST(SharedWeightsTest, PlansShareAFoldedWeight) {
  const std::shared_ptr<Budget> budget = BudgetFor({});
  TestModel model(R"(
    x = Arg int32[]
    v = VarHandleOp dtype=float32 shape=[100000] shared_name=v
    w = ReadVariableOp(v) dtype=float32
    table = Neg(w)
    a = Gather(table, x)
    b = Abs(a)
    return a)",
                  {.budget = budget});
  std::mt19937 random(1);
  Set(model, "v", RandomTensor(kFloat32, {100'000}, random));
  ASSERT_OK(Fetch(model, "a", Tensor::Scalar(7)).status());
  const size_t with_one_plan = budget->bytes_in_use();
  ASSERT_OK(Fetch(model, "b", Tensor::Scalar(7)).status());
  EXPECT_LT(budget->bytes_in_use(), with_one_plan + 10'000);
}

}  // namespace
}  // namespace runnel::jit
