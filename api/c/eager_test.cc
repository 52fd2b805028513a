#include <thread>

#include "api/c/c_api_fixture.h"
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

}  // namespace

}  // namespace runnel
