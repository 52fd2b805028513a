#include <random>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "testing/expect.h"
#include "testing/test_pipeline.h"

namespace runnel {

// The expected elements are TensorFlow's.
namespace {

// `checked` fails on multiples of 3. The dataset `r` counts to 7.
constexpr std::string_view kPrelude = R"(
  function add
    x = Arg int64
    y = Arg int64
    z = AddV2(x, y)
    return z
  function twice
    x = Arg int64
    y = AddV2(x, x)
    return y
  function parity
    x = Arg int64
    y = FloorMod(x, 2)
    return y
  function small
    x = Arg int64
    y = Less(x, 3)
    return y
  function checked
    x = Arg int64
    rest = FloorMod(x, 3)
    q = FloorDiv(x, rest)
    y = Maximum(x, q)
    return y
  function iota
    x = Arg int64
    y = Range(0, x, 1)
    return y
  function up_to
    x = Arg int64
    y = RangeDataset(0, x, 1)
    return y
  function joined
    window = Arg variant
    y = BatchDataset(window, 99)
    return y
  r = RangeDataset(0, 7, 1)
)";

std::string Of(std::string_view graph, std::string_view element = "int64[]") {
  return Elements(absl::StrCat(kPrelude, graph), element);
}

std::string Result(std::string_view graph) {
  return CallGraph(SpellOut(absl::StrCat(kPrelude, graph, "\nreturn out")));
}

TEST(SourceTest, GivesRanges) {
  EXPECT_EQ(Of("d = RangeDataset(5, -4, -3)"), "5 2 -1 ");
  EXPECT_EQ(Of("d = RangeDataset(5, 1, 1)"), "");
  EXPECT_EQ(Of("d = RangeDataset(0, 2, 1) output_types=[float32]", "float32[]"), "0 1 ");
  EXPECT_ERROR(Of("d = RangeDataset(0, 2, 0)"), InvalidArgument, "step must not be zero");
}

TEST(SourceTest, GivesTensorsAndTheirRows) {
  const std::string tensors = "a = Const int64[2,2]{1,2,3,4}\nb = Const string[2]{x,y}\n";
  EXPECT_EQ(Of(tensors + "d = TensorSliceDataset(a, b)", "int64[2] string[]"),
            R"({1 2}:"x" {3 4}:"y" )");
  EXPECT_EQ(Of(tensors + "d = TensorDataset(b, 1)", "string[2] int64[]"), R"({"x" "y"}:1 )");
  EXPECT_EQ(Of("d = ListDataset(4, 5, 6)"), "4 5 6 ");
  EXPECT_ERROR(Of("a = Const int64[2]{}\nb = Const int64[3]{}\nd = TensorSliceDataset(a, b)"),
               InvalidArgument, "number of rows");
}

TEST(SourceTest, OwnsWhatItWasFed) {
  TestModel model(SpellOut(R"(x = Arg int64[?]
                              d = TensorSliceDataset(x)
                              return d)"));
  Tensor fed = Tensor::Of<int64_t>({1}, {5});
  const Tensor dataset = model.Run({fed}).value()[0];
  *fed.data<int64_t>() = 6;
  TestModel reader(SpellOut(R"(d = Arg variant[]
                               x = DatasetToSingleElement(d) output_shapes=[[]]
                               return x)"));
  EXPECT_EQ(reader.Run({dataset}).value()[0].IntAt(0), 5);
}

TEST(SequenceTest, TakesSkipsRepeatsAndJoins) {
  EXPECT_EQ(Of("a = SkipDataset(r, 2)\nb = TakeDataset(a, 2)\nd = RepeatDataset(b, 2)"),
            "2 3 2 3 ");
  EXPECT_EQ(Of("a = SkipDataset(r, -1)\nd = RepeatDataset(a, -1)"), "");
  EXPECT_EQ(Of("a = ShardDataset(r, 3, 1)\nd = ConcatenateDataset(a, a)"), "1 4 1 4 ");
  EXPECT_EQ(Of("a = SkipDataset(r, 5)\nd = ZipDataset(r, a) output_types=[int64,int64]",
               "int64[] int64[]"),
            "0:5 1:6 ");
  EXPECT_EQ(Of(R"(a = MapDataset(r) f=parity
                  b = TakeDataset(r, 1)
                  d = DirectedInterleaveDataset(a, b, r))"),
            "0 0 1 2 ");
}

TEST(SequenceTest, PassesOverHints) {
  for (const char* hint :
       {"PrefetchDataset(r, -1)", "OptionsDataset(r) serialized_options=", "FinalizeDataset(r)",
        "ModelDataset(r)", "RewriteDataset(r, 'x')", "OptimizeDataset(r, 'x')",
        "OptimizeDatasetV2(r, 'x', 'y', 'z')", "AssertNextDataset(r, 'x')",
        "AssertPrevDataset(r, 'x')", "NonSerializableDataset(r)",
        "MaxIntraOpParallelismDataset(r, 1)", "ExperimentalMaxIntraOpParallelismDataset(r, 1)",
        "PrivateThreadPoolDataset(r, 1)", "ExperimentalPrivateThreadPoolDataset(r, 1)",
        "WrapDatasetVariant(r)", "UnwrapDatasetVariant(r)", "AssertCardinalityDataset(r, 7)"})
    EXPECT_EQ(Of(absl::StrCat("d = ", hint)), "0 1 2 3 4 5 6 ") << hint;
  EXPECT_CONTAINS(Of("d = AssertCardinalityDataset(r, 2)"), "0 1 FAILED_PRECONDITION");
}

TEST(SequenceTest, GoesOnAfterAnError) {
  EXPECT_EQ(Of("d = MapDataset(r) f=checked"),
            "INVALID_ARGUMENT 1 2 INVALID_ARGUMENT 4 5 INVALID_ARGUMENT ");
  for (const char* op : {"IgnoreErrorsDataset", "ExperimentalIgnoreErrorsDataset"})
    EXPECT_EQ(Of(absl::StrCat("a = MapDataset(r) f=checked\nd = ", op, "(a)")), "1 2 4 5 ");
}

TEST(SequenceTest, KnowsItsCardinality) {
  const auto cardinality = [](std::string_view line) {
    return Result(absl::StrCat("d = ", line, "\nout = DatasetCardinality(d)"));
  };
  EXPECT_EQ(cardinality("RepeatDataset(r, -1)"), "int64[]{-1}");
  EXPECT_EQ(cardinality("FilterDataset(r) predicate=small"), "int64[]{-2}");
  EXPECT_EQ(cardinality("MapDataset(r) f=twice"), "int64[]{-2}");
  EXPECT_EQ(Result("out = ExperimentalDatasetCardinality(r)"), "int64[]{7}");
}

TEST(SequenceTest, CountsWhatRandomPipelinesGive) {
  std::mt19937 random(1);
  const auto upto = [&](int most) { return 1 + random() % most; };
  for (int trial = 0; trial < 40; ++trial) {
    std::string graph = "d0 = TakeDataset(r, 6)\n";
    for (int i = 1; i <= 3; ++i) {
      const std::string stages[] = {absl::StrCat("TakeDataset($, ", upto(9), ")"),
                                    absl::StrCat("SkipDataset($, ", upto(3), ")"),
                                    absl::StrCat("ShardDataset($, 3, ", upto(3) - 1, ")"),
                                    absl::StrCat("RepeatDataset($, ", upto(3) - 1, ")"),
                                    absl::StrCat("BatchDatasetV2($, ", upto(3), ", true)"),
                                    absl::StrCat("WindowDataset($, ", upto(3), ", ", upto(3), ", ",
                                                 upto(2), ", ", upto(2) == 1 ? "true)" : "false)")};
      std::string stage = stages[random() % std::size(stages)];
      absl::StrAppend(&graph, "d", i, " = ",
                      stage.replace(stage.find('$'), 1, absl::StrCat("d", i - 1)), "\n");
    }
    const std::string counting = absl::StrCat(
        "function count\nn = Arg int64\nx = Arg ",
        absl::StrContains(graph, "Window") ? "variant" : "int64", "\nm = AddV2(n, 1)\nreturn m\n",
        kPrelude, graph,
        "out = ReduceDataset(d3, 0) f=count Targuments=[] output_shapes=[[]]\nreturn out");
    EXPECT_EQ(CallGraph(SpellOut(counting)), Result(graph + "out = DatasetCardinality(d3)"))
        << graph;
  }
}

TEST(MapTest, CallsItsFunctionWithWhatItCaptured) {
  for (const char* map : {"MapDataset(r, 10)", "ExperimentalMapDataset(r, 10)",
                          "ParallelMapDatasetV2(r, 10, -1)", "ParallelMapDataset(r, 10, two)"})
    EXPECT_EQ(Of(absl::StrCat("two = Const int32[]{2}\nd = ", map, " f=add")),
              "10 11 12 13 14 15 16 ");
  for (const char* op : {"MapAndBatchDataset", "ExperimentalMapAndBatchDataset"})
    EXPECT_EQ(Of(absl::StrCat("d = ", op, "(r, 3, 2, true) f=twice"), "int64[3]"),
              "{0 2 4} {6 8 10} ");
  EXPECT_CONTAINS(Of("d = MapDataset(r) f=add"), "INVALID_ARGUMENT");
}

TEST(MapTest, KeepsOrderAndErrorsOnSeveralThreads) {
  const auto run = [](std::string_view map) {
    return Elements(absl::StrCat(R"(function slow
                                      x = Arg int64
                                      many = Range(x, 200000, 1)
                                      axis = Const int32[]{0}
                                      total = Sum(many, axis)
                                      rest = FloorMod(x, 5)
                                      y = FloorDiv(total, rest)
                                      return y
                                    r = RangeDataset(1, 24, 1)
                                    d = )",
                                 map, " f=slow"),
                    "int64[]", {.threads = 3});
  };
  EXPECT_CONTAINS(run("MapDataset(r)"), "19999900000 9999949999 ");
  EXPECT_EQ(run("ParallelMapDatasetV2(r, -1)"), run("MapDataset(r)"));
}

TEST(MapTest, FiltersAndScans) {
  EXPECT_EQ(Of("a = RepeatDataset(r, 2)\nd = FilterDataset(a) predicate=small"), "0 1 2 0 1 2 ");
  for (const char* stage :
       {"ParallelFilterDataset(r, 2)", "TakeWhileDataset(r)", "ExperimentalTakeWhileDataset(r)"})
    EXPECT_EQ(Of(absl::StrCat("d = ", stage, " predicate=small")), "0 1 2 ");
  for (const char* op : {"UniqueDataset", "ExperimentalUniqueDataset"})
    EXPECT_EQ(Of(absl::StrCat("a = MapDataset(r) f=parity\nd = ", op, "(a)")), "0 1 ");
  for (const char* op : {"ScanDataset", "ExperimentalScanDataset"}) {
    EXPECT_EQ(Elements(absl::StrCat(R"(function step
                                         state = Arg int64
                                         x = Arg int64
                                         factor = Arg int64
                                         sum = AddV2(state, x)
                                         y = Mul(state, factor)
                                         return sum, y
                                       r = RangeDataset(1, 5, 1)
                                       d = )",
                                    op, "(r, 0, 10) f=step")),
              "0 10 30 60 ");
  }
}

TEST(BatchTest, JoinsAndCuts) {
  for (const char* batch : {"BatchDataset(r, 3)", "BatchDatasetV2(r, 3, false)",
                            "ParallelBatchDataset(r, 3, 2, false)"})
    EXPECT_EQ(Of(absl::StrCat("d = ", batch), "int64[?]"), "{0 1 2} {3 4 5} {6} ");
  for (const char* op : {"UnbatchDataset", "ExperimentalUnbatchDataset"})
    EXPECT_EQ(Of(absl::StrCat("a = BatchDatasetV2(r, 3, true)\nd = ", op, "(a)")), "0 1 2 3 4 5 ");
  EXPECT_EQ(Of(R"(a = BatchDataset(r, 4)
                  sizes = Const int64[2]{1,2}
                  d = RebatchDatasetV2(a, sizes, false))",
               "int64[?]"),
            "{0} {1 2} {3} {4 5} {6} ");
  EXPECT_CONTAINS(Of("a = MapDataset(r) f=iota\nd = BatchDataset(a, 2)", "int64[?,?]"),
                  "INVALID_ARGUMENT");
  EXPECT_ERROR(Of("d = BatchDataset(r, 0)"), InvalidArgument, "batch_size is 0");
}

TEST(BatchTest, Pads) {
  const std::string rows = "t = TakeDataset(r, 4)\na = MapDataset(t) f=iota\n";
  EXPECT_EQ(Of(rows + "s = Const int64[1]{-1}\nd = PaddedBatchDataset(a, 3, s, 9)", "int64[?,?]"),
            "{9 9 0 9 0 1} {0 1 2} ");
  EXPECT_EQ(
      Of(rows + "s = Const int64[1]{2}\nd = PaddedBatchDatasetV2(a, 2, s, 9, true)", "int64[2,2]"),
      "{9 9 0 9} DATA_LOSS ");
  for (const char* op : {"DenseToSparseBatchDataset", "ExperimentalDenseToSparseBatchDataset"}) {
    EXPECT_EQ(Result(absl::StrCat(rows, "s = Const int64[1]{5}\nd = ", op, R"((a, 9, s)
                  packed = DatasetToSingleElement(d) output_types=[variant] output_shapes=[[3]]
                  sparse = DeserializeSparse(packed) dtype=int64
                  out = Identity(sparse:1))")),
              "int64[6]{0 0 1 0 1 2}");
  }
}

TEST(BatchTest, SlidesWindows) {
  EXPECT_EQ(Of("w = WindowDataset(r, 3, 2, 2, false)\nd = FlatMapDataset(w) f=joined", "int64[?]"),
            "{0 2 4} {2 4 6} {4 6} {6} ");
  EXPECT_EQ(Of("d = SlidingWindowDataset(r, 2, 3, 1)", "int64[2]"), "{0 1} {3 4} ");
}

TEST(NestingTest, Interleaves) {
  EXPECT_EQ(Of("a = TakeDataset(r, 4)\nd = FlatMapDataset(a) f=up_to"), "0 0 1 0 1 2 ");
  for (const char* stage :
       {"InterleaveDataset(a, 2, 2)", "ParallelInterleaveDataset(a, 2, 2, false, 1, 1)",
        "ExperimentalParallelInterleaveDataset(a, 2, 2, false, 1, 1)",
        "ParallelInterleaveDatasetV2(a, 2, 2, 2)", "ParallelInterleaveDatasetV3(a, 2, 2, 2)",
        "ParallelInterleaveDatasetV4(a, 2, 2, 1, 1, 2)",
        "LegacyParallelInterleaveDatasetV2(a, 2, 2, 1, 1)"})
    EXPECT_EQ(Of(absl::StrCat("a = ListDataset(3, 5, 1)\nd = ", stage, " f=up_to")),
              "0 1 0 1 2 2 3 0 4 ");
}

TEST(NestingTest, Groups) {
  const std::string functions = R"(function batched
                                     key = Arg int64
                                     window = Arg variant
                                     y = BatchDataset(window, 99)
                                     return y
                                   function size
                                     key = Arg int64
                                     y = AddV2(key, 2)
                                     return y)";
  for (const char* era : {"", "Experimental"}) {
    EXPECT_EQ(Elements(absl::StrCat(functions, kPrelude, "d = ", era,
                                    "GroupByWindowDataset(r) key_func=parity reduce_func=batched "
                                    "window_size_func=size"),
                       "int64[?]"),
              "{0 2} {1 3 5} {4 6} ");
    EXPECT_EQ(Of(absl::StrCat("d = ", era,
                              "GroupByReducerDataset(r) key_func=parity init_func=twice "
                              "reduce_func=add finalize_func=twice")),
              "24 22 ");
  }
}

TEST(RandomTest, ShufflesAsTensorFlowDoes) {
  const std::string five = "a = TakeDataset(r, 5)\n";
  const std::string reshuffled = "2 1 0 4 3 1 3 0 2 4 ", same = "0 2 4 3 1 0 2 4 3 1 ";
  for (const char* shuffle :
       {"s = ShuffleDataset(a, 3, 3, 4)",
        "g = DummySeedGenerator\ns = ShuffleDatasetV3(a, 3, 3, 4, g)",
        "g = AnonymousSeedGenerator(3, 4, true)\nx = DeleteSeedGenerator(g, g:1)\n"
        "s = ShuffleDatasetV2(a, 3, g)",
        "g = AnonymousRandomSeedGenerator(3, 4)\nx = DeleteRandomSeedGenerator(g, g:1)\n"
        "s = ShuffleDatasetV2(a, 3, g)"})
    EXPECT_EQ(Of(absl::StrCat(five, shuffle, "\nd = RepeatDataset(s, 2)")), reshuffled);
  EXPECT_EQ(Of(five + "d = ShuffleAndRepeatDataset(a, 3, 3, 4, 2)"), reshuffled);
  EXPECT_EQ(Of(five + "g = DummySeedGenerator\nd = ShuffleAndRepeatDatasetV2(a, 3, 3, 4, 2, g) "
                      "reshuffle_each_iteration=false"),
            same);
}

TEST(RandomTest, DrawsAsTensorFlowDoes) {
  EXPECT_EQ(Of("a = RangeDataset(0, 20, 1)\nrate = Const float32[]{0.4}\n"
               "d = SamplingDataset(a, rate, 3, 4)"),
            "1 6 8 10 13 15 16 17 ");
  for (const char* source : {"RandomDataset(87654321, 7)", "ExperimentalRandomDataset(87654321, 7)",
                             "RandomDatasetV2(87654321, 7, g)"})
    EXPECT_EQ(Of(absl::StrCat("g = DummySeedGenerator\na = ", source, "\nd = TakeDataset(a, 2)")),
              "1992159687 3200305987 ");
}

TEST(RandomTest, CachesOnePass) {
  for (const char* cache :
       {"c = CacheDataset(s, '')", "m = DummyMemoryCache\nc = CacheDatasetV2(s, '', m)",
        "m = AnonymousMemoryCache\nx = DeleteMemoryCache(m, m:1)\nc = CacheDatasetV2(s, '', m)"}) {
    const std::string text =
        Of(absl::StrCat("s = ShuffleDataset(r, 7, 0, 0)\n", cache, "\nd = RepeatDataset(c, 2)"));
    ASSERT_EQ(text.size(), 28);
    EXPECT_EQ(text.substr(0, 14), text.substr(14));
  }
  EXPECT_ERROR(Of("d = CacheDataset(r, 'file')"), Unimplemented, "no cache in a file");
}

TEST(RandomTest, StartsASeededFunctionAfreshOnEachPass) {
  TestModel model(SpellOut(R"(function noise
                                sum = Arg float32
                                x = Arg int64
                                shape = Const int32[0]{}
                                u = RandomUniform(shape) dtype=float32 seed=1 seed2=2
                                y = Sub(u, sum)
                                return y
                              r = RangeDataset(0, 2, 1)
                              zero = Const float32[]{0}
                              out = ReduceDataset(r, zero) f=noise Tstate=[float32] Targuments=[] )"
                           R"(output_types=[float32] output_shapes=[[]]
                              return out)"));
  const std::string first = model.Call();
  EXPECT_CONTAINS(first, "float32[]{");
  EXPECT_NE(first, "float32[]{0}");
  EXPECT_EQ(model.Call(), first);
}

}  // namespace
}  // namespace runnel
