// The parts of TensorFlow's C API that few hosts use.

#include <cerrno>

#include "api/c/c_api_fixture.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {
namespace {

using namespace std::string_literals;

std::string Take(TF_Buffer* buffer) {
  if (buffer == nullptr) return "";
  std::string bytes(static_cast<const char*>(buffer->data), buffer->length);
  TF_DeleteBuffer(buffer);
  return bytes;
}

TEST_F(CApiTest, AStatusKeepsPayloadsUntilItIsSetAgain) {
  const auto payloads = [&] {
    std::string all;
    const auto append = [](const char* key, const char* value, void* text) {
      static_cast<std::string*>(text)->append(key).append(value);
    };
    TF_ForEachPayload(status_, append, &all);
    return all;
  };
  TF_SetPayload(status_, "a", "0");
  EXPECT_EQ(payloads(), "");
  TF_SetStatusFromIOError(status_, ENOENT, "notes");
  EXPECT_ERROR(Outcome(), NotFound, "notes");
  TF_SetPayload(status_, "a", "1");
  TF_SetPayload(status_, "a", "2");
  EXPECT_EQ(payloads(), "a2");
  TF_SetStatus(status_, TF_INTERNAL, "other");
  EXPECT_EQ(payloads(), "");
}

TEST_F(CApiTest, MakesOptionsWithTensorFlowsBytes) {
  EXPECT_EQ(Take(TF_CreateConfig(1, 1, 2)),
            "\x0a\x07\x0a\x03"
            "CPU\x10\x02\x32\x02\x20\x01\x52\x04\x1a\x02\x28\x01");
  EXPECT_EQ(Take(TF_CreateRunOptions(1)), "\x08\x03");
}

TEST_F(CApiTest, ReadsATensorProto) {
  // Three int32 elements, of which the one that is given repeats.
  const std::string bytes = "\x08\x03\x12\x04\x12\x02\x08\x03\x38\x07";
  const TF_Buffer buffer = {bytes.data(), bytes.size(), nullptr};
  const TensorPointer tensor = MakeTensor<float>(TF_FLOAT, {}, {0});
  TF_TensorFromProto(&buffer, tensor.get(), status_);
  EXPECT_EQ(TF_TensorType(tensor.get()), TF_INT32);
  EXPECT_EQ(ValuesOf<int32_t>(tensor), (std::vector{7, 7, 7}));
}

TEST_F(CApiTest, ReadsACheckpoint) {
  const std::string prefix = NewFolder() + "/saved";
  EXPECT_EQ(TF_NewCheckpointReader(prefix.c_str(), status_), nullptr);
  EXPECT_ERROR(Outcome(), NotFound, "saved.index");
  WriteCheckpoint(prefix, "w", "int32[1,2]{3,4}", "1 2 0,1:0,2");
  TF_CheckpointReader* reader = TF_NewCheckpointReader(prefix.c_str(), status_);
  ASSERT_OK(Outcome());
  EXPECT_EQ(TF_CheckpointReaderSize(reader), 1);
  EXPECT_STREQ(TF_CheckpointReaderGetVariable(reader, 0), "w");
  EXPECT_EQ(TF_CheckpointReaderHasTensor(reader, "v"), 0);
  EXPECT_EQ(TF_CheckpointReaderGetVariableDataType(reader, "w"), TF_INT32);
  std::vector<int64_t> dims(TF_CheckpointReaderGetVariableNumDims(reader, "w"));
  TF_CheckpointReaderGetVariableShape(reader, "w", dims.data(), 2, status_);
  EXPECT_EQ(dims, (std::vector<int64_t>{1, 2}));
  EXPECT_EQ(ValuesOf<int32_t>(Own(TF_CheckpointReaderGetTensor(reader, "w", status_))),
            (std::vector{3, 4}));
  TF_DeleteCheckpointReader(reader);
}

TEST_F(CApiTest, AmendsTheApiOfAnOp) {
  TF_Buffer* ops = TF_GetAllOpList();
  TF_ApiDefMap* map = TF_NewApiDefMap(ops, status_);
  TF_DeleteBuffer(ops);
  const auto put = [&](const std::string& text) {
    TF_ApiDefMapPut(map, text.data(), text.size(), status_);
    return Outcome();
  };
  EXPECT_OK(
      put("op { graph_op_name: 'Neg' in_arg { name: 'x' rename_to: 'value' }\n"
          "summary: <<END\nTwo \"short\"\nlines.\nEND\n}"));
  const std::string def = Take(TF_ApiDefMapGet(map, "Neg", 3, status_));
  EXPECT_CONTAINS(def, "\x0a\x01x\x12\x05value");
  EXPECT_CONTAINS(def, "Two \"short\"\nlines.");
  EXPECT_ERROR(put("op { graph_op_name: 'Neg' in_arg { name: 'z' } }"), FailedPrecondition, "'z'");
  EXPECT_EQ(TF_ApiDefMapGet(map, "Nag", 3, status_), nullptr);
  TF_DeleteApiDefMap(map);
}

TEST_F(CApiTest, ASessionSeesAChangedEdge) {
  const TF_Output x = Placeholder("x"), two = Constant("two", Int(2)),
                  five = Constant("five", Int(5));
  const TF_Output negated = Add("Neg", "negated", {two}), y = Add("Mul", "y", {x, negated});
  TF_UpdateEdge(graph_, Constant("real", MakeTensor<float>(TF_FLOAT, {}, {1})), {negated.oper, 0},
                status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "cannot be 'real'");
  TF_UpdateEdge(graph_, five, {negated.oper, 1}, status_);
  EXPECT_ERROR(Outcome(), OutOfRange, "no input 1");
  TF_UpdateEdge(graph_, five, {negated.oper, 0}, status_);
  EXPECT_EQ(TF_OperationOutputNumConsumers(two), 0);
  EXPECT_EQ(TF_OperationOutputNumConsumers(five), 1);
  EXPECT_EQ(Evaluate(x, 3, y), std::vector{-15});
  TF_UpdateEdge(graph_, two, {negated.oper, 0}, status_);
  EXPECT_EQ(Evaluate(x, 3, y), std::vector{-6});
}

TEST_F(CApiTest, AnOperationsAttributesAndControlInputsCanChange) {
  Open(R"(x = Arg int32[1,2]
          y = MatMul(x, x) transpose_b=true
          no = Const bool[]{false}
          check = Assert(no, x)
          return y)");
  const TF_Output x = Output("x"), y = Output("y");
  const TensorPointer row = MakeTensor<int32_t>(TF_INT32, {1, 2}, {1, 2});
  EXPECT_EQ(ValuesOf<int32_t>(Run(x, row, y)), std::vector{5});
  TF_Buffer yes = {"\x28\x01", 2, nullptr};
  TF_SetAttr(graph_, y.oper, "transpose_a", &yes, status_);
  TF_ClearAttr(graph_, y.oper, "transpose_b", status_);
  int64_t dims[2];
  TF_GraphGetTensorShape(graph_, y, dims, 2, status_);
  EXPECT_EQ(dims[1], 2);
  EXPECT_EQ(ValuesOf<int32_t>(Run(x, row, y)), (std::vector{1, 2, 2, 4}));

  TF_AddOperationControlInput(graph_, y.oper, Output("check").oper);
  EXPECT_EQ(TF_OperationNumControlOutputs(Output("check").oper), 1);
  EXPECT_EQ(Run(x, row, y), nullptr);
  TF_RemoveAllControlInputs(graph_, y.oper);
  EXPECT_NE(Run(x, row, y), nullptr);
  TF_SetRequestedDevice(graph_, y.oper, "/cpu:0");
  EXPECT_STREQ(TF_OperationDevice(y.oper), "/cpu:0");
  size_t length = 0;
  const char* text = TF_GraphDebugString(graph_, &length);
  EXPECT_CONTAINS(std::string(text, length), "y = MatMul(x, x)");
  std::free(const_cast<char*>(text));
}

TEST_F(CApiTest, ResettingClosesEverySession) {
  const TF_Output x = Placeholder("x");
  EXPECT_EQ(Evaluate(x, 3, x), std::vector{3});
  TF_Reset(options_, nullptr, 0, status_);
  EXPECT_OK(Outcome());
  Evaluate(x, 3, x);
  EXPECT_ERROR(Outcome(), Cancelled, "closed");
}

TEST_F(CApiTest, AnswersQuestionsAboutOps) {
  EXPECT_EQ(TF_OpIsStateful("RandomUniform", status_), 1);
  EXPECT_EQ(TF_OpIsStateful("Neg", status_), 0);
  EXPECT_STREQ(TF_GetNumberAttrForOpListInput("ConcatV2", 0, status_), "N");
  EXPECT_EQ(TF_GetNumberAttrForOpListInput("ConcatV2", 1, status_), nullptr);
  TF_AttrBuilder* builder = TF_NewAttrBuilder("Erf");
  TF_AttrBuilderSetType(builder, "T", TF_FLOAT);
  TF_AttrBuilderCheckCanRunOnDevice(builder, "CPU", status_);
  EXPECT_OK(Outcome());
  TF_AttrBuilderSetType(builder, "T", TF_INT32);
  TF_AttrBuilderCheckCanRunOnDevice(builder, "CPU", status_);
  EXPECT_ERROR(Outcome(), NotFound, "T = int32");
  TF_DeleteAttrBuilder(builder);
}

TEST_F(CApiTest, TheOlderSessionGrowsAndRunsByName) {
  TF_DeprecatedSession* session = TF_NewDeprecatedSession(options_, status_);
  // The second part is: node { name: "z" op: "Square" input: "y" attr { T: DT_INT32 } }.
  for (const std::string& part :
       {GraphDefBytes("x = Arg int32\ny = Neg(x)\nreturn"),
        "\x0a\x17\x0a\x01z\x12\x06Square\x1a\x01y\x2a\x07\x0a\x01T\x12\x02\x30\x03"s}) {
    TF_ExtendGraph(session, part.data(), part.size(), status_);
    ASSERT_OK(Outcome());
  }
  const auto run = [&](const char* fetch) {
    const char* feed = "x:0";
    const TensorPointer value = Int(3);
    TF_Tensor *input = value.get(), *output = nullptr;
    TF_Run(session, nullptr, &feed, &input, 1, &fetch, &output, 1, nullptr, 0, nullptr, status_);
    return ValuesOf<int32_t>(Own(output));
  };
  EXPECT_EQ(run("z"), std::vector{9});
  run("w:0");
  EXPECT_ERROR(Outcome(), NotFound, "no node named 'w'");
  TF_CloseDeprecatedSession(session, status_);
  run("z");
  EXPECT_ERROR(Outcome(), Cancelled, "closed");
  TF_DeleteDeprecatedSession(session, status_);
}

}  // namespace
}  // namespace runnel
