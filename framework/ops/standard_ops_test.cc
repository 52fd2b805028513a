#include "framework/ops/standard_ops.h"

#include <random>

#include "absl/strings/str_cat.h"
#include "common_runtime/passes/static_shapes.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// One op on the inputs a, b, c and so on. An input with braces is a constant.
struct Example {
  std::string node;
  std::vector<std::string> inputs;
  std::string expected;
};

std::string GraphOf(const Example& example) {
  std::string text;
  char name = 'a';
  for (const std::string& input : example.inputs)
    absl::StrAppend(&text, std::string(1, name++), input.ends_with('}') ? " = Const " : " = Arg ",
                    input, "\n");
  return absl::StrCat(text, "result = ", example.node, "\nreturn result");
}

Shape InferredShape(const Region& region) {
  StaticShapes shapes(TestDevice(), StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  return shapes[region.results()[0]].shape;
}

const std::vector<Example>& ShapeExamples() {
  static const auto* const examples = new std::vector<Example>{
      {"AddV2(a, b)", {"float32[?,1,3]", "float32[4,?]"}, "[?,4,3]"},
      {"BiasAdd(a, b) data_format=NCHW", {"float32[2,?,5]", "float32[3]"}, "[2,3,5]"},
      {"AddN(a, b)", {"float32[?,2]", "float32[3,?]"}, "[3,2]"},
      {"MatMul(a, b) transpose_b=true", {"float32[?,4]", "float32[5,?]"}, "[?,5]"},
      {"BatchMatMulV2(a, b)", {"float32[?,1,2,4]", "float32[6,4,5]"}, "[?,6,2,5]"},
      {"Einsum(a, b) equation=...ij,jk->...ki", {"float32[?,2,4]", "float32[4,5]"}, "[?,5,2]"},
      {"Conv2D(a, b) strides=[1,2,2,1] padding=SAME",
       {"float32[?,7,?,3]", "float32[3,3,3,8]"},
       "[?,4,?,8]"},
      {"Conv2D(a, b) strides=[1,1,1,1] dilations=[1,1,2,2] padding=VALID data_format=NCHW",
       {"float32[1,?,7,9]", "float32[3,3,3,8]"},
       "[1,8,3,5]"},
      {"DepthwiseConv2dNative(a, b) strides=[1,1,1,1] padding=VALID",
       {"float32[?,5,5,3]", "float32[2,2,3,2]"},
       "[?,4,4,6]"},
      {"MaxPool(a) ksize=[1,2,2,1] strides=[1,2,2,1] padding=VALID",
       {"float32[?,5,?,4]"},
       "[?,2,?,4]"},
      {"ResizeBilinear(a, b)", {"float32[?,?,?,2]", "int32[2]{4,5}"}, "[?,4,5,2]"},
      {"Reshape(a, b)", {"float32[?,4]", "int32[2]{-1,2}"}, "[?,2]"},
      {"Reshape(a, b)", {"float32[3,4]", "int32[2]{-1,2}"}, "[6,2]"},
      {"Squeeze(a)", {"float32[?,1]"}, "[...]"},
      {"ExpandDims(a, b)", {"float32[?,2]", "int32[]{-1}"}, "[?,2,1]"},
      {"ConcatV2(a, b, c)", {"float32[?,2]", "float32[3,4]", "int32[]{-1}"}, "[3,6]"},
      {"Pack(a, b) axis=1", {"float32[?,2]", "float32[3,?]"}, "[3,2,2]"},
      {"SplitV(a, b, c) num_split=2", {"float32[?,5]", "int32[2]{-1,2}", "int32[]{1}"}, "[?,3]"},
      {"Transpose(a, b)", {"float32[?,2,4]", "int32[3]{2,0,1}"}, "[4,?,2]"},
      {"Tile(a, b)", {"float32[?,2]", "int32[2]{2,3}"}, "[?,6]"},
      {"Pad(a, b)", {"float32[?,2]", "int32[2,2]{1,1,0,3}"}, "[?,5]"},
      {"Slice(a, b, c)", {"float32[?,5]", "int32[2]{1,1}", "int32[2]{2,-1}"}, "[2,4]"},
      {"StridedSlice(a, b, c, d) ellipsis_mask=1",
       {"float32[?,7]", "int32[2]{0,-1}", "int32[2]{0,0}", "int32[2]{1,-2}"},
       "[?,3]"},
      {"GatherV2(a, b, c)", {"float32[?,5,2]", "int32[4]{0}", "int32[]{1}"}, "[?,4,2]"},
      {"OneHot(a, b, c, c) axis=0", {"int32[?]", "int32[]{4}", "float32[]"}, "[4,?]"},
      {"Mean(a, b) keep_dims=true", {"float32[?,?,2]", "int32[1]{-2}"}, "[?,1,2]"},
      {"ArgMax(a, b)", {"float32[2,?]", "int32[]{1}"}, "[2]"},
      {"TopKV2(a, b)", {"float32[?,?]", "int32[]{2}"}, "[?,2]"},
      {"Where(a)", {"bool[2,2]"}, "[?,2]"},
      {"SpaceToBatchND(a, b, c)",
       {"float32[1,?,4,2]", "int32[2]{3,2}", "int32[2,2]{0}"},
       "[6,?,2,2]"},
      {"DepthToSpace(a) block_size=2", {"float32[?,2,?,8]"}, "[?,4,?,2]"},
      {"Shape(a)", {"float32[?,?]"}, "[2]"},
  };
  return *examples;
}

TEST(StandardOpsTest, InferWhatPartialShapesSettle) {
  for (const Example& example : ShapeExamples()) {
    FunctionLibrary library(StandardOps());
    EXPECT_EQ(InferredShape(*ParseGraph(GraphOf(example), library)).ToString(), example.expected)
        << example.node;
  }
}

TEST(StandardOpsTest, KnowingLessNeverContradictsARun) {
  std::mt19937 random(1);
  for (const Example& example : ShapeExamples()) {
    SCOPED_TRACE(example.node);
    FunctionLibrary library(StandardOps());
    const std::unique_ptr<Region> region = ParseGraph(GraphOf(example), library);
    std::vector<Tensor> inputs;
    for (const Node* argument : region->arguments) {
      Shape shape = argument->attrs["shape"].shape();
      for (int axis = 0; axis < shape.rank(); ++axis) {
        if (shape.dim(axis) == kUnknownDim) shape.set_dim(axis, 3);
      }
      inputs.push_back(RandomTensor(argument->output_types[0], shape, random));
    }
    const auto outputs = TestModel(*region, library, {.optimize = false}).Run(inputs);
    // Some examples need other sizes than 3.
    if (!outputs.ok()) continue;
    for (int trial = 0; trial < 30; ++trial) {
      for (size_t i = 0; i < inputs.size(); ++i) {
        Shape shape = inputs[i].shape();
        for (int axis = 0; axis < shape.rank(); ++axis) {
          if (random() % 3 == 0) shape.set_dim(axis, kUnknownDim);
        }
        region->arguments[i]->attrs.Set("shape", random() % 8 == 0 ? Shape::UnknownRank() : shape);
      }
      const Shape inferred = InferredShape(*region);
      ASSERT_TRUE(Compatible(inferred, outputs->at(0).shape())) << inferred.ToString();
    }
  }
}

TEST(StandardOpsTest, StateTheRuleAndTheActualValues) {
  for (const Example& example : std::vector<Example>{
           {"AddV2(a, b)",
            {"float32[2]{}", "float32[3]{}"},
            "node 'result' (AddV2): incompatible shapes: [2] and [3]"},
           {"BiasAdd(a, b) data_format=NCHW",
            {"float32[8,7,7,10]{}", "float32[10]{}"},
            "bias [10] must match axis 1 of value [8,7,7,10] in NCHW"},
           {"MatMul(a, a)", {"float32[2,3]{}"}, "cannot multiply [2,3] by [2,3]"},
           {"Conv2D(a, b) strides=[1,0,1,1] padding=SAME",
            {"float32[1,2,2,1]{}", "float32[1,1,1,1]{}"},
            "strides [1,0,1,1] must be 4 positive"},
           {"Reshape(a, b)", {"float32[5]{}", "int32[2]{-1,2}"}, "cannot reshape [5] to [-1,2]"},
           {"Transpose(a, b)", {"float32[2,2]{}", "int32[2]{1,1}"}, "perm [1,1] is no permutation"},
           {"Sum(a, b)", {"float32[2]{}", "int32[]{-2}"}, "axis -2 is outside [-1, 1)"},
           {"Slice(a, b, b)",
            {"float32[3]{}", "int32[1]{2}"},
            "begin [2] and size [2] do not fit in [3]"},
           {"Fill(a, b)", {"int64[2]{4294967296}", "float32[]{}"}, "too many elements"},
           {"Range(a, a, a)", {"int32[]{0}"}, "delta must not be zero"},
           {"FloorDiv(a, a)", {"int32[]{0}"}, "integer division by zero"},
       }) {
    EXPECT_ERROR(CallGraph(GraphOf(example)), InvalidArgument, example.expected);
  }
}

TEST(StandardOpsTest, GiveKnownValues) {
  for (const Example& example : std::vector<Example>{
           {"FloorMod(a, b)", {"int32[2,1]{7,-7}", "int32[2]{3,-3}"}, "int32[2,2]{1 -2 2 -1}"},
           {"AddV2(a, a)", {"uint8[2]{200,1}"}, "uint8[2]{144 2}"},
           {"Mul(a, a)", {"float16[2]{1.5,300}"}, "float16[2]{2.25 inf}"},
           {"Add(a, b)", {"string[]{a}", "string[2]{b,c}"}, R"(string[2]{"ab" "ac"})"},
           {"Cast(a) DstT=int32", {"float32[2]{-1.9,1.9}"}, "int32[2]{-1 1}"},
           {"Select(a, b, c)",
            {"bool[2]{true,false}", "int32[2,2]{1}", "int32[2,2]{2}"},
            "int32[2,2]{1 1 2 2}"},
           {"MirrorPad(a, b) mode=REFLECT",
            {"int32[3]{1,2,3}", "int32[1,2]{2,1}"},
            "int32[6]{3 2 1 2 3 2}"},
           {"Transpose(a, b)",
            {"int32[2,3]{1,2,3,4,5,6}", "int32[2]{1,0}"},
            "int32[3,2]{1 4 2 5 3 6}"},
           {"GatherNd(a, b)", {"int32[2,2]{1,2,3,4}", "int32[2,2]{1,0,0,1}"}, "int32[2]{3 2}"},
           {"ScatterNd(a, b, c)",
            {"int32[2,1]{1}", "int32[2]{4,5}", "int32[1]{3}"},
            "int32[3]{0 9 0}"},
           {"Cumsum(a, b) exclusive=true reverse=true",
            {"int32[3]{1,2,3}", "int32[]{0}"},
            "int32[3]{5 3 0}"},
           {"Max(a, b)", {"float32[0,2]{}", "int32[]{0}"}, "float32[2]{-inf -inf}"},
           {"ArgMax(a, b)", {"float32[3]{1,5,5}", "int32[]{0}"}, "int64[]{1}"},
           {"Einsum(a) equation=ii->", {"float32[2,2]{1,2,3,4}"}, "float32[]{5}"},
           {"AvgPool(a) ksize=[1,1,2,1] strides=[1,1,1,1] padding=SAME",
            {"float32[1,1,2,1]{2,4}"},
            "float32[1,1,2,1]{3 4}"},
           {"ResizeBilinear(a, b) align_corners=true",
            {"float32[1,1,2,1]{2,4}", "int32[2]{1,3}"},
            "float32[1,1,3,1]{2 3 4}"},
           {"UnsortedSegmentSum(a, b, c)",
            {"int32[3]{1,2,4}", "int32[3]{1,-1,1}", "int32[]{2}"},
            "int32[2]{0 5}"},
       }) {
    EXPECT_EQ(CallGraph(GraphOf(example)), example.expected) << example.node;
  }
}

}  // namespace

}  // namespace runnel
