#include <string>
#include <utility>
#include <vector>

#include "api/c/c_api_fixture.h"

namespace runnel {
namespace {

class ClientShapesTest : public CApiTest {
 protected:
  std::string ShapeOf(TF_Output output) {
    const int rank = TF_GraphGetTensorNumDims(graph_, output, status_);
    if (rank < 0) return "unknown";
    std::vector<int64_t> dims(rank);
    TF_GraphGetTensorShape(graph_, output, dims.data(), rank, status_);
    std::string text;
    for (const int64_t size : dims)
      text += (text.empty() ? "" : ",") + (size < 0 ? "?" : std::to_string(size));
    return "[" + text + "]";
  }

  // Nothing is known of `x` and `k`, and `m` is a matrix.
  std::string Infer(const std::string& lines, const std::string& functions = "") {
    TF_DeleteGraph(std::exchange(graph_, TF_NewGraph()));
    ImportBytes(GraphDefBytes(functions + "x = Arg float32\nk = Arg int32\nm = Arg float32[3,4]\n" +
                              lines + "\nreturn y"));
    return ShapeOf(Output("y"));
  }
};

TEST_F(ClientShapesTest, AnOpFixesRanksThatItsInputsLeaveOpen) {
  EXPECT_EQ(Infer("y = MatMul(x, x)"), "[?,?]");
  EXPECT_EQ(Infer("y = MatMul(x, m) transpose_b=true"), "[?,3]");
  EXPECT_EQ(Infer("y = MaxPool(x) ksize=[1,2,2,1] strides=[1,1,1,1] padding=SAME"), "[?,?,?,?]");
  EXPECT_EQ(Infer("y = Einsum(x, m) equation=abc,cd->dab"), "[4,?,?]");
  EXPECT_EQ(Infer("y = Where(x)"), "[?,?]");
  EXPECT_EQ(Infer("a = Const int32[]{1}\ny = ConcatV2(x, m, a)"), "[3,?]");
}

TEST_F(ClientShapesTest, LooksIntoFunctions) {
  EXPECT_EQ(Infer("y = PartitionedCall(m) f=gram",
                  "function gram\na = Arg float32\nb = MatMul(a, a) transpose_b=true\nreturn b\n"),
            "[3,3]");
}

TEST_F(ClientShapesTest, ALoopOfTensorFlow1MayChangeItsShapes) {
  EXPECT_EQ(Infer(R"(enter = Enter(m) frame_name=loop
                     y = Merge(enter, next)
                     a = Const int32[]{0}
                     longer = ConcatV2(y, y, a)
                     next = NextIteration(longer))"),
            "unknown");
}

TEST_F(ClientShapesTest, NoKernelSeesADtypeThatItLacks) {
  EXPECT_EQ(Infer(R"(a = Const float16[1,3,3,1]{1}
                     n = Const int32[4]{2,2,1,1}
                     b = Const float16[1,2,2,1]{1}
                     y = Conv2DBackpropFilter(a, n, b) strides=[1,1,1,1] padding=VALID)"),
            "[2,2,1,1]");
}

TEST_F(ClientShapesTest, AnUnknownValueLeavesTheRank) {
  EXPECT_EQ(Infer("y = Cumsum(m, k)"), "[3,4]");
  EXPECT_EQ(Infer("y = Transpose(m, k)"), "[?,?]");
  EXPECT_EQ(Infer("y = Sum(m, k) keep_dims=true"), "[?,?]");
  EXPECT_EQ(Infer("y = ArgMax(m, k)"), "[?]");
  EXPECT_EQ(Infer("y = Pad(m, k)"), "[?,?]");
  EXPECT_EQ(Infer("y = ResizeBilinear(x, k)"), "[?,?,?,?]");
}

TEST_F(ClientShapesTest, NothingIsClaimedThatARunCouldContradict) {
  for (const char* lines :
       {"y = AddV2(x, m)", "y = Sum(m, k)", "y = Reshape(m, k)", "y = BatchMatMulV2(x, m)",
        "a = Const int32[]{5}\ny = ArgMax(x, a)", "y = Einsum(x, x) equation=a...,ab->..."})
    EXPECT_EQ(Infer(lines), "unknown") << lines;
}

TEST_F(ClientShapesTest, FollowsWhatVariablesAndListsHold) {
  EXPECT_EQ(
      Infer("v = VarHandleOp dtype=float32 shape=[7,5]\nh = Identity(v)\ni = Const int32[2]{0}\n"
            "y = ResourceGather(h, i) dtype=float32"),
      "[2,5]");
  EXPECT_EQ(Infer("a = Const int32[]{-1}\nn = Const int32[1]{4}\nl = TensorListFromTensor(m, n)\n"
                  "y = TensorListStack(l, a) element_dtype=float32"),
            "[?,4]");
}

TEST_F(ClientShapesTest, AClientCanPassOnWhatAHandleHolds) {
  Infer(
      "v = VarHandleOp dtype=float32 shape=[7]\nh = Arg resource\ny = ReadVariableOp(h) "
      "dtype=float32");
  TF_Buffer* contents = TF_GetHandleShapeAndType(graph_, Output("v"));
  TF_SetHandleShapeAndType(graph_, Output("h"), contents->data, contents->length, status_);
  TF_DeleteBuffer(contents);
  const auto as_floats = [](TF_OperationDescription* read) {
    TF_SetAttrType(read, "dtype", TF_FLOAT);
  };
  EXPECT_EQ(ShapeOf(Add("ReadVariableOp", "read", {Output("h")}, as_floats)), "[7]");
}

}  // namespace
}  // namespace runnel
