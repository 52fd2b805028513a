#include <pthread.h>

#include "common_runtime/session/session.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr size_t kMebibyte = 1 << 20;

// A loop of n iterations. `start` defines `first`, and `step` makes `next` from `value`.
std::string Loop(const std::string& dtype, const std::string& start, const std::string& step,
                 const std::string& end) {
  const std::string arguments = "n = Arg int32\nvalue = Arg " + dtype + "\n";
  return "function more\n" + arguments + "return n\nfunction step\n" + arguments +
         "one = Const int32[]{1}\nless = Sub(n, one)\n" + step + "\nreturn less, next\n" +
         "n = Arg int32[]\n" + start + "\nloop = While(n, first) cond=more body=step\n" + end;
}

TEST(MemoryLimitTest, RefusesATensorPastItAndGoesOn) {
  TestModel model("size = Arg int32[1]\none = Const float32[]{1}\ny = Fill(size, one)\nreturn y",
                  {.max_memory_bytes = 8 * kMebibyte});
  EXPECT_ERROR(model.Call({"int32[1]{3000000}"}), ResourceExhausted,
               "RUNNEL_MAX_MEMORY_MB allows 8");
  // What the caller keeps is no longer the session's.
  std::vector<Tensor> kept;
  for (int call = 0; call < 5; ++call)
    kept.push_back(model.Run({ParseTensor("int32[1]{1000000}")}).value()[0]);
}

TEST(MemoryLimitTest, CountsStringsAndListsThatGrow) {
  const std::string list =
      "any = Const int32[]{-1}\nfirst = EmptyTensorList(any, any) element_dtype=int32";
  for (const std::string& graph :
       {Loop("string", "first = Const string[]{a}", "next = Add(value, value)", "return loop:1"),
        Loop("variant", list, "next = TensorListPushBack(value, less)",
             "y = TensorListLength(loop:1)\nreturn y")}) {
    TestModel model(graph, {.max_memory_bytes = kMebibyte});
    EXPECT_ERROR(model.Call({"int32[]{1000000}"}), ResourceExhausted, "RUNNEL_MAX_MEMORY_MB");
    EXPECT_OK(model.Run({Tensor::Scalar(10)}));
  }
}

TEST(NestingLimitTest, RefusesToWalkDeepVariantsButFreesThem) {
  const std::string graph =
      Loop("variant", "first = OptionalNone", "next = OptionalFromValue(value)",
           "y = ZerosLike(loop:1)\nreturn y");
  EXPECT_OK(TestModel(graph).Run({Tensor::Scalar(99)}));
  EXPECT_ERROR(TestModel(graph).Call({"int32[]{200000}"}), ResourceExhausted, "more than 100 deep");
  EXPECT_OK(TestModel(graph, {.max_nesting = 201}).Run({Tensor::Scalar(200)}));
}

constexpr std::string_view kCountDown = R"(
  function done
    n = Arg int32
  return n
  function down
    n = Arg int32
    one = Const int32[]{1}
    less = Sub(n, one)
    y = If(less, less) then_branch=down else_branch=done Tout=[int32]
  return y
  n = Arg int32
  y = PartitionedCall(n) f=down
  return y)";

TEST(CallDepthLimitTest, CanBeRaised) {
  EXPECT_ERROR(TestModel(kCountDown).Call({"int32[]{500}"}), ResourceExhausted,
               "RUNNEL_MAX_CALL_DEPTH");
  EXPECT_EQ(TestModel(kCountDown, {.max_call_depth = 600}).Call({"int32[]{500}"}), "int32[]{0}");
}

TEST(CallDepthLimitTest, StopsBeforeTheStackEnds) {
  const auto recurse = [](void* /*unused*/) -> void* {
    EXPECT_ERROR(TestModel(kCountDown, {.max_call_depth = 1'000'000}).Call({"int32[]{999000}"}),
                 ResourceExhausted, "stack is nearly full");
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kMebibyte);
  pthread_t thread = 0;
  ASSERT_EQ(pthread_create(&thread, &attributes, recurse, nullptr), 0);
  pthread_join(thread, nullptr);
}

}  // namespace

}  // namespace runnel
