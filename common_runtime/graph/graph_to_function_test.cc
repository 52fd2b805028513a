#include "common_runtime/graph/graph_to_function.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common_runtime/graph/instantiate.h"
#include "framework/ops/standard_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/random_graph.h"

namespace runnel {
namespace {

std::string Describe(const std::vector<ArgDef>& args) {
  return absl::StrJoin(args, ", ", [](std::string* out, const ArgDef& arg) {
    absl::StrAppend(out, arg.name, ": ",
                    arg.type_attr.empty() ? DataTypeName(arg.type) : arg.type_attr);
  });
}

class GraphToFunctionTest : public ::testing::Test {
 protected:
  void Parse(std::string_view text) { region_ = ParseGraph(text, library_); }

  Node* Find(std::string_view name) const {
    const std::vector<Node*> nodes = region_->graph.nodes();
    return *std::ranges::find(nodes, name, &Node::name);
  }

  absl::StatusOr<Function> Whole() const { return GraphToFunction("f", Subgraph::Of(*region_)); }

  // The function's signature, nodes and results, one a line.
  std::string WholeText() const {
    const Function function = Whole().value();
    std::string text = absl::StrCat("(", Describe(function.signature.inputs), ") -> (",
                                    Describe(function.signature.outputs), ")\n");
    for (const NodeDef& node : function.nodes)
      absl::StrAppend(&text, node.name, " = ", node.op, "(", absl::StrJoin(node.inputs, ", "),
                      ")\n");
    for (const auto& [name, tensor] : function.results)
      absl::StrAppend(&text, name, " is ", tensor, "\n");
    for (const auto& [name, node] : function.control_results)
      absl::StrAppend(&text, name, " runs ", node, "\n");
    return text;
  }

  FunctionLibrary library_{StandardOps()};
  std::unique_ptr<Region> region_;
};

TEST_F(GraphToFunctionTest, NamesAreNormalizedAndUnique) {
  Parse(R"(
    9In/Put = Arg float32
    in_put = Arg float32
    123 = Arg int32
    _sum! = AddV2(9In/Put, in_put)
    sum_ = Neg(_sum!)
    return sum_, sum_, 123)");
  EXPECT_EQ(WholeText(), Dedent(R"(
    (in_put: float32, in_put_0: float32, unknown: int32) -> (sum__1: float32, sum__2: float32, unknown_0: int32)
    sum_ = AddV2(in_put, in_put_0)
    sum__0 = Neg(sum_:z:0)
    sum__1 is sum__0:y:0
    sum__2 is sum__0:y:0
    unknown_0 is unknown)"));
}

TEST_F(GraphToFunctionTest, InputsNameTheOutputArgumentAndControlInputsAreSorted) {
  Parse(R"(
    x = Arg float32
    rows = Unpack(x) num=3
    k = Const int32[]{1}
    top = TopKV2(rows:2, k, ^x, ^rows, ^k, ^rows)
    return top:1, ^rows)");
  EXPECT_EQ(WholeText(), Dedent(R"(
    (x: float32) -> (top_0: int32)
    k = Const()
    rows = Unpack(x)
    top = TopKV2(rows:output:2, k:output:0, ^k, ^rows, ^x)
    top_0 is top:indices:0
    rows runs rows)"));
}

TEST_F(GraphToFunctionTest, BackEdgesSurvive) {
  Parse(R"(
    x = Arg int32
    merge = Merge(x, next)
    next = NextIteration(merge)
    return merge)");
  EXPECT_CONTAINS(WholeText(),
                  "merge = Merge(x, next:output:0)\nnext = NextIteration(merge:output:0)");
}

TEST_F(GraphToFunctionTest, KeepsDevicesButNotColocation) {
  Parse("x = Arg float32\ny = Neg(x)\nreturn y");
  Find("y")->device = "/device:GPU:1";
  Find("y")->attrs.Set("_class", std::vector<std::string>{"loc:@x"});
  const NodeDef node = Whole()->nodes.at(0);
  EXPECT_EQ(node.device, "/device:GPU:1");
  EXPECT_EQ(node.attrs.ToString(), "T=float32");
}

TEST_F(GraphToFunctionTest, InfersStatefulness) {
  const auto is_stateful = [&](std::string_view node) {
    Parse(absl::StrCat("v = Arg resource\np = Arg bool\ny = ", node, "\nreturn ^y"));
    return Whole()->signature.is_stateful;
  };
  EXPECT_FALSE(is_stateful("LogicalNot(p)"));
  EXPECT_TRUE(is_stateful("ReadVariableOp(v) dtype=int32"));
  EXPECT_TRUE(is_stateful("Assert(p, p)"));
}

TEST_F(GraphToFunctionTest, PlaceholdersRiseIntoTheSignatureAndAreFilledOnInstantiation) {
  Parse(R"(
    x = Arg float32
    leaky = LeakyRelu(x) alpha=$slope
    squeezed = Squeeze(leaky) squeeze_dims=$axes
    y = Cast(squeezed) DstT=$Out
    return y)");
  const Function function = Whole().value();
  EXPECT_EQ(absl::StrJoin(function.signature.attrs, ", ",
                          [](std::string* out, const AttrDef& attr) {
                            absl::StrAppend(out, attr.name, ": ",
                                            AttrTypeName(attr.kind, attr.is_list));
                          }),
            "Out: type, axes: list(int), slope: float");
  EXPECT_EQ(Describe(function.signature.outputs), "y_0: Out");

  ASSERT_OK(library_.Add(function));
  FunctionRef call = {"f", {{"slope", 0.5F}, {"axes", std::vector<int64_t>{1}}}};
  EXPECT_ERROR(Instantiate(library_, call), InvalidArgument,
               "function 'f': attribute 'Out' is missing");
  call.attrs.Set("Out", DataType::kInt8);
  const std::unique_ptr<Region> body = Instantiate(library_, call).value();
  EXPECT_EQ(body->results()[0].dtype(), DataType::kInt8);
  EXPECT_CONTAINS(PrintGraph(*body), "LeakyRelu(n0) alpha=0.5");
  EXPECT_CONTAINS(PrintGraph(*body), "squeeze_dims=[1]");
}

TEST_F(GraphToFunctionTest, APlaceholderHasOneKind) {
  Parse("x = Arg float32\ny = LeakyRelu(x) alpha=$a\nz = Cast(y) DstT=$a\nreturn z");
  EXPECT_ERROR(Whole(), InvalidArgument, "placeholder 'a' stands for attributes of two kinds");
}

TEST_F(GraphToFunctionTest, AnErrorNamesTheNode) {
  Parse("x = Arg float32\nfirst = Neg(x)\ngate = NoOp\nsum = AddV2(x, first, ^gate)\nreturn sum");
  Node *x = Find("x"), *first = Find("first"), *gate = Find("gate"), *sum = Find("sum");
  EXPECT_ERROR(GraphToFunction("f", {{sum, gate}, {x->output()}}), InvalidArgument,
               "node 'sum' (AddV2): 'first' is neither in the function nor one of its inputs");
  EXPECT_ERROR(GraphToFunction("f", {{sum, first}, {x->output()}}), InvalidArgument,
               "node 'sum' (AddV2): control input 'gate'");
  EXPECT_ERROR(GraphToFunction("f", {{}, {x->output(), x->output()}}), InvalidArgument,
               "'x' is listed twice");
  EXPECT_ERROR(GraphToFunction("f", {{first}, {x->output()}, {first->output(1)}}), InvalidArgument,
               "node 'first' (Neg) has no output 1");
  EXPECT_ERROR(GraphToFunction("f", {{}, {}, {}, {gate}}), InvalidArgument,
               "control output node 'gate'");
  sum->inputs.pop_back();
  EXPECT_ERROR(Whole(), InvalidArgument, "node 'sum' (AddV2): input 1 has no edge");
}

TEST_F(GraphToFunctionTest, ShufflingARandomGraphGivesTheSameBytes) {
  for (int seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    library_ = FunctionLibrary(StandardOps());
    Parse(RandomGraph(random));
    const std::string bytes = SerializeFunction(Whole().value());
    std::vector<Node*> nodes = region_->graph.nodes();
    std::ranges::shuffle(nodes, random);
    region_->graph.Keep(nodes);
    for (Node* node : nodes) std::ranges::shuffle(node->control_inputs, random);
    ASSERT_TRUE(SerializeFunction(Whole().value()) == bytes) << "seed " << seed;
  }
}

}  // namespace

}  // namespace runnel
