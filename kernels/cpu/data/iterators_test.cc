#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "absl/strings/str_cat.h"
#include "testing/expect.h"
#include "testing/test_pipeline.h"

namespace runnel {
namespace {

using std::chrono_literals::operator""ms;

TEST(IteratorTest, AnonymousOnesGiveElementsAndOptionals) {
  for (const char* iterator : {"it = AnonymousIterator", "it = AnonymousIteratorV3",
                               "it = AnonymousIteratorV2\ngone = DeleteIterator(it, it:1)"}) {
    EXPECT_EQ(CallGraph(SpellOut(absl::StrCat(iterator, R"(
                  d = RangeDataset(4, 6, 1)
                  start = MakeIterator(d, it)
                  a = IteratorGetNextSync(it, ^start) output_shapes=[[]]
                  some = IteratorGetNextAsOptional(it, ^a)
                  none = IteratorGetNextAsOptional(it, ^some)
                  b = OptionalGetValue(some) output_shapes=[[]]
                  more = OptionalHasValue(none)
                  return a, b, more)"))),
              "int64[]{4} int64[]{5} bool[]{false}");
  }
}

TEST(IteratorTest, MustBeInitializedAndStartsOverWhenItIs) {
  TestModel model(SpellOut(R"(it = Iterator shared_name= container=
                              d = RangeDataset(0, 1, 1)
                              start = MakeIterator(d, it)
                              x = IteratorGetNext(it) output_shapes=[[]]
                              return x)"));
  EXPECT_ERROR(model.Call(), FailedPrecondition, "has not been initialized");
  for (int pass = 0; pass < 2; ++pass) {
    ASSERT_OK(model.RunTarget("start"));
    EXPECT_EQ(model.Call(), "int64[]{0}");
    EXPECT_ERROR(model.Call(), OutOfRange, "End of sequence");
  }
}

TEST(IteratorTest, IsChosenByItsStringHandle) {
  for (const char* op : {"IteratorFromStringHandle", "IteratorFromStringHandleV2"}) {
    TestModel model(SpellOut(absl::StrCat(R"(function make
                                               d = RangeDataset(0, 9, 1)
                                               return d
                                             is_real = Arg bool[]
                                             it = OneShotIterator dataset_factory=make
                                             name = IteratorToStringHandle(it)
                                             choice = SelectV2(is_real, name, 'other')
                                             same = )",
                                          op, R"((choice)
                                             x = IteratorGetNext(same) output_shapes=[[]]
                                             return x)")));
    EXPECT_EQ(model.Call({"bool[]{true}"}), "int64[]{0}");
    EXPECT_ERROR(model.Call({"bool[]{false}"}), InvalidArgument, "any iterator of this session");
    EXPECT_EQ(model.Call({"bool[]{true}"}), "int64[]{1}");
  }
}

TEST(IteratorTest, RefusesElementsThatAreNotAsDeclared) {
  EXPECT_ERROR(Elements("d = RangeDataset(0, 1, 1)", "string[]"), InvalidArgument,
               "the iterator's elements are");
  EXPECT_EQ(Elements("d = RangeDataset(0, 1, 1)", "int64[2]"), "INVALID_ARGUMENT ");
  EXPECT_ERROR(CallGraph(SpellOut(R"(d = RangeDataset(0, 2, 1)
                                     x = DatasetToSingleElement(d) output_shapes=[[]]
                                     return x)")),
               InvalidArgument, "more than one element");
}

TEST(IteratorTest, ARunSeesWhatAnEarlierRunsFunctionWrites) {
  TestModel model(SpellOut(R"(function store
                                x = Arg int64
                                v = Arg resource
                                write = AssignVariableOp(v, x)
                                return x, ^write
                              v = VarHandleOp dtype=int64 shape=[] shared_name=v
                              init = AssignVariableOp(v, 0)
                              r = RangeDataset(5, 9, 1)
                              d = MapDataset(r, v) f=store
                              it = IteratorV2 shared_name= container=
                              start = MakeIterator(d, it, ^init)
                              x = IteratorGetNext(it) output_shapes=[[]]
                              y = ReadVariableOp(v, ^x) dtype=int64
                              return y)"));
  ASSERT_OK(model.RunTarget("start"));
  EXPECT_EQ(model.Call(), "int64[]{5}");
  EXPECT_EQ(model.Call(), "int64[]{6}");
}

TEST(IteratorTest, FillsATable) {
  EXPECT_EQ(CallGraph(SpellOut(R"(d = ListDataset('a', 1, 'b', 2) output_types=[string,int64]
                                  table = HashTableV2 key_dtype=string value_dtype=int64
                                  fill = InitializeTableFromDataset(table, d)
                                  found = LookupTableFindV2(table, 'b', -1, ^fill)
                                  return found)")),
            "int64[]{2}");
}

std::string Endless(std::string_view stage) {
  return SpellOut(absl::StrCat(R"(one = TensorDataset(1)
                                  all = RepeatDataset(one, -1)
                                  d = )",
                               stage, R"(
                                  x = DatasetToSingleElement(d) output_shapes=[[]]
                                  return x)"));
}

TEST(DatasetLimitsTest, AnEndlessRunTimesOutOrIsCancelled) {
  TestModel model(Endless("UniqueDataset(all)"));
  EXPECT_ERROR(model.Run({}, {{.deadline = DeadlineAfter(20ms)}}), DeadlineExceeded, "");
  std::atomic<bool> cancelled = false;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(20ms);
    cancelled = true;
  });
  EXPECT_ERROR(model.Run({}, {{.cancelled = &cancelled}}), Cancelled, "");
}

TEST(DatasetLimitsTest, BuffersCountAgainstTheBudget) {
  for (const char* stage : {"ShuffleDataset(all, -2, 1, 1)", "BatchDataset(all, 1000000000)",
                            "WindowDataset(all, 1000000000, 1, 1, false)"}) {
    TestModel model(Endless(stage), {.max_memory_bytes = 1 << 20});
    EXPECT_ERROR(model.Run(), ResourceExhausted, "RUNNEL_MAX_MEMORY_MB") << stage;
  }
}

TEST(DatasetLimitsTest, AParallelMapKeepsFewOfItsResults) {
  TestModel model(SpellOut(R"(function megabyte
                                x = Arg int64
                                end = AddV2(x, 131072)
                                y = Range(x, end, 1)
                                return y
                              function count
                                n = Arg int64
                                x = Arg int64
                                m = AddV2(n, 1)
                                return m
                              r = RangeDataset(0, 300, 1)
                              d = ParallelMapDatasetV2(r, -1) f=megabyte
                              n = ReduceDataset(d, 0) f=count Targuments=[] output_shapes=[[]]
                              return n)"),
                  {.threads = 2, .max_memory_bytes = 100 << 20});
  EXPECT_EQ(model.Call(), "int64[]{300}");
}

TEST(DatasetLimitsTest, NestingIsBounded) {
  EXPECT_ERROR(CallGraph(SpellOut(R"(function always
                                       d = Arg variant
                                       yes = Const bool[]{true}
                                       return yes
                                     function wrap
                                       d = Arg variant
                                       e = TakeDataset(d, 1)
                                       return e
                                     d = TensorDataset(1)
                                     e = While(d) cond=always body=wrap
                                     return e)")),
               ResourceExhausted, "chain of more than 1000");
  EXPECT_CONTAINS(Elements(R"(function again
                                x = Arg int64
                                one = TensorDataset(x)
                                e = FlatMapDataset(one) f=again
                                return e
                              one = TensorDataset(1)
                              d = FlatMapDataset(one) f=again)"),
                  "RESOURCE_EXHAUSTED");
}

TEST(SummaryTest, SummariesAreEmpty) {
  for (const char* summary :
       {"ScalarSummary('t', x)", "HistogramSummary('t', x)", "ImageSummary('t', x)",
        "AudioSummary('t', x) sample_rate=8", "AudioSummaryV2('t', x, x)", "TensorSummary(x)",
        "TensorSummaryV2('t', x, '')", "MergeSummary('a', 'b')"}) {
    EXPECT_EQ(
        CallGraph(SpellOut(absl::StrCat("x = Const float32[]{1}\ns = ", summary, "\nreturn s"))),
        R"(string[]{""})");
  }
}

TEST(SummaryTest, WritersDoNothing) {
  for (const char* write :
       {"CreateSummaryFileWriter(w, '/absent', n, n, '')",
        "CreateSummaryDbWriter(w, '', '', '', '')", "FlushSummaryWriter(w)",
        "CloseSummaryWriter(w)", "ImportEvent(w, '')", "WriteSummary(w, 1, x, 't', '')",
        "WriteScalarSummary(w, 1, 't', x)", "WriteHistogramSummary(w, 1, 't', x)",
        "WriteImageSummary(w, 1, 't', x, color)", "WriteAudioSummary(w, 1, 't', x, x)",
        "WriteGraphSummary(w, 1, '')", "WriteRawProtoSummary(w, 1, '')"}) {
    EXPECT_EQ(CallGraph(SpellOut(absl::StrCat(R"(x = Const float32[]{1}
                                                 n = Const int32[]{1}
                                                 color = Const uint8[4]{}
                                                 w = SummaryWriter
                                                 write = )",
                                              write, "\nreturn x, ^write"))),
              "float32[]{1}");
  }
}

}  // namespace
}  // namespace runnel
