#include <string>

#include "absl/strings/str_replace.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// `@` stands for the version, and `REF` for the prefix of an op that carries its handle.
void ExpectOfBothVersions(std::string_view graph, std::string_view expected) {
  EXPECT_EQ(CallGraph(absl::StrReplaceAll(graph, {{"@", ""}, {"REF", "Ref"}})), expected);
  EXPECT_EQ(CallGraph(absl::StrReplaceAll(graph, {{"@", "V2"}, {"REF", ""}})), expected);
}

TEST(OldTensorArraysTest, WriteAndRead) {
  ExpectOfBothVersions(R"(two = Const int32[]{2}
                          one = Const int32[]{1}
                          first = Const int32[1]{0}
                          flow = Const float32[]{0}
                          rows = Const float32[1,2]{1,2}
                          row = Const float32[2]{3,4}
                          array = TensorArray@(two) dtype=float32 clear_after_read=false
                          a = TensorArrayScatter@(array, first, rows, flow)
                          b = TensorArrayWrite@(array, one, row, a)
                          read = TensorArrayRead@(array, one, b) dtype=float32
                          gathered = TensorArrayGather@(array, first, b) dtype=float32
                          joined = TensorArrayConcat@(array, b) dtype=float32
                          size = TensorArraySize@(array, b)
                          close = TensorArrayClose@(array, ^read, ^gathered, ^joined, ^size)
                          return read, gathered, joined, size, ^close)",
                       "float32[2]{3 4} float32[1,2]{1 2} float32[4]{1 2 3 4} int32[]{2}");
}

TEST(OldTensorArraysTest, PassThroughBranchesAndHaveGradients) {
  ExpectOfBothVersions(R"(one = Const int32[]{1}
                          zero = Const int32[]{0}
                          yes = Const bool[]{true}
                          flow = Const float32[]{0}
                          x = Const float32[2]{1,2}
                          lengths = Const int64[1]{2}
                          array = TensorArray@(one) dtype=float32
                          sides = REFSwitch(array, yes)
                          a = TensorArraySplit@(sides:1, x, lengths, flow)
                          name = Identity(sides:1)
                          gradient = TensorArrayGrad@(name, a) source=g
                          b = TensorArrayWrite@(gradient, zero, x, a)
                          c = TensorArrayWrite@(gradient, zero, x, b)
                          sum = TensorArrayRead@(gradient, zero, c) dtype=float32
                          return sum)",
                       "float32[2]{2 4}");
}

TEST(OldTensorArraysTest, PackAndUnpack) {
  EXPECT_EQ(CallGraph(R"(two = Const int32[]{2}
                         flow = Const float32[]{0}
                         x = Const int32[2,1]{5,6}
                         array = TensorArray(two) dtype=int32
                         a = TensorArrayUnpack(array, x, flow)
                         y = TensorArrayPack(array, a) dtype=int32
                         return y)"),
            "int32[2,1]{5 6}");
}

}  // namespace
}  // namespace runnel
