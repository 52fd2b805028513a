// Sets each GPU kernel against the CPU's. This runs on the simulator, and as cuda_test on a GPU.

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "api/engine/gpu.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/attention_graphs.h"
#include "testing/graph_text.h"
#include "testing/step_counter.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using enum DataType;
using ::testing::HasSubstr;

// Takes every node that it can, however small, and remembers the ops.
class GreedyAccelerator final : public Accelerator {
 public:
  std::optional<Residence> Accept(const Node& node) const override {
    std::optional<Residence> residence = gpu_->Accept(node);
    if (residence.has_value()) residence->is_required |= is_greedy;
    if (!residence.has_value()) refused.push_back(node.op);
    return residence;
  }
  const KernelRegistry& kernels() const override { return gpu_->kernels(); }
  const AcceleratorTraits& traits() const override { return gpu_->traits(); }
  bool is_usable() const override { return gpu_->is_usable(); }
  Allocator& lasting_memory() const override { return gpu_->lasting_memory(); }
  absl::StatusOr<std::shared_ptr<Stream>> OpenStream(
      std::shared_ptr<DeviceMemory> memory) const override {
    return gpu_->OpenStream(std::move(memory));
  }
  absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& ptx,
                                                   const std::string& name) const override {
    return gpu_->Load(ptx, name);
  }

  bool is_greedy = true;
  mutable std::vector<std::string> refused;

 private:
  // A GPU stays open for as long as the process lasts.
  static const Accelerator* Open() {
    static const Accelerator* const gpu = OpenGpu(0, /*allows_tf32=*/false).value().release();
    return gpu;
  }

  const Accelerator* gpu_ = Open();
};

class GpuKernelsTest : public ::testing::Test {
 protected:
  GpuKernelsTest() { device_.accelerator = &gpu_; }

  int64_t Between(int64_t low, int64_t high) {
    return std::uniform_int_distribution<int64_t>(low, high)(random_);
  }
  Tensor Random(DataType dtype, const Shape& shape) { return RandomTensor(dtype, shape, random_); }

  Shape RandomShape(int rank, int64_t least = 1, int64_t most = 6) {
    Shape shape;
    while (shape.rank() < rank) shape.Append(Between(least, most));
    return shape;
  }

  Tensor Indices(const Shape& shape, int64_t limit, DataType dtype = kInt32) {
    Tensor indices = Random(dtype, shape);
    VisitType<int32_t, int64_t>(dtype, [&]<typename T>() {
      std::ranges::generate(indices.flat<T>(), [&] { return Between(0, limit - 1); });
    });
    return indices;
  }

  Tensor WithSpecialValues(Tensor tensor) {
    VisitType<float, double>(tensor.dtype(), [&]<typename T>() {
      using Limits = std::numeric_limits<T>;
      for (const T special : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), T(0)})
        tensor.data<T>()[Between(0, tensor.size() - 1)] = special;
    });
    return tensor;
  }

  // `body` computes `y` from the inputs a, b, c and so on. Returns the GPU's status.
  absl::Status Agree(const std::string& body, const std::vector<Tensor>& inputs,
                     const std::string& results = "y") {
    std::string text;
    for (size_t i = 0; i < inputs.size(); ++i)
      absl::StrAppendFormat(&text, "%c = Arg %s\n", 'a' + i, inputs[i].Describe());
    absl::StrAppend(&text, body, "\nreturn ", results);
    const auto want = TestModel(text).Run(inputs);
    TestModel model(text, {.device = &device_});
    absl::Status status;
    // A driver issues a batch's commands at first, then records them, and then replays them.
    for (int run = 0; run < 3; ++run) {
      const auto got = model.Run(inputs);
      EXPECT_EQ(Difference(got, want), "") << text;
      status = got.status();
    }
    EXPECT_THAT(std::exchange(gpu_.refused, {}), ::testing::IsEmpty()) << text;
    return status;
  }

  void Same(const std::string& body, const std::vector<Tensor>& inputs,
            const std::string& results = "y") {
    EXPECT_EQ(Agree(body, inputs, results), absl::OkStatus()) << body;
  }

  static std::string Ints32(const Ints& values) {
    return absl::StrFormat("Const int32[%d]{%s}", values.size(), absl::StrJoin(values, ","));
  }

  std::mt19937 random_{7};
  GreedyAccelerator gpu_;
  Device device_ = TestDevice();
};

TEST_F(GpuKernelsTest, UnaryOps) {
  for (const char* op : {"Abs", "Neg", "Sign", "Square", "Round", "Relu", "Relu6"}) {
    for (const DataType dtype : {kFloat32, kFloat64, kInt32, kInt64})
      Same(absl::StrCat("y = ", op, "(a)"), {WithSpecialValues(Random(dtype, {300}))});
  }
  for (const char* op :
       {"Rint",  "Reciprocal", "Inv",      "Ceil",      "Floor",    "Sqrt", "Rsqrt",
        "IsNan", "IsInf",      "IsFinite", "LeakyRelu", "Softsign", "Exp",  "Expm1",
        "Log",   "Log1p",      "Tanh",     "Sigmoid",   "Erf",      "Erfc", "Elu",
        "Selu",  "Softplus",   "Sin",      "Cos",       "Tan",      "Asin", "Acos",
        "Atan",  "Sinh",       "Cosh",     "Asinh",     "Acosh",    "Atanh"}) {
    for (const DataType dtype : {kFloat32, kFloat64})
      Same(absl::StrCat("y = ", op, "(a)"), {WithSpecialValues(Random(dtype, {300}))});
  }
  Same("y = LogicalNot(a)", {Random(kBool, {300})});
}

TEST_F(GpuKernelsTest, BinaryOpsBroadcast) {
  const auto thinned = [&](Shape shape) {
    for (int axis = 0; axis < shape.rank(); ++axis)
      shape.set_dim(axis, Between(0, 2) == 0 ? 1 : shape.dim(axis));
    return shape;
  };
  for (const char* op : {"AddV2", "Sub", "Mul", "SquaredDifference", "Maximum", "Minimum", "Less",
                         "LessEqual", "Greater", "GreaterEqual", "Equal", "NotEqual", "Div",
                         "TruncateDiv", "FloorDiv", "FloorMod", "Mod", "Pow"}) {
    for (const DataType dtype : {kFloat32, kFloat64, kInt32, kInt64}) {
      const Shape shape = RandomShape(static_cast<int>(Between(0, 4)));
      Agree(absl::StrCat("y = ", op, "(a, b)"),
            {WithSpecialValues(Random(dtype, thinned(shape))), Random(dtype, thinned(shape))})
          .IgnoreError();
    }
  }
  for (const char* op : {"RealDiv", "DivNoNan", "MulNoNan", "Atan2"})
    Same(absl::StrCat("y = ", op, "(a, b)"),
         {Random(kFloat32, {9, 1}), WithSpecialValues(Random(kFloat32, {40}))});
  for (const char* op : {"LogicalAnd", "LogicalOr", "Equal"})
    Same(absl::StrCat("y = ", op, "(a, b)"), {Random(kBool, {9, 1}), Random(kBool, {40})});
  Same("y = NotEqual(a, b) incompatible_shape_error=false",
       {Random(kFloat32, {2}), Random(kFloat32, {3})});
  Same("y = SelectV2(a, b, c)",
       {Random(kBool, {5, 1}), Random(kFloat64, {7}), Random(kFloat64, {})});
  Same("y = Select(a, b, c)", {Random(kBool, {5}), Random(kInt32, {5, 3}), Random(kInt32, {5, 3})});
  Same("y = ClipByValue(a, b, c)",
       {WithSpecialValues(Random(kFloat32, {50})), Tensor::Scalar(-0.5F), Random(kFloat32, {50})});
  Same("y = AddN(a, b, a)", {Random(kFloat32, {50}), Random(kFloat32, {50})});
}

TEST_F(GpuKernelsTest, MoreAxesThanOneLaunchWalks) {
  Same("y = Sub(a, b)",
       {Random(kFloat32, {2, 1, 2, 1, 3, 1, 2, 1}), Random(kFloat32, {1, 3, 1, 2, 1, 2, 1, 2})});
  Same("p = Const int32[8]{7,6,5,4,3,2,1,0}\ny = Transpose(a, p)",
       {Random(kFloat32, {2, 3, 2, 2, 3, 2, 2, 2})});
}

TEST_F(GpuKernelsTest, CastsBetweenAllPairs) {
  const std::vector<std::string> dtypes = {"bool",   "float16", "bfloat16", "float32", "float64",
                                           "int8",   "int16",   "int32",    "int64",   "uint8",
                                           "uint16", "uint32",  "uint64"};
  const Tensor values =
      ParseTensor("float64[12]{0,0.4,-0.6,1.00390625,-7.5,300,-70000,3e9,-5e18,1e30,nan,inf}");
  for (const std::string& from : dtypes) {
    std::string body = absl::StrCat("x = Cast(a) DstT=", from);
    for (const std::string& to : dtypes)
      absl::StrAppendFormat(&body, "\nx_%s = Cast(x) DstT=%s\n%s = Cast(x_%s) DstT=float64", to, to,
                            to, to);
    Same(body, {values}, absl::StrJoin(dtypes, ", "));
  }
}

TEST_F(GpuKernelsTest, MovesElements) {
  for (int trial = 0; trial < 12; ++trial) {
    const DataType dtype = std::vector{kBool, kFloat32, kFloat64}[trial % 3];
    const Shape shape = RandomShape(3, 2, 9);
    const Tensor a = Random(dtype, shape), b = Random(dtype, shape);
    Ints order = {0, 1, 2};
    std::ranges::shuffle(order, random_);
    const std::string axis = absl::StrFormat("axis = Const int32[]{%d}\n", order[0]);
    Same(absl::StrCat("p = ", Ints32(order), "\ny = Transpose(a, p)"), {a});
    Same(absl::StrCat(axis,
                      "y = ConcatV2(a, b, a, b, a, b, a, b, a, b, a, b, a, b, a, b, a, b, axis)"),
         {a, b});
    Same(absl::StrCat(axis, "x = ConcatV2(a, b, axis)\ny = Split(axis, x) num_split=2"), {a, b},
         "y, y:1");
    Same(absl::StrCat("y = Pack(a, b) axis=", order[1]), {a, b});
    Same(absl::StrCat("r = ", Ints32({order[0]}), "\ny = ReverseV2(a, r)"), {a});
    Same("m = Const int32[3]{2,1,3}\ny = Tile(a, m)", {a});
    Same("p = Const int32[3,2]{1,0,0,1,1,1}\ny = Pad(a, p)\nz = MirrorPad(a, p) mode=REFLECT", {a},
         "y, z");
    Same(
        "f = Const int32[3]{1,-1,0}\nt = Const int32[3]{9,0,9}\ns = Const int32[3]{1,-1,2}\ny = "
        "StridedSlice(a, f, t, s)\nx = StridedSlice(b, f, t, s)\nz = TensorStridedSliceUpdate(a, "
        "f, t, s, x)",
        {a, b}, "y, z, a");
    Same("d = Const int32[2]{3,5}\ny = Fill(d, a)\nz = ZerosLike(y)\no = OnesLike(y)",
         {Random(dtype, {})}, "y, z, o");
  }
}

TEST_F(GpuKernelsTest, Reductions) {
  for (const char* op : {"Sum", "Mean", "Max", "Min"}) {
    for (int trial = 0; trial < 10; ++trial) {
      Ints axes;
      for (int axis = 0; axis < 4; ++axis) {
        if (Between(0, 1) == 0 || (axis == 3 && axes.empty())) axes.push_back(axis);
      }
      const Tensor x =
          Random(trial % 2 == 0 ? kFloat32 : kInt64, RandomShape(4, trial < 3 ? 0 : 1, 12));
      Same(absl::StrCat("axes = ", Ints32(axes), "\ny = ", op, "(a, axes)"),
           {trial == 8 ? WithSpecialValues(x) : x});
    }
    Same(absl::StrCat("axis = Const int32[]{1}\ny = ", op, "(a, axis)\nz = ", op, "(b, axis)"),
         {Random(kFloat64, {2, 70001}), Random(kFloat64, {2, 9001, 3})}, "y, z");
  }
  Same("axis = Const int32[]{1}\ny = Prod(a, axis)\nz = All(b, axis)\nw = Any(b, axis)",
       {Random(kInt32, {4, 40}), Random(kBool, {30, 3})}, "y, z, w");
}

TEST_F(GpuKernelsTest, OpsAlongOneAxis) {
  for (const Shape& shape : {Shape{3, 5000}, Shape{70, 33}, Shape{1, 1}}) {
    const Tensor x = WithSpecialValues(Random(kFloat32, shape));
    Same("y = Softmax(a)\nz = LogSoftmax(a)", {x}, "y, z");
    Same("y = Softmax(a)\nz = LogSoftmax(a)", {Random(kFloat64, shape)}, "y, z");
    for (const char* axis : {"0", "1"}) {
      const std::string along = absl::StrCat("axis = Const int32[]{", axis, "}\n");
      for (const Tensor& values : {x, Random(kInt32, shape)})
        Same(along + "y = ArgMax(a, axis)\nz = ArgMin(a, axis) output_type=int32", {values},
             "y, z");
      Same(along + "y = Cumsum(a, axis)\nz = Cumprod(a, axis) exclusive=true reverse=true",
           {Random(kInt64, shape)}, "y, z");
    }
  }
}

TEST_F(GpuKernelsTest, BatchNormalization) {
  for (const char* attrs : {"is_training=false", "is_training=true",
                            "is_training=true exponential_avg_factor=0.25 data_format=NCHW"}) {
    const Tensor c = Random(kFloat32, {6});
    Same(absl::StrCat("v = Square(c)\ny = FusedBatchNormV3(a, b, c, b, v) ", attrs),
         {Random(kFloat32, {3, 6, 11, 6}), Random(kFloat32, {6}), c}, "y, y:1, y:2");
  }
}

TEST_F(GpuKernelsTest, GathersAndScatters) {
  for (int trial = 0; trial < 8; ++trial) {
    const DataType dtype = std::vector{kFloat32, kInt64, kInt32, kFloat64}[trial % 4],
                   index = trial % 2 == 0 ? kInt32 : kInt64;
    const int64_t count = trial == 0 ? 1 : Between(2, 60), width = Between(1, 8);
    const Tensor table = Random(dtype, {5, 5, width}), tuples = Indices({count, 2}, 5, index),
                 updates = Random(dtype, {count, width});
    Same(
        "axis = Const int32[]{1}\ny = GatherV2(a, b, axis)\nz = GatherV2(a, c, axis) "
        "batch_dims=1\nw = GatherNd(a, b)",
        {table, tuples, Indices({5, 3}, 5)}, "y, z, w");
    for (const char* op : {"Update", "Add", "Sub", "Min", "Max"})
      Same(absl::StrCat("y = TensorScatter", op, "(a, b, c)"), {table, tuples, updates}, "y, a");
    Same(absl::StrFormat("s = Const %v[3]{5,5,%d}\ny = ScatterNd(a, b, s)", index, width),
         {tuples, updates});
    Same("n = Const int32[]{7}\ny = UnsortedSegmentSum(a, b, n)",
         {updates, Indices({count}, 7, index)});
  }
  Same("n = Const int32[]{2}\ny = UnsortedSegmentSum(a, b, n)",
       {Random(kFloat32, {3, 4}), ParseTensor("int32[3]{1,-1,1}")});
  Same("y = SegmentSum(a, b)", {Random(kFloat32, {4, 3}), ParseTensor("int32[4]{0,0,2,2}")});
}

TEST_F(GpuKernelsTest, BadIndicesAndDivisorsAreErrors) {
  const Tensor table = Random(kFloat32, {5, 4});
  EXPECT_THAT(Agree("y = Gather(a, b)", {table, ParseTensor("int32[4]{0,4,5,-1}")}).message(),
              HasSubstr("node 'y' (Gather): indices[2] = 5 is not in [0, 5)"));
  EXPECT_THAT(Agree("y = GatherNd(a, b)", {table, ParseTensor("int64[2,2]{0,0,1,4}")}).message(),
              HasSubstr("indices[1] = [1,4] does not index into [5,4]"));
  for (const char* op : {"Update", "Add"}) {
    EXPECT_THAT(Agree(absl::StrCat("y = TensorScatter", op, "(a, b, c)"),
                      {table, ParseTensor("int32[2,1]{1,-1}"), Random(kFloat32, {2, 4})})
                    .message(),
                HasSubstr("indices[1]"));
  }
  EXPECT_THAT(Agree("n = Const int32[]{2}\ny = UnsortedSegmentSum(a, b, n)",
                    {table, ParseTensor("int32[5]{0,1,2}")})
                  .message(),
              HasSubstr("indices[2]"));
  EXPECT_THAT(
      Agree("y = FloorDiv(a, b)", {Random(kInt32, {3}), ParseTensor("int32[3]{1,0,2}")}).message(),
      HasSubstr("division by zero"));
}

TEST_F(GpuKernelsTest, Patterns) {
  Same("y = Range(a, b, c)", {Tensor::Scalar(0.5F), Tensor::Scalar(90.0F), Tensor::Scalar(0.3F)});
  Same("d = Const int32[]{6}\ny = OneHot(a, d, b, c) axis=1",
       {Random(kInt64, {7, 5}), Tensor::Scalar(2.0), Tensor::Scalar(-1.0)});
  for (const int64_t lower : {-1, 0, 2})
    Same("y = MatrixBandPart(a, b, c)",
         {Random(kFloat32, {2, 5, 7}), Tensor::Scalar(lower), Tensor::Scalar(1 - lower)});
}

TEST_F(GpuKernelsTest, PoolsAndResizes) {
  for (int trial = 0; trial < 8; ++trial) {
    const Tensor x = WithSpecialValues(Random(kFloat32, RandomShape(4, 4, 9)));
    const std::string window = absl::StrFormat(
        "(a) ksize=[1,%d,%d,1] strides=[1,%d,%d,1] padding=%s", Between(1, 4), Between(1, 4),
        Between(1, 3), Between(1, 3), trial % 2 == 0 ? "SAME" : "VALID");
    Same(absl::StrCat("y = MaxPool", window, "\nz = AvgPool", window), {x}, "y, z");
    const std::string resize = absl::StrCat(
        "(a, s) ", std::vector{"", "align_corners=true", "half_pixel_centers=true"}[trial % 3]);
    Same(absl::StrCat("s = ", Ints32({Between(1, 20), Between(1, 20)}), "\ny = ResizeBilinear",
                      resize, "\nz = ResizeNearestNeighbor", resize),
         {Random(kFloat32, x.shape())}, "y, z");
  }
  Same("y = AvgPool3D(a) ksize=[1,2,2,3,1] strides=[1,2,1,2,1] padding=SAME",
       {Random(kFloat64, {2, 5, 4, 6, 3})});
}

TEST_F(GpuKernelsTest, MatMuls) {
  for (int trial = 0; trial < 24; ++trial) {
    // The last ones are large enough for cuBLAS.
    const int64_t least = trial < 16 ? 0 : 100, m = Between(least, least + 30),
                  n = Between(least, least + 30), k = Between(least, least + 70);
    const bool flips_a = trial % 2 == 1, flips_b = trial / 2 % 2 == 1;
    const DataType dtype = std::vector{kFloat32, kFloat64, kFloat32, kInt32}[trial / 4 % 4];
    Same(absl::StrFormat("y = BatchMatMulV2(a, b) adj_x=%v adj_y=%v", flips_a, flips_b),
         {Random(dtype, flips_a ? Shape{2, 1, k, m} : Shape{2, 1, m, k}),
          Random(dtype, flips_b ? Shape{5, n, k} : Shape{5, k, n})});
  }
  for (const bool flips : {false, true}) {
    const std::string matmul =
        absl::StrFormat("y = MatMul(a, b) transpose_a=%v transpose_b=%v", flips, flips);
    Same(matmul, {Random(kFloat32, flips ? Shape{2100, 1} : Shape{1, 2100}),
                  Random(kFloat32, {2100, 2100})});
    Same(matmul, {Random(kFloat32, {2100, 2100}),
                  Random(kFloat32, flips ? Shape{1, 2100} : Shape{2100, 1})});
  }
  for (const char* equation : {"abc,cbd->dba", "abc,bbd->ad", "abc,def->ad"})
    Same(absl::StrCat("y = Einsum(a, b) equation=", equation),
         {Random(kFloat32, {3, 4, 4}), Random(kFloat32, {4, 4, 5})});
}

TEST_F(GpuKernelsTest, NarrowFactorsAreSummedInFloat32) {
  for (const char* dtype : {"float16", "bfloat16"}) {
    for (const int64_t size : {5, 160}) {
      const std::string narrow = absl::StrFormat(
          "p = Cast(a) DstT=%s\nq = Cast(b) DstT=%s\nx = Cast(p) DstT=float32\nw = Cast(q) "
          "DstT=float32\n",
          dtype, dtype);
      Same(narrow + "y = MatMul(x, w)",
           {Random(kFloat32, {size, size + 3}), Random(kFloat32, {size + 3, size})});
      Same(narrow + "y = Conv2D(x, w) strides=[1,1,1,1] padding=SAME",
           {Random(kFloat32, {2, 9, 9, size}), Random(kFloat32, {3, 3, size, 24})});
    }
  }
}

TEST_F(GpuKernelsTest, LongAttentionRunsInTilesAndNotAsItsDefinition) {
  // A tile has 2^16 scores for each processor, and the kernel tiles more than eight tiles' worth.
  const int64_t keys = 3 * gpu_.traits().processors + 600;
  const int64_t queries = (int64_t{gpu_.traits().processors} << 17) / keys + 7;
  // Shapes must be worked out on the host, as they are by default.
  gpu_.is_greedy = false;
  for (const AttentionGraph& graph : AttentionGraphs()) {
    std::vector<Tensor> inputs = RandomAttentionInputs({2, 2, queries, keys, 3}, random_);
    std::fill_n(inputs[3].data<float>(), keys, 0.0F);
    StepCounter steps;
    EXPECT_EQ(
        Difference(TestModel(graph.text, {.device = &device_}).Run(inputs, {.tracer = &steps}),
                   TestModel(graph.text).Run(inputs)),
        "")
        << graph.name;
    EXPECT_EQ(steps["_Attention"], 1) << graph.name;
    EXPECT_EQ(steps["Einsum"] + steps["BatchMatMulV2"], 0) << graph.name;
  }
}

TEST_F(GpuKernelsTest, DeterministicSumsRepeatTheirBits) {
  constexpr int64_t kRows = 3000;
  const std::vector<Tensor> inputs = {Random(kFloat32, {kRows, 3}), Indices({kRows}, 4),
                                      Indices({kRows, 1}, 4)};
  constexpr std::string_view kGraph = R"(
    x = Arg float32[?,3]
    segments = Arg int32[?]
    tuples = Arg int32[?,1]
    n = Const int32[]{4}
    shape = Const int32[2]{4,3}
    y = UnsortedSegmentSum(x, segments, n)
    z = ScatterNd(tuples, x, shape)
    return y, z)";
  TestModel model(kGraph, {.device = &device_, .is_deterministic = true});
  const auto first = model.Run(inputs);
  EXPECT_EQ(Difference(first, TestModel(kGraph).Run(inputs)), "");
  for (int run = 0; run < 5; ++run) EXPECT_EQ(Difference(model.Run(inputs), first, 0), "");
}

TEST_F(GpuKernelsTest, EpiloguesKeepNan) {
  for (const int64_t size : {9, 170}) {
    for (const char* activation : {"Relu", "Relu6", "LeakyRelu", "Tanh"}) {
      for (const Shape& residual : {Shape{size, size}, Shape{2, size, 1}}) {
        const Shape square = {size, size};
        Same(absl::StrCat("p = MatMul(a, b)\nq = BiasAdd(p, c)\nr = AddV2(q, d)\ny = ", activation,
                          "(r)"),
             {Random(kFloat32, square), Random(kFloat32, square),
              WithSpecialValues(Random(kFloat32, {size})), Random(kFloat32, residual)});
      }
    }
  }
}

TEST_F(GpuKernelsTest, EpiloguesNormalize) {
  for (const char* matmul : {"_BatchMatMulV2WithEpilogue(a, b, c, d, e)",
                             "_Conv2DWithEpilogue(a, b, c, d, e) strides=[1,1,1,1] padding=SAME"}) {
    for (const int64_t size : {9, 170}) {
      for (const char* divides : {"false", "true"}) {
        for (const Shape& residual : {Shape{1, 1, size, size}, Shape{2, 1, size, 1}}) {
          Same(absl::StrCat("y = ", matmul, " has_bias=true has_normalization=true ",
                            "has_residual=true activation=Relu divides=", divides),
               {Random(kFloat32, {1, 1, size, size}), Random(kFloat32, {1, 1, size, size}),
                Random(kFloat32, {size}), WithSpecialValues(Random(kFloat32, {3, size})),
                Random(kFloat32, residual)});
        }
      }
    }
  }
}

TEST_F(GpuKernelsTest, Convolutions) {
  for (int trial = 0; trial < 24; ++trial) {
    const int64_t groups = trial % 3 == 0 ? 2 : 1, inputs = Between(1, 12),
                  outputs = groups * Between(1, 5), stride = Between(1, 3),
                  dilation = stride == 1 ? Between(1, 2) : 1;
    const DataType dtype = trial % 4 == 3 ? kFloat64 : kFloat32;
    const Shape taps = RandomShape(2, 1, 3),
                image = {2, Between(5, 9), Between(5, 9), groups * inputs};
    const std::string window =
        absl::StrFormat(" strides=[1,%d,%d,1] dilations=[1,%d,%d,1] padding=%s", stride, stride,
                        dilation, dilation, trial % 2 == 0 ? "SAME" : "VALID");
    const Tensor x = Random(dtype, image), filter = Random(dtype, taps.Concat({inputs, outputs}));
    Same(absl::StrCat("p = Conv2D(a, b)", window, "\nq = BiasAdd(p, c)\ny = Relu(q)"),
         {WithSpecialValues(Random(dtype, image)), filter, Random(dtype, {outputs})});
    Same(absl::StrCat("y = DepthwiseConv2dNative(a, b)", window),
         {x, Random(dtype, taps.Concat({image.back(), groups}))});
    Same(absl::StrCat("p = Conv2D(a, b)", window,
                      "\ns = Shape(a)\ny = Conv2DBackpropInput(s, b, p)", window),
         {x, filter});
  }
  Same("y = Conv3D(a, b) strides=[1,2,1,2,1] padding=SAME",
       {Random(kFloat32, {2, 5, 4, 6, 3}), Random(kFloat32, {2, 3, 2, 3, 4})});
}

TEST_F(GpuKernelsTest, ConvolutionsLargeEnoughForTheLibraries) {
  const std::string window = " strides=[1,1,1,1] padding=SAME";
  Same("y = Conv2D(a, b)" + window,
       {Random(kFloat32, {2, 30, 30, 64}), Random(kFloat32, {3, 3, 32, 16})});
  Same("w = Const float32[5,5,16,2]{0.5,-1,2,0.25}\np = Conv2D(a, w)" + window + "\ny = Relu(p)",
       {WithSpecialValues(Random(kFloat32, {3, 128, 128, 16}))});
}

TEST_F(GpuKernelsTest, ListsKeepTheirElements) {
  Same(R"(any = Const int32[]{-1}
          row = Const int32[1]{3}
          one = Const int32[]{1}
          n = Const int32[]{4}
          lengths = Const int64[2]{1,4}
          rows = TensorListFromTensor(a, any)
          item = TensorListGetItem(rows, one, any) element_dtype=float32
          twice = AddV2(item, item)
          empty = TensorListReserve(row, n) element_dtype=float32
          set = TensorListSetItem(empty, one, twice)
          y = TensorListStack(set, any) element_dtype=float32
          pieces = TensorListSplit(a, any, lengths)
          z = TensorListConcat(pieces) element_dtype=float32)",
       {Random(kFloat32, {5, 3})}, "y, z, z:1");
}

TEST_F(GpuKernelsTest, CopiesMoreThanTheStagingBuffer) {
  Same("y = Neg(a)", {Random(kFloat64, {1'300'001})});
}

TEST_F(GpuKernelsTest, ReplaysSeeNewInputsFromManyThreads) {
  constexpr std::string_view kGraph = R"(
    x = Arg float32[8,8]
    w = Const float32[8,8]{0.5,-1,0.25}
    p = MatMul(x, w)
    s = Softmax(p)
    y = Mul(s, x)
    return y)";
  TestModel cpu(kGraph), gpu(kGraph, {.device = &device_});
  std::vector<std::jthread> threads;
  for (int seed = 0; seed < 4; ++seed) {
    threads.emplace_back([&, seed] {
      std::mt19937 random(seed);
      for (int run = 0; run < 30; ++run) {
        const Tensor x = RandomTensor(kFloat32, {8, 8}, random);
        EXPECT_EQ(Difference(gpu.Run({x}), cpu.Run({x})), "");
      }
    });
  }
}

}  // namespace

}  // namespace runnel
