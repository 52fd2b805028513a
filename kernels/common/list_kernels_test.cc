#include "framework/execution/kernel.h"
#include "kernels/common/elements.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Runs `body` where `list` is [[1, 2], [3, 4], [5, 6]], and returns its `y`.
std::string WithList(const std::string& body) {
  return CallGraph(R"(
    rows = Arg int32
    any = Const int32[]{-1}
    zero = Const int32[]{0}
    one = Const int32[]{1}
    three = Const int32[]{3}
    pair = Const int32[1]{2}
    item = Const int32[2]{7,8}
    list = TensorListFromTensor(rows, pair)
    )" + body + "\nreturn y",
                   {"int32[3,2]{1,2,3,4,5,6}"});
}

std::string Stacked(const std::string& body) {
  return WithList(body + "\ny = TensorListStack(changed, any) element_dtype=int32");
}

TEST(ListKernelsTest, Read) {
  EXPECT_EQ(WithList("y = TensorListLength(list)"), "int32[]{3}");
  EXPECT_EQ(WithList("y = TensorListElementShape(list) shape_type=int64"), "int64[1]{2}");
  EXPECT_EQ(WithList("y = TensorListGetItem(list, one, any) element_dtype=int32"), "int32[2]{3 4}");
  EXPECT_EQ(
      WithList("i = Const int32[2]{2,0}\ny = TensorListGather(list, i, any) element_dtype=int32"),
      "int32[2,2]{5 6 1 2}");
  EXPECT_EQ(
      WithList("popped = TensorListPopBack(list, any) element_dtype=int32\ny = Identity(popped:1)"),
      "int32[2]{5 6}");
}

TEST(ListKernelsTest, Write) {
  EXPECT_EQ(Stacked("changed = TensorListSetItem(list, one, item)"), "int32[3,2]{1 2 7 8 5 6}");
  EXPECT_EQ(
      Stacked("changed = TensorListSetItem(list, three, item) resize_if_index_out_of_bounds=true"),
      "int32[4,2]{1 2 3 4 5 6 7 8}");
  EXPECT_EQ(Stacked("changed = TensorListPushBack(list, item)"), "int32[4,2]{1 2 3 4 5 6 7 8}");
  EXPECT_EQ(Stacked("changed = TensorListResize(list, one)"), "int32[1,2]{1 2}");
  EXPECT_EQ(Stacked("changed = TensorListConcatLists(list, list) element_dtype=int32"),
            "int32[6,2]{1 2 3 4 5 6 1 2 3 4 5 6}");
  EXPECT_EQ(Stacked("i = Const int32[3]{3,0,1}\nchanged = TensorListScatterV2(rows, i, any, any)"),
            "int32[4,2]{3 4 5 6 0 0 1 2}");
}

TEST(ListKernelsTest, AChangeDoesNotShowInTheOriginal) {
  EXPECT_EQ(WithList("changed = TensorListSetItem(list, zero, item)\ny = TensorListGetItem(list, "
                     "zero, any, ^changed) element_dtype=int32"),
            "int32[2]{1 2}");
}

TEST(ListKernelsTest, AnUnsetElementIsZerosIfAnythingGivesItsShape) {
  const std::string reserved = "empty = TensorListReserve(any, three) element_dtype=int32\n";
  EXPECT_EQ(Stacked(reserved + "changed = TensorListSetItem(empty, one, item)"),
            "int32[3,2]{0 0 7 8 0 0}");
  EXPECT_EQ(WithList(reserved + "y = TensorListGetItem(empty, one, pair) element_dtype=int32"),
            "int32[2]{0 0}");
  EXPECT_ERROR(Stacked(reserved + "changed = Identity(empty)"), InvalidArgument, "not fully known");
}

TEST(ListKernelsTest, CheckIndicesShapesDtypesAndSizes) {
  EXPECT_ERROR(WithList("y = TensorListGetItem(list, three, any) element_dtype=int32"),
               InvalidArgument, "cannot read element 3 of a list of 3");
  EXPECT_ERROR(WithList("y = TensorListGetItem(list, one, any) element_dtype=float32"),
               InvalidArgument, "holds int32, not float32");
  EXPECT_ERROR(Stacked("changed = TensorListSetItem(list, any, item)"), InvalidArgument,
               "cannot set element -1");
  EXPECT_ERROR(Stacked("changed = TensorListPushBack(list, pair)"), InvalidArgument,
               "shape [1] does not fit the element shape [2]");
  EXPECT_ERROR(Stacked("huge = Const int32[]{2000000000}\nchanged = TensorListResize(list, huge)"),
               ResourceExhausted, "over the limit");
  const std::string full = "full = EmptyTensorList(any, zero) element_dtype=int32\n";
  EXPECT_ERROR(Stacked(full + "changed = TensorListPushBack(full, item)"), InvalidArgument,
               "the list is full");
  EXPECT_ERROR(Stacked(full + "changed = TensorListPopBack(full, any) element_dtype=int32"),
               InvalidArgument, "empty list");
}

TEST(ListKernelsTest, ALoopFillsItsListInPlace) {
  TestModel model(R"(
    function fill
      i = Arg int32
      list = Arg variant
      any = Const int32[]{-1}
      first = Const int32[]{0}
      read = TensorListGetItem(list, first, any) element_dtype=int32
      changed = TensorListSetItem(list, i, read)
    return changed
    rows = Arg int32
    any = Const int32[]{-1}
    one = Const int32[]{1}
    size = Size(rows)
    list = TensorListFromTensor(rows, any)
    filled = For(one, size, one, list) body=fill
    y = TensorListStack(filled, any) element_dtype=int32
    return y)");
  // A copy of the list on each iteration would take 10^10 steps.
  const Tensor filled = model.Run({ParseTensor("int32[100000]{7,0}")}).value()[0];
  EXPECT_EQ(std::ranges::count(filled.flat<int32_t>(), 7), 100000);
}

std::string SplitAndJoin(const char* tensor, const char* element_shape, const char* lengths) {
  return CallGraph(R"(
    x = Arg int32
    shape = Arg int32
    lengths = Arg int64
    list = TensorListSplit(x, shape, lengths)
    y = TensorListConcat(list) element_dtype=int32
    return y, y:1)",
                   {tensor, element_shape, lengths});
}

TEST(TensorListSplitTest, ConcatUndoesIt) {
  EXPECT_EQ(SplitAndJoin("int32[3,2]{1,2,3,4,5,6}", "int32[2]{-1,2}", "int64[3]{1,0,2}"),
            "int32[3,2]{1 2 3 4 5 6} int64[3]{1 0 2}");
}

TEST(TensorListSplitTest, ChecksTheElementShapeAndTheLengths) {
  const auto split = [](const char* element_shape, const char* lengths) {
    return SplitAndJoin("int32[3,2]{}", element_shape, lengths);
  };
  EXPECT_ERROR(split("int32[2]{-1,5}", "int64[1]{3}"), InvalidArgument,
               "does not fit the element shape [?,5]");
  EXPECT_ERROR(split("int32[2]{-2,2}", "int64[1]{3}"), InvalidArgument, "element_shape must be");
  EXPECT_ERROR(split("int32[]{-1}", "int64[]{3}"), InvalidArgument, "lengths must be a vector");
  EXPECT_ERROR(split("int32[]{-1}", "int64[2]{4,-1}"), InvalidArgument,
               "the length -1 must not be negative");
  EXPECT_ERROR(split("int32[]{-1}", "int64[2]{1,1}"), InvalidArgument,
               "the lengths add up to 2, but the tensor is [3,2]");
  EXPECT_ERROR(split("int32[]{-1}", "int64[5]{3,4611686018427387904}"), InvalidArgument,
               "the lengths add up to");
  EXPECT_ERROR(SplitAndJoin("int32[]{}", "int32[]{-1}", "int64[0]{}"), InvalidArgument,
               "is a scalar");
}

TEST(TensorListSplitTest, SharesThePiecesThatAreAlignedAndCopiesTheRest) {
  struct Context : KernelContext {
    Context() { run_ = &own_run; }
    BufferPool pool;
    RunContext own_run = {.buffers = &pool};
  } context;
  const Tensor rows = ParseTensor("float32[5,8]{1}");
  const std::vector<Tensor> pieces =
      SplitRows(rows, ParseTensor("int64[3]{1,1,3}"), context).value();
  std::vector<bool> shares;
  for (const Tensor& piece : pieces) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(piece.data()) % kBufferAlignment, 0);
    shares.push_back(piece.buffer() == rows.buffer());
  }
  EXPECT_EQ(shares, (std::vector<bool>{true, false, true}));
  EXPECT_EQ(PrintTensor(pieces[1]), "float32[1,8]{1 1 1 1 1 1 1 1}");
}

TEST(OptionalKernelsTest, HoldAValueOrNone) {
  EXPECT_EQ(WithList("some = OptionalFromValue(list)\ny = OptionalHasValue(some)"), "bool[]{true}");
  EXPECT_EQ(WithList("none = OptionalNone\ny = OptionalHasValue(none)"), "bool[]{false}");
  EXPECT_ERROR(WithList("none = OptionalNone\ny = TensorListLength(none)"), InvalidArgument,
               "does not hold a TensorList");
}

// Runs `body` where `array` has two elements, of which `written` sets the first to [7, 8].
std::string WithArray(const std::string& attrs, const std::string& body) {
  return WithList("two = Const int32[]{2}\narray = TensorArrayV3(two) dtype=int32 " + attrs +
                  "\nwritten = TensorArrayWriteV3(array, zero, item, array:1)\n" + body);
}

TEST(TensorArrayKernelsTest, ReadWhatWasWrittenAndZerosElsewhere) {
  EXPECT_EQ(WithArray("", "y = TensorArrayReadV3(array, zero, written) dtype=int32"),
            "int32[2]{7 8}");
  EXPECT_EQ(WithArray("element_shape=[2]", "y = TensorArrayConcatV3(array, written) dtype=int32"),
            "int32[4]{7 8 0 0}");
  EXPECT_ERROR(WithArray("", "y = TensorArrayReadV3(array, one, written) dtype=int32"),
               InvalidArgument, "element 1 is unwritten");
}

TEST(TensorArrayKernelsTest, GrowOnlyIfDynamic) {
  const std::string body =
      "i = Const int32[3]{3,2,1}\nflow = TensorArrayScatterV3(array, i, rows, written)\nj = Const "
      "int32[2]{0,3}\ny = TensorArrayGatherV3(array, j, flow) dtype=int32";
  EXPECT_EQ(WithArray("dynamic_size=true", body), "int32[2,2]{7 8 1 2}");
  EXPECT_ERROR(WithArray("", body), InvalidArgument,
               "cannot write element 3 of a TensorArray of 2");
}

TEST(TensorArrayKernelsTest, AnElementIsWrittenOnceAndByDefaultReadOnce) {
  EXPECT_ERROR(WithArray("", "y = TensorArrayWriteV3(array, zero, item, written)"), InvalidArgument,
               "already been written");
  const std::string twice =
      "first = TensorArrayReadV3(array, zero, written) dtype=int32\ny = TensorArrayReadV3(array, "
      "zero, written, ^first) dtype=int32";
  EXPECT_ERROR(WithArray("", twice), InvalidArgument, "clear_after_read");
  EXPECT_EQ(WithArray("clear_after_read=false", twice), "int32[2]{7 8}");
  EXPECT_ERROR(
      WithArray("",
                "close = TensorArrayCloseV3(array)\ny = TensorArraySizeV3(array, array:1, ^close)"),
      InvalidArgument, "closed");
}

}  // namespace

}  // namespace runnel
