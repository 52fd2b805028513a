#include <atomic>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "testing/expect.h"
#include "testing/test_pipeline.h"

namespace runnel {
namespace {

using std::chrono_literals::operator""ms;

// Runs the lines with the ops on references and with those on handles, for which `@` stands.
void ExpectOfBothForms(std::string_view graph, std::string_view expected) {
  for (const char* version : {"", "V2"}) {
    EXPECT_CONTAINS(CallGraph(SpellOut(absl::StrReplaceAll(
                        absl::StrCat("two = Const int32[]{2}\nnine = Const int32[]{9}\n", graph),
                        {{"@", version}, {"INTS", "component_types=[int64]"}}))),
                    expected);
  }
}

TEST(QueueTest, GivesElementsInTheirOrder) {
  ExpectOfBothForms(R"(q = FIFOQueue@ INTS shapes=[[]]
                       x = Const int64[4]{1,2,3,4}
                       a = QueueEnqueueMany@(q, x)
                       b = QueueEnqueue@(q, 5, ^a)
                       one = QueueDequeue@(q, ^b) INTS
                       pair = QueueDequeueMany@(q, two, ^one) INTS
                       size = QueueSize@(q, ^pair)
                       close = QueueClose@(q, ^size)
                       rest = QueueDequeueUpTo@(q, nine, ^close) INTS
                       closed = QueueIsClosed@(q, ^rest)
                       return one, pair, size, rest, closed)",
                    "int64[]{1} int64[2]{2 3} int32[]{2} int64[2]{4 5} bool[]{true}");
}

TEST(QueueTest, RefusesOnceItIsClosed) {
  const std::string closed = "q = FIFOQueue@ INTS\nclose = QueueClose@(q)\n";
  ExpectOfBothForms(closed + "x = QueueDequeue@(q, ^close) INTS\nreturn x", "OUT_OF_RANGE");
  ExpectOfBothForms(closed + "x = QueueEnqueue@(q, 1, ^close)\nreturn two, ^x", "CANCELLED");
}

TEST(QueueTest, ChecksItsElements) {
  ExpectOfBothForms("q = FIFOQueue@ INTS shapes=[[2]]\nx = QueueEnqueue@(q, 1)\nreturn two, ^x",
                    "component 0 is int64[], but int64[2] is expected");
  ExpectOfBothForms("q = FIFOQueue@ INTS\nx = QueueDequeueMany@(q, two) INTS\nreturn x",
                    "declares its shapes");
}

TEST(QueueTest, PadsSortsAndShuffles) {
  ExpectOfBothForms(R"(q = PaddingFIFOQueue@ INTS shapes=[[?]]
                       x = Const int64[1]{1}
                       y = Const int64[2]{2,3}
                       a = QueueEnqueue@(q, x)
                       b = QueueEnqueue@(q, y, ^a)
                       pair = QueueDequeueMany@(q, two, ^b) INTS
                       return pair)",
                    "int64[2,2]{1 0 2 3}");
  ExpectOfBothForms(R"(q = PriorityQueue@ INTS shapes=[[]]
                       x = Const int64[3]{5,-1,2}
                       y = Const int64[3]{10,11,12}
                       a = QueueEnqueueMany@(q, x, y)
                       pair = QueueDequeueMany@(q, two, ^a) component_types=[int64,int64]
                       return pair:1)",
                    "int64[2]{11 12}");
  // The order is TensorFlow's.
  ExpectOfBothForms(
      R"(q = RandomShuffleQueue@ INTS shapes=[[]] min_after_dequeue=3 seed=87654321 seed2=5
                       x = Range(0, 14, 1)
                       a = QueueEnqueueMany@(q, x)
                       some = QueueDequeueMany@(q, two, ^a) INTS
                       return some)",
      "int64[2]{3 12}");
}

TEST(QueueTest, OneRunFillsAndDrainsQueuesInAnyOrder) {
  ExpectOfBothForms(R"(first = FIFOQueue@ INTS shapes=[[]] capacity=1
                       second = FIFOQueue@ INTS shapes=[[]] capacity=1
                       out = QueueDequeueMany@(second, two) INTS
                       middle = QueueDequeueMany@(first, two) INTS
                       pass = QueueEnqueueMany@(second, middle)
                       x = Const int64[2]{7,8}
                       put = QueueEnqueueMany@(first, x)
                       return out, ^pass, ^put)",
                    "int64[2]{7 8}");
}

constexpr std::string_view kPairs =
    R"(q = FIFOQueueV2 component_types=[int64] shapes=[[]] capacity=1
                                       put = QueueEnqueueV2(q, 1)
                                       stop = QueueCloseV2(q) cancel_pending_enqueues=true
                                       two = Const int32[]{2}
                                       pair = QueueDequeueManyV2(q, two) component_types=[int64]
                                       return pair)";

TEST(QueueTest, AWaitThatStopsLosesNoElement) {
  TestModel model(SpellOut(kPairs));
  ASSERT_OK(model.RunTarget("put"));
  EXPECT_ERROR(model.Run({}, {{.deadline = DeadlineAfter(50ms)}}), DeadlineExceeded, "");
  std::atomic<bool> cancelled = false;
  const std::jthread other([&] {
    std::this_thread::sleep_for(20ms);
    cancelled = true;
  });
  EXPECT_ERROR(model.Run({}, {{.cancelled = &cancelled}}), Cancelled, "");
  const std::jthread producer([&] { EXPECT_OK(model.RunTarget("put")); });
  EXPECT_EQ(model.Call(), "int64[2]{1 1}");
}

TEST(QueueTest, ServesThreadsUntilItIsClosed) {
  TestModel model(SpellOut(kPairs));
  std::vector<std::jthread> producers;
  for (int i = 0; i < 3; ++i) {
    producers.emplace_back([&] {
      absl::Status status;
      while (status.ok()) status = model.RunTarget("put");
      EXPECT_ERROR(status, Cancelled, "the queue is closed");
    });
  }
  for (int i = 0; i < 50; ++i) EXPECT_EQ(model.Call(), "int64[2]{1 1}");
  EXPECT_OK(model.RunTarget("stop"));
}

}  // namespace
}  // namespace runnel
