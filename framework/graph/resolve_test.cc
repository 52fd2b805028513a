#include "framework/graph/resolve.h"

#include <cmath>

#include "framework/graph/function.h"
#include "framework/graph/graph_builder.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

using Types = std::vector<DataType>;
using enum DataType;

TEST(AttrTest, AnAbsentAttributeOrOneOfAnotherKindReadsAsZero) {
  const AttrMap attrs = {{"text", "abc"}};
  EXPECT_EQ(attrs["absent"].integer(), 0);
  EXPECT_EQ(attrs["absent"].text(), "");
  EXPECT_TRUE(attrs["text"].integers().empty());
  EXPECT_TRUE(attrs["text"].functions().empty());
}

TEST(AttrTest, AMapIsSortedAndHoldsTheLastValueSet) {
  AttrMap attrs = {{"z", 1},
                   {"list", std::vector<int64_t>{1, 2}},
                   {"gone", true},
                   {"f", FunctionRef{"g", {{"T", AttrValue::Placeholder("U")}}}}};
  attrs.Set("z", Shape{kUnknownDim});
  attrs.Erase("gone");
  EXPECT_EQ(attrs.ToString(), "f=g{T=$U} list=[1,2] z=[?]");
}

TEST(AttrTest, EqualityIsByKindAndBits) {
  EXPECT_TRUE(AttrValue(NAN) == AttrValue(NAN));
  EXPECT_FALSE(AttrValue(0.0F) == AttrValue(-0.0F));
  EXPECT_FALSE(AttrValue(1) == AttrValue(true));
  EXPECT_FALSE(AttrValue("T") == AttrValue::Placeholder("T"));
  EXPECT_TRUE(AttrValue(Types()) == AttrValue(std::vector<float>()));
  const auto literal = [](const char* text) { return AttrValue(Literal::Of(ParseTensor(text))); };
  EXPECT_TRUE(literal("string[2]{a,b}") == literal("string[2]{a,b}"));
  EXPECT_FALSE(literal("int32[2]{0}") == literal("float32[2]{0}"));
  EXPECT_FALSE(literal("int32[2]{0}") == literal("int32[1,2]{0}"));
}

class ResolveTest : public ::testing::Test {
 protected:
  ResolveTest() {
    ops_.Define("Mix",
                "(values: N * T, rest: list Tin, axis: int32) -> (state: ref T, copies: N * T)")
        .Attrs({"T: floating = float32", "mode: {A, B} = B", "sizes: list(int) = [1, 2]"});
    ops_.Define("Sum", "(terms: N * T) -> (sum: T)");
  }

  Node& Resolved(const AttrMap& attrs) {
    Node& node = *graph_.Add("mix", "Mix");
    node.attrs = {{"N", 2}, {"Tin", Types{kBool, kString}}};
    for (const auto& [name, value] : attrs) node.attrs.Set(name, value);
    Resolve(node, ops_.Find("Mix"));
    return node;
  }

  OpRegistry ops_;
  Graph graph_;
};

TEST_F(ResolveTest, AddsDefaultsAndExpandsLists) {
  const Node& node = Resolved({{"_unknown", 5}});
  ASSERT_OK(node.status);
  EXPECT_EQ(node.attrs.ToString(),
            R"(N=2 T=float32 Tin=[bool,string] _unknown=5 mode="B" sizes=[1,2])");
  EXPECT_EQ(node.input_types, (Types{kFloat32, kFloat32, kBool, kString, kInt32}));
  EXPECT_EQ(node.num_outputs(), 3);
  const ArgPosition position = LocateArg(node.def->inputs, node.attrs, 3);
  EXPECT_EQ(position.arg->name, "rest");
  EXPECT_EQ(position.offset, 1);
  EXPECT_EQ(LocateArg(node.def->inputs, node.attrs, 5).arg, nullptr);
  EXPECT_TRUE(IsRefOutput(node, 0));
  EXPECT_FALSE(IsRefOutput(node, 1));
}

TEST_F(ResolveTest, NamesTheAttributeThatIsWrong) {
  EXPECT_ERROR(Resolved({{"T", kInt32}}).status, InvalidArgument, "'T' cannot be int32");
  EXPECT_ERROR(Resolved({{"mode", "C"}}).status, InvalidArgument, "must be one of A, B");
  EXPECT_ERROR(Resolved({{"sizes", 1}}).status, InvalidArgument,
               "'sizes' must be list(int), but is int");
  EXPECT_ERROR(Resolved({{"N", -1}}).status, InvalidArgument, "'N' is -1");
  EXPECT_ERROR(Resolved({{"N", int64_t{1} << 40}}).status, InvalidArgument, "outside [0, 1048576]");
  AttrMap none;
  EXPECT_ERROR(CompleteAttrs(*ops_.Find("Sum"), none), InvalidArgument, "'N' is missing");
}

TEST_F(ResolveTest, AnOpaqueAttributeMattersOnlyIfTheOpDeclaresIt) {
  const AttrValue opaque = AttrValue::Opaque("", absl::UnimplementedError("too new"));
  EXPECT_OK(Resolved({{"_hint", opaque}}).status);
  EXPECT_ERROR(Resolved({{"mode", opaque}}).status, Unimplemented, "attribute 'mode': too new");
}

TEST_F(ResolveTest, TheBuilderInfersAttributesAndKeepsMistakesInTheNode) {
  Node& source = Resolved({{"T", kFloat64}});
  GraphBuilder builder(graph_, ops_, &source);
  Node& sum = *builder.AddNode("Sum", {source.output(1), source.output(2)});
  EXPECT_EQ(sum.Describe(), "node 'mix/Sum' (Sum)");
  EXPECT_EQ(sum.attrs.ToString(), "N=2 T=float64");
  EXPECT_OK(CheckInputs(sum));
  sum.inputs[1] = Resolved({}).output(1);
  EXPECT_ERROR(CheckInputs(sum), InvalidArgument,
               "input 1 must be float64, but 'mix:1' is float32");
  sum.inputs[1] = source.output(3);
  EXPECT_ERROR(CheckInputs(sum), InvalidArgument, "that node has 3 outputs");
  sum.inputs.pop_back();
  EXPECT_ERROR(CheckInputs(sum), InvalidArgument, "takes 2 inputs, but has 1");
  EXPECT_ERROR(builder.AddNode("Novel", {})->status, Unimplemented,
               "no op or function named Novel");
}

TEST_F(ResolveTest, ALibraryTakesTheSameFunctionTwiceButNotAnotherOfItsName) {
  const auto identity = [](DataType dtype) {
    Function function;
    function.signature.name = "f";
    function.signature.inputs = {{"x", dtype}};
    function.signature.outputs = {{"y", dtype}};
    function.results["y"] = "x";
    return function;
  };
  FunctionLibrary library(ops_);
  EXPECT_OK(library.Add(identity(kInt32)));
  EXPECT_OK(library.Add(identity(kInt32)));
  EXPECT_ERROR(library.Add(identity(kFloat32)), InvalidArgument,
               "two different functions are named 'f'");
  EXPECT_EQ(library.UnusedName("f"), "f_1");
  EXPECT_EQ(library.UnusedName("Sum"), "Sum_1");
}

}  // namespace

}  // namespace runnel
