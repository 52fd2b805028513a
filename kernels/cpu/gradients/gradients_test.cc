#include <string>

#include "absl/strings/str_cat.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/gradient_check.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// The loss is L2Loss throughout, so that each result is its own incoming gradient.

TEST(GradientsTest, OfActivations) {
  const auto check = [](const std::string& op, const char* operands) {
    return CheckGradients(absl::StrCat("x = Arg float64[20]\ny = ", op, "(x)\ng = ", op, "Grad",
                                       operands, "\nloss = L2Loss(y)\nreturn loss, g"));
  };
  for (const char* op : {"Relu", "Relu6", "LeakyRelu", "Softplus", "Softsign"})
    EXPECT_EQ(check(op, "(y, x)"), "") << op;
  for (const char* op : {"Elu", "Selu", "Tanh", "Sigmoid"})
    EXPECT_EQ(check(op, "(y, y)"), "") << op;
  EXPECT_ERROR(CallOp("ReluGrad", {"float32[2]{}", "float32[1]{}"}), InvalidArgument, "[2], [1]");
}

TEST(GradientsTest, OfConvolutions) {
  const auto check = [](const std::string& op, const char* version, const char* image,
                        const char* filter, const char* attrs) {
    return CheckGradients(absl::StrCat(
        "x = Arg float64", image, "\nw = Arg float64", filter, "\nsizes = ShapeN(x, w)",
        "\ny = ", op, "(x, w) ", attrs, "\ndx = ", op, "BackpropInput", version, "(sizes, w, y) ",
        attrs, "\ndw = ", op, "BackpropFilter", version, "(x, sizes:1, y) ", attrs,
        "\nloss = L2Loss(y)\nreturn loss, dx, dw"));
  };
  EXPECT_EQ(check("Conv2D", "", "[2,5,4,4]", "[3,2,2,6]", "strides=[1,2,1,1] padding=SAME"), "");
  EXPECT_EQ(check("Conv2D", "", "[1,2,6,5]", "[2,2,2,3]",
                  "strides=[1,1,1,1] dilations=[1,1,2,3] padding=VALID data_format=NCHW"),
            "");
  EXPECT_EQ(check("Conv3D", "V2", "[1,3,4,3,2]", "[2,2,3,2,2]", "strides=[1,1,2,1,1] padding=SAME"),
            "");
  for (const char* filter : {"[3,2,3,1]", "[3,2,3,2]"})
    EXPECT_EQ(
        check("DepthwiseConv2dNative", "", "[2,5,4,3]", filter, "strides=[1,2,2,1] padding=SAME"),
        "");
}

TEST(GradientsTest, OfBatchNormalization) {
  EXPECT_EQ(CheckGradients(R"(
    x = Arg float32[2,3,2,2]
    scale = Arg float32[3]
    offset = Arg float32[3]
    dy = Arg float32[2,3,2,2]
    y = FusedBatchNormV3(x, scale, offset, scale, scale) data_format=NCHW
    g = FusedBatchNormGradV3(dy, x, scale, y:3, y:4, y:5) data_format=NCHW
    loss = Einsum(y, dy) equation=nchw,nchw->
    return loss, g, g:1, g:2)"),
            "");
}

TEST(GradientsTest, OfMirrorPadding) {
  EXPECT_EQ(CheckGradients(R"(
    x = Arg float64[3,4]
    pads = Const int32[2,2]{2,1,0,3}
    y = MirrorPad(x, pads) mode=REFLECT
    g = MirrorPadGrad(y, pads) mode=REFLECT
    loss = L2Loss(y)
    return loss, g)"),
            "");
}

TEST(GradientsTest, OfCrossEntropy) {
  EXPECT_EQ(CheckGradients(R"(
    logits = Arg float64[1,5]
    label = Const int64[1]{3}
    y = SparseSoftmaxCrossEntropyWithLogits(logits, label)
    return y, y:1)"),
            "");
  EXPECT_ERROR(CallOp("SparseSoftmaxCrossEntropyWithLogits", {"float32[1,5]{}", "int64[1]{5}"}),
               InvalidArgument, "5");
}

TEST(GradientsTest, OfFakeQuantizationGoToTheBoundsOutsideTheRange) {
  const auto run = [](const std::string& low, const std::string& high) {
    return CallGraph(absl::StrCat("dy = Const float32[3]{1,2,4}\nx = Const float32[3]{-9,0.5,9}\n",
                                  "low = Const float32[]{", low, "}\nhigh = Const float32[]{", high,
                                  "}", R"(
      g = FakeQuantWithMinMaxVarsGradient(dy, x, low, high)
      bounds = Pack(g:1, g:2)
      axis = Const int32[]{0}
      all = ConcatV2(g, bounds, axis)
      return all)"));
  };
  EXPECT_EQ(run("-1", "1"), "float32[5]{0 2 0 1 4}");
  EXPECT_EQ(run("0", "0"), "float32[5]{1 2 4 0 0}");
}

TEST(StackTest, PopsInReverseUntilItIsEmpty) {
  const std::string uses = R"(
    a = Const int32[]{1}
    b = Const int32[]{2}
    push_a = StackPushV2(stack, a)
    push_b = StackPushV2(stack, b, ^push_a)
    first = StackPopV2(stack, ^push_b) elem_type=int32
    second = StackPopV2(stack, ^first) elem_type=int32
    third = StackPopV2(stack, ^second) elem_type=int32
    both = Pack(first, second)
  )";
  const std::string stack = "size = Arg int32[]\nstack = StackV2(size) elem_type=int32" + uses;
  EXPECT_EQ(CallGraph(stack + "return both", {"int32[]{-1}"}), "int32[2]{2 1}");
  EXPECT_ERROR(CallGraph(stack + "return third", {"int32[]{-1}"}), InvalidArgument, "is empty");
  EXPECT_ERROR(CallGraph(stack + "return both", {"int32[]{1}"}), InvalidArgument, "is full");
}

TEST(TensorArrayGradTest, WritesAddUp) {
  EXPECT_EQ(CallGraph(R"(
    size = Const int32[]{1}
    at = Const int32[]{0}
    x = Const float32[2]{1,2}
    array = TensorArrayV3(size) dtype=float32
    flow = TensorArrayWriteV3(array, at, x, array:1)
    gradient = TensorArrayGradV3(array, flow) source=loss
    once = TensorArrayWriteV3(gradient, at, x, gradient:1)
    twice = TensorArrayWriteV3(gradient, at, x, once)
    sum = TensorArrayReadV3(gradient, at, twice) dtype=float32
    return sum)"),
            "float32[2]{2 4}");
}

TEST(LossTest, L2LossIsHalfTheSumOfSquares) {
  EXPECT_EQ(CallOp("L2Loss", {"float32[2]{3,4}"}), "float32[]{12.5}");
}

}  // namespace

}  // namespace runnel
