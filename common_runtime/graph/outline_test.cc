#include "common_runtime/graph/outline.h"

#include <algorithm>
#include <random>

#include "common_runtime/graph/order.h"
#include "framework/ops/standard_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/random_graph.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

class OutlineTest : public ::testing::Test {
 protected:
  void Parse(std::string_view text) { region_ = ParseGraph(text, library_); }
  Node* At(int line) const { return region_->graph.node(line); }
  absl::StatusOr<Node*> Replace(const Subgraph& subgraph) {
    return ReplaceWithCall(*region_, subgraph, "part", library_);
  }

  // Any run of a topological order can be cut out. This takes one of a random order.
  Subgraph RandomCut(std::mt19937& random) const {
    std::vector<Node*> roots = region_->graph.nodes();
    std::ranges::shuffle(roots, random);
    std::vector<Node*> order = Ancestors(region_->graph, roots);
    std::erase_if(order, [](const Node* node) { return node->def == nullptr; });
    const size_t first = random() % order.size(), count = 1 + random() % (order.size() - first);
    Subgraph cut = {.nodes = {order.begin() + first, order.begin() + first + count}};
    const auto is_inside = [&](Node* node) { return std::ranges::count(cut.nodes, node) > 0; };
    const auto add = [](auto& items, auto item) {
      if (std::ranges::count(items, item) == 0) items.push_back(item);
    };
    for (Node* node : region_->graph.nodes()) {
      for (const Edge& input : node->inputs) {
        if (is_inside(node) != is_inside(input.node))
          add(is_inside(node) ? cut.inputs : cut.outputs, input);
      }
      for (Node* source : node->control_inputs) {
        if (is_inside(source) && !is_inside(node)) add(cut.control_outputs, source);
        if (is_inside(source) || !is_inside(node)) continue;
        // A function can wait for what is outside it only through an input.
        if (source->num_outputs() == 0) return RandomCut(random);
        add(cut.inputs, source->output());
      }
    }
    return cut;
  }

  FunctionLibrary library_{StandardOps()};
  std::unique_ptr<Region> region_;
};

constexpr std::string_view kChain = R"(
  x = Arg float32
  a = Neg(x)
  b = Exp(a)
  c = AddV2(a, b)
  return c, ^b)";

TEST_F(OutlineTest, ReplacesASubgraphByACall) {
  Parse(kChain);
  ASSERT_OK(
      Replace({{At(1), At(2)}, {At(0)->output()}, {At(2)->output(), At(1)->output()}, {At(2)}}));
  EXPECT_EQ(PrintGraph(*region_), Dedent(R"(
    n0 = Arg
    n1 = PartitionedCall(n0)
    n2 = AddV2(n1:1, n1)
    return n2, ^n1)"));
  EXPECT_EQ(library_.Find("part")->nodes.size(), 2);
}

TEST_F(OutlineTest, RefusesABadBoundaryAndChangesNothing) {
  Parse(kChain);
  const std::string before = PrintGraph(*region_);
  Node *x = At(0), *a = At(1), *b = At(2), *c = At(3);
  EXPECT_ERROR(Replace({{a, c}, {x->output(), b->output()}, {a->output(), c->output()}}),
               InvalidArgument, "depends on node 'a' (Neg), which is inside it");
  EXPECT_ERROR(Replace({{a}, {x->output()}}), InvalidArgument, "uses 'a', which is not an output");
  EXPECT_ERROR(Replace({{b}, {a->output()}, {b->output()}}), InvalidArgument,
               "waits for 'b', which is not a control output");
  EXPECT_EQ(PrintGraph(*region_), before);
  EXPECT_TRUE(library_.functions().empty());
}

TEST_F(OutlineTest, RandomCutsOfRandomGraphsKeepTheResults) {
  for (int seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const std::string text = RandomGraph(random, {.dataflow_control = false, .failures = false});
    SCOPED_TRACE(::testing::Message() << "seed " << seed << "\n" << text);
    library_ = FunctionLibrary(StandardOps());
    Parse(text);
    Prune(*region_);
    const std::vector<Tensor> inputs = RandomGraphInputs(random);
    const auto want = TestModel(*region_, library_, {.optimize = false}).Run(inputs);
    ASSERT_OK(want);
    for (int cuts = 0; cuts < 3; ++cuts) {
      Subgraph cut = RandomCut(random);
      const std::string bytes = SerializeFunction(GraphToFunction("f", cut).value());
      std::ranges::shuffle(cut.nodes, random);
      std::ranges::shuffle(cut.control_outputs, random);
      ASSERT_TRUE(SerializeFunction(GraphToFunction("f", cut).value()) == bytes);
      ASSERT_OK(Replace(cut));
      ASSERT_EQ(Difference(TestModel(*region_, library_, {.optimize = false}).Run(inputs), want, 0),
                "");
    }
    ASSERT_EQ(Difference(TestModel(*region_, library_).Run(inputs), want, 1e-3), "");
  }
}

}  // namespace

}  // namespace runnel
