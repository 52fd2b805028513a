// Sets each gradient against finite differences.
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/gradient_check.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using Types = std::vector<std::string>;

// A function `name` of a, b and so on, whose `body` has statements parted by semicolons.
std::string Define(std::string_view name, const Types& types, std::string_view body) {
  std::string text = absl::StrCat("function ", name, "\n");
  for (char argument = 'a'; const std::string& type : types)
    absl::StrAppend(&text, std::string(1, argument++), " = Arg ", type, "\n");
  return absl::StrCat(text, absl::StrReplaceAll(body, {{";", "\n"}}), "\n");
}

// Lines that make `grads` the gradients of the function `loss`, whose arguments have `types`.
std::string GradientsOf(std::string_view loss, const Types& types) {
  Types arguments, dtypes;
  for (const std::string& type : types) {
    arguments.emplace_back(1, 'a' + arguments.size());
    dtypes.push_back(type.substr(0, type.find('[')));
  }
  const std::string operands = absl::StrJoin(arguments, ", ");
  return absl::StrCat("value = PartitionedCall(", operands, ") f=", loss, ";one = Const ",
                      dtypes[0], "[]{1};grads = SymbolicGradient(", operands, ", one) f=", loss,
                      " Tout=[", absl::StrJoin(dtypes, ","), "];");
}

// The sine gives each element of `out` a gradient of its own.
std::string Loss(std::string_view name, const Types& types, std::string_view body) {
  return Define(name, types,
                absl::StrCat(body,
                             ";wave = Sin(out);flat = Const int32[1]{-1};row = Reshape(wave, flat);"
                             "loss = Sum(row, flat);return loss"));
}

std::string GraphOf(std::string_view body, const Types& types, std::string_view functions) {
  std::string results = "return value";
  for (size_t i = 0; i < types.size(); ++i) absl::StrAppend(&results, ", grads:", i);
  const std::string main = Define("", types, GradientsOf("loss", types) + results);
  return absl::StrCat(functions, Loss("loss", types, body), main.substr(main.find('\n')));
}

// `body` computes `out`. A shape without a dtype is of float64.
std::string Check(std::string_view body, Types types, std::string_view functions = "") {
  for (std::string& type : types) type.insert(0, type.starts_with('[') ? "float64" : "");
  const std::string difference = CheckGradients(GraphOf(body, types, functions));
  return difference.empty() ? "OK" : absl::StrCat(body, ": ", difference);
}

std::string Op(std::string_view op, std::string_view rest) {
  return absl::StrCat("out = ", op, rest);
}

TEST(GradientsTest, UnaryOps) {
  for (const char* op :
       {"Neg",       "Abs",   "Square", "Exp",      "Expm1",   "Sin",        "Cos",
        "Atan",      "Sinh",  "Cosh",   "Asinh",    "Erf",     "Erfc",       "Tanh",
        "Sigmoid",   "Relu",  "Relu6",  "Elu",      "Selu",    "Softplus",   "Softsign",
        "LeakyRelu", "Floor", "Sign",   "Identity", "Softmax", "LogSoftmax", "L2Loss"})
    EXPECT_OK(Check(Op(op, "(a)"), {"[2,3]"}));
  for (const char* op : {"Sqrt", "Rsqrt", "Reciprocal", "Log", "Log1p", "Tan", "Asin", "Acos",
                         "Atanh", "Erfinv", "Ndtri", "Lgamma", "Digamma"})
    EXPECT_OK(Check("p = Sigmoid(a);" + Op(op, "(p)"), {"[4]"}));
  EXPECT_OK(Check("p = Cosh(a);out = Acosh(p)", {"[4]"}));
  EXPECT_OK(
      Check("p = Cast(a) DstT=float64;q = Square(p);out = Cast(q) DstT=float32", {"float32[3]"}));
}

TEST(GradientsTest, BinaryOpsUndoTheirBroadcasts) {
  for (const char* op :
       {"Add", "AddV2", "Sub", "Mul", "MulNoNan", "RealDiv", "Div", "DivNoNan", "Pow", "Maximum",
        "Minimum", "SquaredDifference", "FloorMod", "Atan2", "Xdivy", "Xlogy", "Xlog1py"}) {
    const std::string body = "p = Exp(a);q = Cosh(b);" + Op(op, "(p, q)");
    EXPECT_OK(Check(body, {"[2,1,3]", "[2,1]"}));
    EXPECT_OK(Check(body, {"[]", "[3]"}));
  }
  EXPECT_OK(Check("out = AddN(a, b, a)", {"[3]", "[3]"}));
  EXPECT_OK(Check("out = BiasAdd(a, b) data_format=NCHW", {"[2,3,2]", "[3]"}));
  EXPECT_OK(Check("m = Const bool[2]{true,false};out = Select(m, a, b)", {"[2,3]", "[2,3]"}));
  EXPECT_OK(Check("m = Less(a, b);out = SelectV2(m, a, b)", {"[2,3]", "[3]"}));
  EXPECT_OK(Check("high = Exp(b);low = Neg(high);out = ClipByValue(a, low, high)", {"[9]", "[]"}));
}

TEST(GradientsTest, ComplexNumbers) {
  const std::string z = "z = Complex(a, b) Tout=complex128;w = Complex(b, a) Tout=complex128;";
  for (const char* formula :
       {"Mul(z, w)", "RealDiv(z, w)", "Exp(z)", "Tanh(z)", "Sqrt(z)", "Conj(z)",
        "MatMul(z, w) transpose_a=true", "BatchMatMulV2(z, w) adj_y=true"}) {
    EXPECT_OK(Check(absl::StrCat(z, "v = ", formula,
                                 ";p = Real(v) Tout=float64;q = Imag(v) Tout=float64;"
                                 "r = ComplexAbs(v) Tout=float64;out = AddN(p, q, r)"),
                    {"[2,2]", "[2,2]"}));
  }
}

TEST(GradientsTest, Reductions) {
  for (const char* op : {"Sum", "Mean", "Max", "Min", "Prod", "EuclideanNorm"}) {
    EXPECT_OK(Check("k = Const int32[2]{-1,0};" + Op(op, "(a, k)"), {"[2,3,2]"}));
    EXPECT_OK(Check("k = Const int64[]{1};" + Op(op, "(a, k) keep_dims=true"), {"[2,3,2]"}));
  }
  EXPECT_OK(Check("k = Const int32[]{1};out = Cumsum(a, k) exclusive=true", {"[2,3]"}));
  EXPECT_OK(Check("k = Const int32[]{2};out = TopKV2(a, k)", {"[2,2,4]"}));
  for (const char* op : {"SegmentSum", "SegmentMean", "SegmentMax", "SegmentMin"})
    EXPECT_OK(Check("k = Const int32[4]{0,0,2,2};" + Op(op, "(a, k)"), {"[4,2]"}));
  for (const char* op : {"UnsortedSegmentSum", "UnsortedSegmentMax"})
    EXPECT_OK(Check("k = Const int32[4]{1,-1,0,1};n = Const int32[]{2};" + Op(op, "(a, k, n)"),
                    {"[4,2]"}));
  for (const char* op : {"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN"})
    EXPECT_OK(Check("i = Const int32[3]{2,0,2};k = Const int32[3]{0,0,1};" + Op(op, "(a, i, k)"),
                    {"[4,2]"}));
}

TEST(GradientsTest, AProductWithZerosHasTheGradientOfTheOtherFactors) {
  EXPECT_EQ(
      CallGraph(Define("product", {"float32"}, "k = Const int32[]{1};y = Prod(a, k);return y") + R"(
      x = Const float32[3,3]{2,3,4,2,0,4,0,0,4}
      dy = Const float32[3]{1}
      dx = SymbolicGradient(x, dy) f=product
      return dx)"),
      "float32[3,3]{12 8 6 0 8 0 0 0 0}");
}

TEST(GradientsTest, MovesOfElements) {
  for (const char* body : {
           "k = Const int32[2]{3,-1};out = Reshape(a, k)",
           "k = Const int32[]{1};e = ExpandDims(a, k);out = Squeeze(e)",
           "k = Const int64[3]{-1,0,1};out = Transpose(a, k)",
           "k = Const int32[3]{2,1,2};out = Tile(a, k)",
           "k = Const int32[4]{2,2,3,4};out = BroadcastTo(a, k)",
           "k = Const int32[1]{1};out = ReverseV2(a, k)",
           "k = Const int64[2]{3,2};out = ReverseSequence(a, k) seq_dim=1",
           "k = Const int32[]{1};out = Roll(a, k, k)",
           "i = Const int64[3]{1,0,1};n = Const int64[3]{1,-1,2};out = Slice(a, i, n)",
           "i = Const int32[2]{1,2};j = Const int32[2]{0};s = Const int32[2]{1,-1};"
           "out = StridedSlice(a, i, j, s) shrink_axis_mask=1",
           "k = Const int32[3,2]{0,1,2,0,1,1};out = Pad(a, k)",
           "k = Const int32[3,2]{0,1,2,0,1,1};out = MirrorPad(a, k) mode=REFLECT",
           "k = Const int32[]{2};s = Split(k, a) num_split=2;out = Identity(s:1)",
           "n = Const int32[2]{1,-1};k = Const int32[]{-2};s = SplitV(a, n, k) num_split=2;out = "
           "Mul(s, s:1)",
           "s = Unpack(a) num=3 axis=1;out = Pack(s:2, s, s:2) axis=-1",
           "i = Const int32[2,2]{2,0,2,1};k = Const int32[]{1};out = GatherV2(a, i, k)",
           "i = Const int32[2,2]{3,0,1,1};k = Const int32[]{2};out = GatherV2(a, i, k) "
           "batch_dims=1",
           "i = Const int32[3,2]{1,2,0,0,1,2};out = GatherNd(a, i)",
           "i = Const int32[2,1]{2,2};n = Const int32[3]{3,3,4};out = ScatterNd(i, a, n)",
           "k = Const int64[]{1};out = MatrixBandPart(a, k, k)",
           "out = MatrixDiagPart(a)",
           "k = Const int32[2,3]{0,1,1,0,1,0};p = DynamicPartition(a, k) num_partitions=2;out = "
           "Mul(p, p:1)",
           "i = Const int32[2]{3,0};j = Const int32[2]{1,2};e = Exp(a);out = DynamicStitch(i, j, "
           "a, e)",
       })
    EXPECT_OK(Check(body, {"[2,3,4]"}));
  EXPECT_OK(Check("k = Const int32[]{-1};out = ConcatV2(a, b, a, k)", {"[2,3]", "[2,1]"}));
  EXPECT_OK(Check("k = Const int32[2]{2,3};out = Fill(k, a)", {"[]"}));
  EXPECT_OK(Check("k = Const int32[1,2]{1,2};out = PadV2(a, k, b)", {"[2]", "[]"}));
  for (const char* op : {"TensorScatterUpdate", "TensorScatterAdd", "TensorScatterSub"})
    EXPECT_OK(Check("i = Const int32[2,1]{2,0};" + Op(op, "(a, i, b)"), {"[3,2]", "[2,2]"}));
  for (const char* op : {"DepthToSpace", "SpaceToDepth"})
    EXPECT_OK(Check(Op(op, "(a) block_size=2"), {"[1,2,2,4]"}));
  for (const char* op : {"SpaceToBatchND", "BatchToSpaceND"})
    EXPECT_OK(Check("n = Const int32[1]{2};k = Const int32[1,2]{1,0};" + Op(op, "(a, n, k)"),
                    {"[2,3,2]"}));
}

TEST(GradientsTest, MatMuls) {
  for (const std::string_view left : {"false", "true"}) {
    for (const std::string_view right : {"false", "true"}) {
      const std::string a = left == "true" ? "3,2]" : "2,3]", b = right == "true" ? "4,3]" : "3,4]";
      EXPECT_OK(Check(absl::StrCat("out = MatMul(a, b) transpose_a=", left, " transpose_b=", right),
                      {"[" + a, "[" + b}));
      EXPECT_OK(Check(absl::StrCat("out = BatchMatMulV2(a, b) adj_x=", left, " adj_y=", right),
                      {"[2,1," + a, "[2," + b}));
    }
  }
  EXPECT_OK(Check("out = Einsum(a, b) equation=abc,cd->dab", {"[2,3,2]", "[2,3]"}));
  EXPECT_OK(Check("out = Einsum(a, b) equation=...ab,...bc->...ac", {"[2,1,2,3]", "[2,3,2]"}));
  EXPECT_OK(Check("out = Einsum(a, b) equation=a...b,bc->c...", {"[2,3,2]", "[2,3]"}));
  EXPECT_OK(Check("out = Einsum(a) equation=iij->j", {"[2,2,3]"}));
}

TEST(GradientsTest, Convolutions) {
  for (const char* op : {"Conv2D", "DepthwiseConv2dNative"}) {
    EXPECT_OK(Check(Op(op, "(a, b) strides=[1,2,2,1] padding=SAME"), {"[1,4,3,2]", "[2,2,2,2]"}));
    EXPECT_OK(
        Check(Op(op, "(a, b) strides=[1,1,1,1] padding=VALID data_format=NCHW dilations=[1,1,2,1]"),
              {"[1,2,4,3]", "[2,2,2,1]"}));
  }
  EXPECT_OK(
      Check("out = Conv3D(a, b) strides=[1,1,2,1,1] padding=SAME", {"[1,2,3,2,1]", "[2,2,1,1,2]"}));
  EXPECT_OK(
      Check("n = Const int32[4]{1,4,4,1};out = Conv2DBackpropInput(n, a, b) strides=[1,2,2,1] "
            "padding=SAME",
            {"[3,3,1,2]", "[1,2,2,2]"}));
}

TEST(GradientsTest, Layers) {
  for (const char* op : {"MaxPool", "AvgPool"})
    EXPECT_OK(Check(Op(op, "(a) ksize=[1,2,2,1] strides=[1,2,1,1] padding=SAME"), {"[1,3,3,2]"}));
  for (const char* op : {"MaxPool3D", "AvgPool3D"})
    EXPECT_OK(Check(Op(op, "(a) ksize=[1,2,2,1,1] strides=[1,1,1,1,1] padding=VALID"),
                    {"float32[1,3,2,2,1]"}));
  for (const char* op : {"ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor"})
    EXPECT_OK(Check("n = Const int32[2]{3,5};" + Op(op, "(a, n) half_pixel_centers=true"),
                    {"float32[1,2,3,1]"}));
  EXPECT_OK(
      Check("n = Const int32[2]{3,4};s = Const float32[2]{1.5};out = ScaleAndTranslate(a, n, s, s)",
            {"float32[1,2,3,1]"}));
  EXPECT_OK(Check(
      "n = Const int32[2]{2};i = Const int32[1]{0};p = Sigmoid(b);out = CropAndResize(a, p, i, n)",
      {"float32[1,2,2,2]", "float32[1,4]"}));
  for (const char* op : {"FractionalAvgPool", "FractionalMaxPool"})
    EXPECT_OK(Check(Op(op, "(a) pooling_ratio=[1,2,2,1] deterministic=true"), {"[1,4,4,1]"}));
  EXPECT_OK(Check("out = LRN(a) depth_radius=1", {"float32[1,1,2,4]"}));
  for (const char* op : {"FusedBatchNorm", "FusedBatchNormV3"}) {
    for (const char* mode : {"is_training=true", "is_training=false"}) {
      EXPECT_OK(
          Check(absl::StrCat("v = Cosh(e);", Op(op, "(a, b, c, d, v) "), mode),
                {"float32[2,2,1,2]", "float32[2]", "float32[2]", "float32[2]", "float32[2]"}));
    }
  }
  EXPECT_OK(Check("p = Softmax(b);out = SoftmaxCrossEntropyWithLogits(a, p)", {"[2,3]", "[2,3]"}));
  EXPECT_OK(
      Check("k = Const int32[2]{2,0};out = SparseSoftmaxCrossEntropyWithLogits(a, k)", {"[2,3]"}));
  EXPECT_OK(Check(
      "k = Const int32[2]{2,0};s = SparseSoftmaxCrossEntropyWithLogits(a, k);out = Identity(s:1)",
      {"[2,3]"}));
}

TEST(GradientsTest, TheOpsOfGradientsHaveGradientsToo) {
  for (const char* op : {"ReluGrad", "TanhGrad", "SigmoidGrad", "SoftplusGrad", "SqrtGrad"})
    EXPECT_OK(Check("p = Cosh(a);" + Op(op, "(p, b)"), {"[4]", "[4]"}));
  EXPECT_OK(Check("out = BiasAddGrad(a)", {"[2,3]"}));
  EXPECT_OK(
      Check("n = Const int32[4]{2,2,1,1};out = Conv2DBackpropFilter(a, n, b) strides=[1,1,1,1] "
            "padding=SAME",
            {"[1,2,3,1]", "[1,2,3,1]"}));
}

const Types kPair = {"float64", "float64"};

TEST(GradientsTest, CallsAndBranches) {
  const std::string functions = Define("product", kPair, "y = Mul(a, b);z = Exp(a);return y, z") +
                                Define("first", kPair, "y = Tanh(a);return y, y");
  EXPECT_OK(
      Check("r = PartitionedCall(a, b) f=product;out = Sub(r, r:1)", {"[3]", "[]"}, functions));
  EXPECT_OK(
      Check("r = PartitionedCall(a, b) f=product;out = Identity(r:1)", {"[3]", "[]"}, functions));
  for (const char* condition : {"p = Const bool[]{true};", "p = Const bool[]{false};"}) {
    EXPECT_OK(
        Check(absl::StrCat(condition, "out = If(p, a, b) then_branch=product else_branch=first"),
              {"[3]", "[3]"}, functions));
  }
  EXPECT_OK(Check(
      "k = Const int32[]{1};out = Case(k, a, b) branches=[first,product] Tout=[float64,float64]",
      {"[3]", "[3]"}, functions));
}

std::string LoopFunctions(std::string_view name, const Types& state, std::string_view body) {
  Types types = {"int32"};
  types.insert(types.end(), state.begin(), state.end());
  return Define(absl::StrCat(name, "_cond"), types,
                "n = Const int32[]{3};p = Less(a, n);return p") +
         Define(name, types, absl::StrCat("step = Const int32[]{1};next = AddV2(a, step);", body));
}

TEST(GradientsTest, Loops) {
  // The loss sees c only through b, an iteration later, and d never changes.
  const Types state = {"float64", "float64", "float64"};
  const std::string inner =
      LoopFunctions("inner", state, "x = Mul(b, c);y = Tanh(x);z = Mul(c, d);return next, y, z, d");
  for (const char* start : {"i = Const int32[]{0};", "i = Const int32[]{3};"}) {
    EXPECT_OK(Check(
        absl::StrCat(start, "w = While(i, a, b, c) cond=inner_cond body=inner;out = Identity(w:1)"),
        {"[2]", "[2]", "[]"}, inner));
  }
  const std::string outer = LoopFunctions(
      "outer", state,
      "w = While(a, b, c, d) cond=inner_cond body=inner;y = AddV2(w:1, b);return next, y, c, d");
  EXPECT_OK(Check(
      "i = Const int32[]{0};w = While(i, a, b, c) cond=outer_cond body=outer;out = Mul(w:1, w:3)",
      {"[2]", "[2]", "[]"}, inner + outer));
}

TEST(GradientsTest, ARecurrentNetworkOverLists) {
  const std::string cell = LoopFunctions(
      "cell", {"variant", "variant", "float64", "float64"},
      "any = Const int32[]{-1};x = TensorListGetItem(b, a, any) element_dtype=float64;m = "
      "MatMul(d, e);"
      "s = AddV2(m, x);h = Tanh(s);l = TensorListSetItem(c, a, h);return next, b, l, h, e");
  EXPECT_OK(Check(
      "i = Const int32[]{0};n = Const int32[]{3};any = Const int32[]{-1};"
      "xs = TensorListFromTensor(a, any);ys = TensorListReserve(any, n) element_dtype=float64;"
      "w = While(i, xs, ys, b, c) cond=cell_cond body=cell;"
      "out = TensorListStack(w:2, any) element_dtype=float64",
      {"[3,1,2]", "[1,2]", "[2,2]"}, cell));
}

TEST(GradientsTest, AFunctionOfAVariableHasTheGradientOfItsValue) {
  EXPECT_EQ(CallGraph(Define("rows", {"resource"},
                             "i = Const int32[3]{2,0,2};y = ResourceGather(a, i) dtype=float32;"
                             "z = Square(y);return z") +
                      R"(
      v = VarHandleOp dtype=float32 shape=[3]
      start = Const float32[3]{1,2,3}
      set = AssignVariableOp(v, start)
      dy = Const float32[3]{1}
      dv = SymbolicGradient(v, dy, ^set) f=rows Tout=[float32]
      return dv)"),
            "float32[3]{2 0 12}");
}

TEST(GradientsTest, WhatCannotBeRightIsRefused) {
  EXPECT_ERROR(CallGraph(GraphOf("n = Shape(a);r = RandomUniform(n) dtype=float64;out = Mul(a, r)",
                                 {"float64"}, ""),
                         {"float64[1]{1}"}),
               FailedPrecondition, "would run function 'loss', node 'r' (RandomUniform) again");
  EXPECT_ERROR(CallGraph(GraphOf("out = Dawsn(a)", {"float64"}, ""), {"float64[1]{1}"}), NotFound,
               "(Dawsn): Runnel has no gradient");
}

}  // namespace
}  // namespace runnel
