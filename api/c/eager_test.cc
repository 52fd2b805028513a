#include <thread>

#include "api/c/c_api_fixture.h"
#include "tensorflow/c/c_api_experimental.h"
#include "tensorflow/c/eager/c_api.h"
#include "tensorflow/c/eager/c_api_experimental.h"

namespace runnel {

namespace {

using Handle = std::shared_ptr<TFE_TensorHandle>;

class EagerTest : public CApiTest {
 protected:
  ~EagerTest() override { TFE_DeleteContext(context_); }

  static Handle Wrap(const TensorPointer& tensor) {
    return {TFE_NewTensorHandle(tensor.get(), nullptr), TFE_DeleteTensorHandle};
  }

  static Handle Text(const std::string& text) {
    const TensorPointer tensor = Own(TF_AllocateTensor(TF_STRING, nullptr, 0, sizeof(TF_TString)));
    TF_StringCopy(static_cast<TF_TString*>(TF_TensorData(tensor.get())), text.data(), text.size());
    return Wrap(tensor);
  }

  static TensorPointer Resolve(const Handle& handle) {
    return Own(TFE_TensorHandleResolve(handle.get(), nullptr));
  }

  // The op's output, if it has one.
  Handle Execute(const char* name, const std::vector<Handle>& inputs,
                 const std::function<void(TFE_Op*)>& describe = nullptr, int room = 1) {
    TFE_Op* op = TFE_NewOp(context_, name, status_);
    if (op == nullptr) return nullptr;
    for (const Handle& input : inputs) TFE_OpAddInput(op, input.get(), status_);
    if (describe != nullptr) describe(op);
    TFE_TensorHandle* output = nullptr;
    TFE_Execute(op, &output, &room, status_);
    TFE_DeleteOp(op);
    return {output, TFE_DeleteTensorHandle};
  }

  TFE_Context* const context_ = TFE_NewContext(nullptr, status_);
};

TEST_F(EagerTest, TheInputsDecideTypesAndLengths) {
  const Handle three = Wrap(Int(3));
  const Handle stacked = Execute("Pack", {}, [&](TFE_Op* op) {
    TFE_TensorHandle* parts[] = {three.get(), three.get()};
    TFE_OpAddInputList(op, parts, 2, status_);
    TFE_OpSetAttrType(op, "T", TF_FLOAT);
    EXPECT_EQ(TFE_OpGetInputLength(op, "values", status_), 2);
  });
  EXPECT_EQ(TFE_TensorHandleDim(stacked.get(), 0, status_), 2);
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(Execute("Mul", {stacked, three}))), (std::vector{9, 9}));
  EXPECT_EQ(ValuesOf<float>(Resolve(Execute("Neg", {Wrap(MakeTensor<float>(TF_FLOAT, {}, {2}))}))),
            std::vector{-2.0F});
}

TEST_F(EagerTest, AListMayComeOneByOneWithItsAttributes) {
  const Handle sum = Execute("AddN", {Wrap(Int(3)), Wrap(Int(4))}, [](TFE_Op* op) {
    TFE_OpSetAttrInt(op, "N", 2);
    TFE_OpSetAttrType(op, "T", TF_INT32);
  });
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(sum)), std::vector{7});
}

TEST_F(EagerTest, ReportsMistakes) {
  Execute("NoSuchOp", {});
  EXPECT_ERROR(Outcome(), NotFound, "NoSuchOp");
  Execute("AddV2", {Wrap(Int(1))});
  EXPECT_ERROR(Outcome(), InvalidArgument, "takes 2 inputs, but has 1");
  Execute("Neg", {Wrap(Int(1))}, nullptr, 0);
  EXPECT_ERROR(Outcome(), InvalidArgument, "there is room for 0");
  Execute("FloorDiv", {Wrap(Int(1)), Wrap(Int(0))});
  EXPECT_ERROR(Outcome(), InvalidArgument, "FloorDiv");
  EXPECT_EQ(TFE_TensorHandleCopyToDevice(Wrap(Int(1)).get(), context_, "TPU:0", status_), nullptr);
  EXPECT_ERROR(Outcome(), InvalidArgument, "no device 'TPU:0'");
}

TEST_F(EagerTest, VariablesAreSharedByNameUnlessAnonymous) {
  const auto typed = [](TFE_Op* op) { TFE_OpSetAttrType(op, "dtype", TF_INT32); };
  const auto variable = [&](const std::string& name) {
    return Execute("VarHandleOp", {}, [&](TFE_Op* op) {
      typed(op);
      TFE_OpSetAttrShape(op, "shape", nullptr, 0, status_);
      TFE_OpSetAttrString(op, "shared_name", name.data(), name.size());
    });
  };
  Execute("AssignVariableOp", {variable("v"), Wrap(Int(3))});
  TFE_ContextClearCaches(context_);
  Execute("AssignAddVariableOp", {variable("v"), Wrap(Int(4))});
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(Execute("ReadVariableOp", {variable("v")}, typed))),
            std::vector{7});
  const std::string anonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
  const Handle first = variable(anonymous);
  Execute("AssignVariableOp", {first, Wrap(Int(1))});
  Execute("AssignVariableOp", {variable(anonymous), Wrap(Int(2))});
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(Execute("ReadVariableOp", {first}, typed))), std::vector{1});
}

TEST_F(EagerTest, ClearingTheCachesRestartsSeededOps) {
  const auto draw = [&] {
    const Handle shape = Wrap(MakeTensor<int32_t>(TF_INT32, {1}, {4}));
    return ValuesOf<float>(Resolve(Execute("RandomUniform", {shape}, [](TFE_Op* op) {
      TFE_OpSetAttrType(op, "dtype", TF_FLOAT);
      TFE_OpSetAttrInt(op, "seed", 1);
    })));
  };
  const std::vector<float> first = draw();
  EXPECT_NE(draw(), first);
  TFE_ContextClearCaches(context_);
  EXPECT_EQ(draw(), first);
}

TEST_F(EagerTest, ADestroyedTableIsGoneUntilItIsMadeAgain) {
  const auto make = [&] {
    return Execute("MutableHashTableV2", {}, [](TFE_Op* op) {
      TFE_OpSetAttrType(op, "key_dtype", TF_INT32);
      TFE_OpSetAttrType(op, "value_dtype", TF_INT32);
      TFE_OpSetAttrString(op, "shared_name", "t", 1);
    });
  };
  const Handle table = make();
  const auto size = [&] {
    return ValuesOf<int64_t>(Resolve(Execute("LookupTableSizeV2", {table})));
  };
  Execute("LookupTableInsertV2", {table, Wrap(Int(1)), Wrap(Int(2))});
  EXPECT_EQ(size(), std::vector<int64_t>{1});
  Execute("DestroyResourceOp", {table});
  EXPECT_OK(Outcome());
  size();
  EXPECT_ERROR(Outcome(), NotFound, "has been destroyed");
  Execute("DestroyResourceOp", {table},
          [](TFE_Op* op) { TFE_OpSetAttrBool(op, "ignore_lookup_error", 0); });
  EXPECT_ERROR(Outcome(), NotFound, "does not exist");
  make();
  EXPECT_EQ(size(), std::vector<int64_t>{0});
}

TEST_F(EagerTest, AResetOpKeepsNothingOfItsPast) {
  const Handle negated = Execute("Cast", {Wrap(Int(9))}, [&](TFE_Op* op) {
    TFE_OpSetAttrType(op, "DstT", TF_FLOAT);
    TFE_OpReset(op, "Neg", nullptr, status_);
    TFE_OpAddInput(op, Wrap(Int(3)).get(), status_);
  });
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(negated)), std::vector{-3});
  unsigned char is_list = 0;
  EXPECT_EQ(TFE_OpNameGetAttrType(context_, "Conv2D", "strides", &is_list, status_), TF_ATTR_INT);
  EXPECT_EQ(is_list, 1);
}

TEST_F(EagerTest, APlacementPolicyIsOnlyItsOwnThreads) {
  TFE_ContextSetThreadLocalDevicePlacementPolicy(context_, TFE_DEVICE_PLACEMENT_WARN);
  EXPECT_EQ(TFE_ContextGetDevicePlacementPolicy(context_), TFE_DEVICE_PLACEMENT_WARN);
  std::jthread([&] {
    EXPECT_EQ(TFE_ContextGetDevicePlacementPolicy(context_), TFE_DEVICE_PLACEMENT_SILENT);
  }).join();
}

TEST_F(EagerTest, RunsAGraphsFunctionButOnlyTheHostReadsFiles) {
  ImportBytes(
      GraphDefBytes("function twice\nx = Arg int32\ny = AddV2(x, x)\nreturn y\nfunction "
                    "steal\npath = Arg string\ntext = ReadFile(path)\nreturn text\nreturn"));
  TF_Function* functions[2];
  ASSERT_EQ(TF_GraphGetFunctions(graph_, functions, 2, status_), 2);
  for (TF_Function* function : functions) {
    TFE_ContextAddFunction(context_, function, status_);
    TF_DeleteFunction(function);
  }
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(Execute("twice", {Wrap(Int(4))}))), std::vector{8});
  TFE_ContextRemoveFunction(context_, "twice", status_);
  EXPECT_EQ(TFE_ContextHasFunction(context_, "twice"), 0);
  const Handle path = Text(WriteTestFile(NewFolder() + "/note", "contents"));
  EXPECT_EQ(TextOf(Resolve(Execute("ReadFile", {path}))), "contents");
  Execute("steal", {path});
  EXPECT_ERROR(Outcome(), PermissionDenied, "a graph may not read");
}

TEST_F(EagerTest, ThreadsShareAContext) {
  std::vector<std::jthread> threads;
  for (int32_t value = 0; value < 4; ++value) {
    threads.emplace_back([this, value] {
      TFE_Op* op = TFE_NewOp(context_, "Square", nullptr);
      for (int call = 0; call < 200; ++call) {
        TFE_TensorHandle* output = nullptr;
        int count = 1;
        TFE_OpAddInput(op, Wrap(Int(value)).get(), nullptr);
        TFE_Execute(op, &output, &count, nullptr);
        EXPECT_EQ(ValuesOf<int32_t>(Resolve({output, TFE_DeleteTensorHandle})),
                  std::vector{value * value});
      }
      TFE_DeleteOp(op);
    });
  }
}

TEST_F(EagerTest, TracesOpsUntilTheTraceIsExported) {
  const auto exported = [&] {
    return Filled(
        [&](TF_Buffer* buffer) { TFE_ContextExportRunMetadata(context_, buffer, status_); });
  };
  Execute("Square", {Wrap(Int(3))});
  TFE_ContextEnableRunMetadata(context_);
  Execute("Neg", {Wrap(Int(3))});
  const std::string trace = exported();
  EXPECT_CONTAINS(trace, "Neg");
  EXPECT_EQ(trace.find("Square"), std::string::npos);
  EXPECT_EQ(exported().find("Neg"), std::string::npos);
}

TEST_F(EagerTest, ACancelledManagerCallsBackAndStopsOps) {
  TFE_CancellationManager* manager = TFE_NewCancellationManager();
  int calls = 0;
  const TFE_CancelCallback count = {[](void* total) { ++*static_cast<int*>(total); }, &calls};
  const TFE_CancellationToken kept = TFE_CancellationManagerGetToken(manager),
                              dropped = TFE_CancellationManagerGetToken(manager);
  for (const TFE_CancellationToken token : {kept, dropped})
    EXPECT_TRUE(TFE_CancellationManagerRegisterCallback(manager, token, &count, "count"));
  EXPECT_TRUE(TFE_CancellationManagerDeregisterCallback(manager, dropped));
  const auto attach = [&](TFE_Op* op) { TFE_OpSetCancellationManager(op, manager, status_); };
  EXPECT_NE(Execute("Neg", {Wrap(Int(3))}, attach), nullptr);
  TFE_CancellationManagerStartCancel(manager);
  EXPECT_EQ(calls, 1);
  EXPECT_TRUE(TFE_CancellationManagerIsCancelled(manager));
  EXPECT_FALSE(TFE_CancellationManagerDeregisterCallback(manager, kept));
  Execute("Neg", {Wrap(Int(3))}, attach);
  EXPECT_EQ(TF_GetCode(status_), TF_CANCELLED);
  TFE_DeleteCancellationManager(manager);
}

TEST_F(EagerTest, AHandleUsesTheHostsMemoryInPlace) {
  int32_t values[] = {1, 2, 3};
  const int64_t size = 2;
  const auto release = [](void* data, size_t, void*) { *static_cast<int32_t*>(data) = 0; };
  Handle handle(TFE_NewTensorHandleFromDeviceMemory(context_, "CPU:0", TF_INT32, &size, 1,
                                                    values + 1, 8, release, nullptr, status_),
                TFE_DeleteTensorHandle);
  EXPECT_EQ(TFE_TensorHandleDevicePointer(handle.get(), status_), values + 1);
  const Handle scalar(TFE_NewTensorHandleFromScalar(TF_INT32, values + 2, 4, status_),
                      TFE_DeleteTensorHandle);
  EXPECT_EQ(ValuesOf<int32_t>(Resolve(Execute("Mul", {handle, scalar}))), (std::vector{6, 9}));
  handle.reset();
  EXPECT_EQ(values[1], 0);
}

TEST_F(EagerTest, InfersShapesWithoutInputs) {
  TFE_Op* op = TFE_NewOp(context_, "Reshape", status_);
  TF_ShapeAndTypeList *inputs = TF_NewShapeAndTypeList(2), *outputs = nullptr;
  const int64_t dims[] = {4, 6};
  TF_ShapeAndTypeListSetShape(inputs, 0, dims, 2);
  TF_ShapeAndTypeListSetUnknownShape(inputs, 1);
  const TensorPointer sizes = MakeTensor<int32_t>(TF_INT32, {2}, {-1, 3});
  TF_Tensor* values[] = {nullptr, sizes.get()};
  TFE_InferShapes(op, inputs, values, nullptr, nullptr, &outputs, nullptr, status_);
  ASSERT_OK(Outcome());
  EXPECT_EQ(outputs->items[0].dims[0], 8);
  TF_DeleteShapeAndTypeList(inputs);
  TF_DeleteShapeAndTypeList(outputs);
  TFE_DeleteOp(op);
}

// A custom device whose tensors wrap ordinary handles, and which notes the ops that it runs.
struct LoggingDevice {
  static constexpr char kName[] = "/job:localhost/replica:0/task:0/device:LOG:7";

  static TFE_TensorHandle* Inner(void* data) { return static_cast<TFE_TensorHandle*>(data); }

  static TFE_TensorHandle* Adopt(TFE_Context* context, TFE_TensorHandle* inner, TF_Status* status) {
    const TFE_CustomDeviceTensorHandle methods = {
        .num_dims = [](void* data,
                       TF_Status* s) { return TFE_TensorHandleNumDims(Inner(data), s); },
        .dim = [](void* data, int axis,
                  TF_Status* s) { return TFE_TensorHandleDim(Inner(data), axis, s); },
        .deallocator = [](void* data) { TFE_DeleteTensorHandle(Inner(data)); }};
    return TFE_NewCustomDeviceTensorHandle(context, kName, TFE_TensorHandleDataType(inner), inner,
                                           methods, status);
  }

  static TFE_TensorHandle* CopyTo(TFE_Context* context, TFE_TensorHandle* handle, TF_Status* status,
                                  void*) {
    return Adopt(context, TFE_TensorHandleCopySharingTensor(handle, status), status);
  }

  static TFE_TensorHandle* CopyFrom(TFE_Context*, TFE_TensorHandle* handle, const char*,
                                    TF_Status* status, void*) {
    return TFE_TensorHandleCopySharingTensor(Inner(TFE_TensorHandleDevicePointer(handle, status)),
                                             status);
  }

  static void Execute(const TFE_Op* given, int* count, TFE_TensorHandle** outputs,
                      TF_Status* status, void* log) {
    TFE_Context* context = TFE_OpGetContext(given, status);
    TFE_Op* op = TFE_NewOp(context, TFE_OpGetName(given, status), status);
    *static_cast<std::string*>(log) += TFE_OpGetName(given, status);
    TFE_OpAddAttrs(op, TFE_OpGetAttrs(given));
    for (int i = 0; i < TFE_OpGetFlatInputCount(given, status); ++i)
      TFE_OpAddInput(
          op, Inner(TFE_TensorHandleDevicePointer(TFE_OpGetFlatInput(given, i, status), status)),
          status);
    TFE_Execute(op, outputs, count, status);
    TFE_DeleteOp(op);
    for (int i = 0; i < *count; ++i) outputs[i] = Adopt(context, outputs[i], status);
  }
};

TEST_F(EagerTest, AnOpFollowsItsInputsToACustomDevice) {
  auto* const log = new std::string;
  const TFE_CustomDevice device = {
      .copy_tensor_to_device = LoggingDevice::CopyTo,
      .copy_tensor_from_device = LoggingDevice::CopyFrom,
      .execute = LoggingDevice::Execute,
      .delete_device = [](void* text) { delete static_cast<std::string*>(text); }};
  TFE_RegisterCustomDevice(context_, device, LoggingDevice::kName, log, status_);
  ASSERT_OK(Outcome());
  const Handle there(
      TFE_TensorHandleCopyToDevice(Wrap(MakeTensor<int32_t>(TF_INT32, {2}, {3, 4})).get(), context_,
                                   LoggingDevice::kName, status_),
      TFE_DeleteTensorHandle);
  const Handle cast =
      Execute("Cast", {there}, [](TFE_Op* op) { TFE_OpSetAttrType(op, "DstT", TF_FLOAT); });
  EXPECT_EQ(*log, "Cast");
  EXPECT_STREQ(TFE_TensorHandleDeviceType(cast.get(), status_), "LOG");
  EXPECT_EQ(TFE_TensorHandleDeviceID(cast.get(), status_), 7);
  EXPECT_EQ(TFE_TensorHandleNumElements(cast.get(), status_), 2);
  EXPECT_EQ(ValuesOf<float>(Resolve(cast)), (std::vector<float>{3, 4}));
}

TEST_F(EagerTest, AMetricHasACellForEachSetOfLabels) {
  TFE_MonitoringCounter2* counter = TFE_MonitoringNewCounter2("calls", status_, "", "op", "type");
  for (const char* op : {"a", "b", "a"})
    TFE_MonitoringCounterCellIncrementBy(TFE_MonitoringGetCellCounter2(counter, op, "x"), 2);
  EXPECT_EQ(TFE_MonitoringCounterCellValue(TFE_MonitoringGetCellCounter2(counter, "a", "x")), 4);
  TFE_MonitoringDeleteCounter2(counter);

  TFE_MonitoringBuckets* buckets = TFE_MonitoringNewExponentialBuckets(1, 2, 2);
  TFE_MonitoringSampler0* sampler = TFE_MonitoringNewSampler0("times", buckets, status_, "");
  TFE_MonitoringDeleteBuckets(buckets);
  TFE_MonitoringSamplerCell* cell = TFE_MonitoringGetCellSampler0(sampler);
  for (const double value : {1.0, 1.5, 9.0}) TFE_MonitoringSamplerCellAdd(cell, value);
  const double counts[] = {0, 2, 1};
  EXPECT_TRUE(
      Filled([&](TF_Buffer* buffer) {
        TFE_MonitoringSamplerCellValue(cell, buffer);
      }).ends_with(std::string_view(reinterpret_cast<const char*>(counts), sizeof(counts))));
  TFE_MonitoringDeleteSampler0(sampler);
}

}  // namespace

}  // namespace runnel
