#include <atomic>
#include <fstream>
#include <sstream>
#include <thread>

#include "api/c/c_api_fixture.h"
#include "runnel/c_api.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {
namespace {

TEST_F(CApiTest, LoadsAndRunsASavedModelAfterItsGraphIsDeleted) {
  TF_Buffer* meta_graph = TF_NewBuffer();
  Load(WriteExampleModel(), "serve", meta_graph);
  ASSERT_OK(Outcome());
  EXPECT_NE(std::string_view(static_cast<const char*>(meta_graph->data), meta_graph->length)
                .find("serving_default"),
            std::string::npos);
  TF_DeleteBuffer(meta_graph);
  const TF_Output x = Output("x"), y = Output("y");
  TF_DeleteGraph(std::exchange(graph_, nullptr));
  const TensorPointer result = Run(x, MakeTensor<float>(TF_FLOAT, {1, 2}, {1, 1}), y);
  ASSERT_EQ(ValuesOf<float>(result), (std::vector<float>{5, 7}));
  EXPECT_EQ(TF_TensorType(result.get()), TF_FLOAT);
  EXPECT_EQ(TF_NumDims(result.get()), 2);
  EXPECT_EQ(TF_Dim(result.get(), 1), 2);
  EXPECT_EQ(TF_TensorByteSize(result.get()), 8);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(TF_TensorData(result.get())) % 64, 0);
}

TEST_F(CApiTest, SaysWhyAModelDoesNotLoad) {
  Load(WriteExampleModel(), "train");
  EXPECT_EQ(session_, nullptr);
  EXPECT_ERROR(Outcome(), NotFound, "the model has {serve}");
  ImportBytes("\x0a\xff");
  EXPECT_ERROR(Outcome(), InvalidArgument, "not a binary GraphDef");
}

TEST_F(CApiTest, DescribesOperationsAndTheirShapes) {
  Open(
      "x = Arg float32[?,3]\nany = Arg int64\nv = VariableV2 dtype=float32 shape=[1]\ny = AddV2(x, "
      "v)\nreturn");
  std::string names;
  size_t position = 0;
  while (TF_Operation* operation = TF_GraphNextOperation(graph_, &position))
    names += std::string(TF_OperationName(operation)) + " ";
  EXPECT_EQ(names, "x any v y ");
  const TF_Output y = Output("y");
  EXPECT_STREQ(TF_OperationOpType(y.oper), "AddV2");
  EXPECT_EQ(TF_OperationNumInputs(y.oper), 2);
  EXPECT_EQ(TF_OperationInputType({y.oper, 1}), TF_FLOAT);
  EXPECT_EQ(TF_OperationOutputType(Output("v")), TF_FLOAT + 100);
  EXPECT_EQ(TF_GraphGetTensorNumDims(graph_, Output("any"), status_), -1);
  std::vector<int64_t> dims(TF_GraphGetTensorNumDims(graph_, y, status_));
  TF_GraphGetTensorShape(graph_, y, dims.data(), 2, status_);
  EXPECT_EQ(dims, (std::vector<int64_t>{-1, 3}));
  TF_GraphGetTensorShape(graph_, y, dims.data(), 1, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "num_dims is 1, but the shape is [?,3]");
}

TEST_F(CApiTest, ReportsMistakesInARun) {
  Open("x = Arg int32\ny = Neg(x)\nreturn");
  const TensorPointer one = MakeTensor<int32_t>(TF_INT32, {}, {1});
  Run(Output("misspelt"), one, Output("y"));
  EXPECT_ERROR(Outcome(), InvalidArgument, "input 0 has a null operation");
  Run(Output("x"), one, Output("y", 1));
  EXPECT_ERROR(Outcome(), OutOfRange, "has no output 1");
  Run(Output("x"), Own(nullptr), Output("y"));
  EXPECT_ERROR(Outcome(), InvalidArgument, "the tensor for 'x' is null");
  Run(Output("x"), MakeTensor<float>(TF_FLOAT, {}, {1}), Output("y"));
  EXPECT_ERROR(Outcome(), InvalidArgument, "takes int32, but was fed float32");
  EXPECT_EQ(ValuesOf<int32_t>(Run(Output("x"), one, Output("y"))), std::vector{-1});
  TF_CloseSession(session_, status_);
  Run(Output("x"), one, Output("y"));
  EXPECT_ERROR(Outcome(), Cancelled, "closed");
}

TEST_F(CApiTest, HonoursTheTimeoutOfARunAndOfASession) {
  // Each is one field of 5 ms: number 2 of RunOptions, and 11 of ConfigProto.
  const TF_Buffer run_options = {"\x10\x05", 2, nullptr};
  const TensorPointer one = MakeTensor<int32_t>(TF_INT32, {}, {1});
  Load(WriteExampleModel());
  Run(Output("n"), one, Output("spin"), &run_options);
  EXPECT_ERROR(Outcome(), DeadlineExceeded, "timeout");
  TF_DeleteSession(session_, status_);
  TF_SetConfig(options_, "\x58\x05", 2, status_);
  session_ = TF_NewSession(graph_, options_, status_);
  Run(Output("n"), one, Output("spin"));
  EXPECT_ERROR(Outcome(), DeadlineExceeded, "timeout");
}

TEST_F(CApiTest, ClosingTheSessionCancelsARunInProgress) {
  const std::string spin = R"(
    function same
      n = Arg int32
    return n
    n = Arg int32
    text = Const string[]{running}
    begun = PrintV2(text)
    y = While(n, ^begun) cond=same body=same
    return y)";
  for (const char* jit : {"off", "always"}) {
    TF_DeleteSession(session_, status_);
    TF_DeleteGraph(std::exchange(graph_, TF_NewGraph()));
    Runnel_SetJit(options_, jit);
    Open(spin);
    std::atomic<bool> has_begun = false;
    Runnel_SetLogCallback(
        [](const char* message, void* flag) {
          if (message == std::string_view("running")) *static_cast<std::atomic<bool>*>(flag) = true;
        },
        &has_begun);
    std::jthread closer([&] {
      while (!has_begun) std::this_thread::yield();
      TF_CloseSession(session_, nullptr);
    });
    Run(Output("n"), Int(1), Output("y"));
    EXPECT_ERROR(Outcome(), Cancelled, "cancelled");
    has_begun = true;
    Runnel_SetLogCallback(nullptr, nullptr);
  }
}

TEST_F(CApiTest, AGraphMayGrowUnderItsSession) {
  Open("x = Arg int32\nreturn");
  ImportBytes(GraphDefBytes("later = Arg int32\ny = Square(later)\nreturn"));
  EXPECT_EQ(
      ValuesOf<int32_t>(Run(Output("later"), MakeTensor<int32_t>(TF_INT32, {}, {3}), Output("y"))),
      std::vector{9});
}

TEST_F(CApiTest, WrapsMisalignedMemoryAndReleasesItOnce) {
  Open("x = Arg float64\ny = Neg(x)\nreturn");
  alignas(8) char memory[9];
  const double value = 2;
  std::memcpy(memory + 1, &value, sizeof(value));
  int releases = 0;
  const auto release = [](void* /*data*/, size_t /*length*/, void* count) {
    ++*static_cast<int*>(count);
  };
  EXPECT_EQ(
      ValuesOf<double>(Run(
          Output("x"), Own(TF_NewTensor(TF_DOUBLE, nullptr, 0, memory + 1, 8, release, &releases)),
          Output("y"))),
      std::vector{-2.0});
  EXPECT_EQ(releases, 1);
  EXPECT_EQ(TF_NewTensor(TF_DOUBLE, nullptr, 0, memory, 7, release, &releases), nullptr);
  EXPECT_EQ(releases, 2);
}

TEST_F(CApiTest, CopiesTheMemoryThatTensorFlowCopies) {
  alignas(64) float memory[20] = {1, 0, 0, 0, 2};
  int releases = 0;
  const auto release = [](void* /*data*/, size_t /*length*/, void* count) {
    ++*static_cast<int*>(count);
  };
  const TensorPointer copied =
      Own(TF_NewTensor(TF_FLOAT, nullptr, 0, memory + 4, 4, release, &releases));
  EXPECT_EQ(releases, 1);
  const TensorPointer aligned =
                          Own(TF_NewTensor(TF_FLOAT, nullptr, 0, memory, 4, release, &releases)),
                      lent =
                          Own(TF_NewTensor(TF_FLOAT, nullptr, 0, memory + 4, 4, nullptr, nullptr));
  EXPECT_EQ(releases, 1);
  memory[0] = memory[4] = 9;
  EXPECT_EQ(ValuesOf<float>(copied), std::vector{2.0F});
  EXPECT_EQ(ValuesOf<float>(aligned), std::vector{9.0F});
  EXPECT_EQ(ValuesOf<float>(lent), std::vector{9.0F});
}

TEST_F(CApiTest, TracesARunOnlyWhenAsked) {
  Open("x = Arg int32\ny = Neg(x)\nreturn");
  const auto trace = [&](bool enable) {
    return Filled([&](TF_Buffer* metadata) {
      TF_Buffer* options = TF_CreateRunOptions(enable ? 1 : 0);
      const TF_Output x = Output("x"), y = Output("y");
      const TensorPointer value = Int(1);
      TF_Tensor *input = value.get(), *output = nullptr;
      TF_SessionRun(session_, options, &x, &input, 1, &y, &output, 1, nullptr, 0, metadata,
                    status_);
      EXPECT_EQ(ValuesOf<int32_t>(Own(output)), std::vector{-1});
      TF_DeleteBuffer(options);
    });
  };
  EXPECT_EQ(trace(false), "");
  EXPECT_CONTAINS(trace(true), "y = Neg(x)");
}

TEST_F(CApiTest, PrintsToAnAllowedFileOrToListeners) {
  static std::string heard;
  TF_RegisterLogListener([](const char* message) { heard = message; });
  const std::string folder = NewFolder();
  Runnel_SetAllowedFolder(options_, folder.c_str());
  Open("x = Arg int32\ntext = AsString(x)\nreturn");
  const auto print = [&](const char* name, const std::string& stream) {
    const TF_Output printer = Add("PrintV2", name, {Output("text")}, [&](auto* d) {
      TF_SetAttrString(d, "output_stream", stream.data(), stream.size());
    });
    const TF_Output done = Add("Identity", (std::string(name) + "_done").c_str(), {Output("x")},
                               [&](auto* d) { TF_AddControlInput(d, printer.oper); });
    for (const int32_t value : {4, 5}) Evaluate(Output("x"), value, done);
  };
  print("screen", "stderr");
  EXPECT_EQ(heard, "5\n");
  print("inside", "file://" + folder + "/log");
  std::stringstream written;
  written << std::ifstream(folder + "/log").rdbuf();
  EXPECT_EQ(written.str(), "4\n5\n");
  print("outside", "file://" + NewFolder() + "/log");
  EXPECT_ERROR(Outcome(), PermissionDenied, "RUNNEL_ALLOWED_FOLDER");
}

TEST_F(CApiTest, PassesStringsOfAnyLength) {
  Open("x = Arg string\ny = Add(x, x)\nreturn");
  const std::vector<std::string> texts = {"", std::string("a\0b", 3), std::string(11, 's'),
                                          std::string(23, 'l')};
  const int64_t count = std::ssize(texts);
  const TensorPointer input =
      Own(TF_AllocateTensor(TF_STRING, &count, 1, count * sizeof(TF_TString)));
  for (int64_t i = 0; i < count; ++i)
    TF_StringCopy(static_cast<TF_TString*>(TF_TensorData(input.get())) + i, texts[i].data(),
                  texts[i].size());
  const TensorPointer output = Run(Output("x"), input, Output("y"));
  ASSERT_OK(Outcome());
  for (int64_t i = 0; i < count; ++i) {
    const TF_TString* string = static_cast<TF_TString*>(TF_TensorData(output.get())) + i;
    EXPECT_EQ(std::string(TF_StringGetDataPointer(string), TF_StringGetSize(string)),
              texts[i] + texts[i]);
  }
}

TEST_F(CApiTest, AListOutlivesItsInputAndCanBeFedAgain) {
  Open(
      "x = Arg int32\nany = Const int32[]{-1}\nlist = TensorListFromTensor(x, any)\ny = "
      "TensorListStack(list, any) element_dtype=int32\nreturn");
  const TensorPointer rows = MakeTensor<int32_t>(TF_INT32, {2}, {4, 5}),
                      list = Run(Output("x"), rows, Output("list"));
  std::memset(TF_TensorData(rows.get()), 0, TF_TensorByteSize(rows.get()));
  EXPECT_EQ(ValuesOf<int32_t>(Run(Output("list"), list, Output("y"))), (std::vector{4, 5}));
}

TEST_F(CApiTest, ABitcastSharesTheBytes) {
  TensorPointer from = MakeTensor<float>(TF_FLOAT, {2}, {1, 2});
  const TensorPointer to = Int(0);
  const int64_t two = 2, three = 3;
  EXPECT_EQ(TF_TensorMaybeMove(from.get()), from.get());
  TF_TensorBitcastFrom(from.get(), TF_INT32, to.get(), &three, 1, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "just the bytes of float32[2]");
  TF_TensorBitcastFrom(from.get(), TF_INT32, to.get(), &two, 1, status_);
  EXPECT_EQ(TF_TensorMaybeMove(from.get()), nullptr);
  from.reset();
  EXPECT_EQ(ValuesOf<int32_t>(to), (std::vector{0x3f800000, 0x40000000}));
}

TEST_F(CApiTest, ListsItsDevicesAndRefusesWhatItLacks) {
  Open("x = Arg int32\nreturn");
  TF_DeviceList* devices = TF_SessionListDevices(session_, status_);
  EXPECT_STREQ(TF_DeviceListType(devices, 0, status_), "CPU");
  EXPECT_EQ(TF_DeviceListName(devices, TF_DeviceListCount(devices), status_), nullptr);
  TF_DeleteDeviceList(devices);
  EXPECT_EQ(TF_LoadLibrary("ops.so", status_), nullptr);
  EXPECT_ERROR(Outcome(), Unimplemented, "plug-ins");
  TF_SetTarget(options_, "grpc://worker");
  EXPECT_EQ(TF_NewSession(graph_, options_, status_), nullptr);
  EXPECT_ERROR(Outcome(), Unimplemented, "only in this process");
}

}  // namespace

}  // namespace runnel
