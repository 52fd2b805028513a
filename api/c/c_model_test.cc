#include <thread>

#include "api/c/c_api_fixture.h"
#include "framework/base/log.h"
#include "runnel/c_api.h"

namespace runnel {

namespace {

class CModelTest : public CApiTest {
 protected:
  ~CModelTest() override { Runnel_DeleteModel(model_); }

  const std::string folder_ = WriteExampleModel();
  RunnelModel* const model_ = Runnel_LoadModel(folder_.c_str(), nullptr, 0, nullptr, status_);
  const RunnelSignature* const serving_ = Runnel_FindSignature(model_, nullptr, status_);
  const TensorPointer ones_ = MakeTensor<float>(TF_FLOAT, {1, 2}, {1, 1});
  TF_Tensor* const input_ = ones_.get();
};

TEST_F(CModelTest, ListsItsSignatures) {
  EXPECT_STREQ(Runnel_SignatureAt(model_, 2)->name, "spin");
  EXPECT_EQ(Runnel_SignatureAt(model_, 3), nullptr);
  const RunnelTensorSpec& x = serving_->inputs[0];
  EXPECT_STREQ(x.key, "x");
  EXPECT_EQ(std::vector(x.dims, x.dims + x.num_dims), (std::vector<int64_t>{-1, 2}));
}

TEST_F(CModelTest, WritesIntoTheCallersMemoryIfThereIsRoom) {
  float memory[3] = {};
  const int64_t none = 0;
  const auto run_into = [&](TF_DataType dtype, size_t bytes) {
    TensorPointer output = Own(TF_NewTensor(dtype, &none, 1, memory, bytes, nullptr, nullptr));
    TF_Tensor* const pointer = output.get();
    Runnel_RunInto(model_, serving_, &input_, &pointer, nullptr, status_);
    return output;
  };
  run_into(TF_FLOAT, 4);
  EXPECT_ERROR(Outcome(), InvalidArgument, "of 8 bytes, but its tensor has 4");
  run_into(TF_INT32, 12);
  EXPECT_ERROR(Outcome(), InvalidArgument, "12 bytes of int32");
  EXPECT_EQ(memory[0], 0);
  EXPECT_EQ(TF_Dim(run_into(TF_FLOAT, 12).get(), 1), 2);
  EXPECT_EQ(std::vector(memory, memory + 3), (std::vector<float>{5, 7, 0}));
}

TEST_F(CModelTest, DoesNotWriteIntoACopyOfTheCallersMemory) {
  alignas(64) float memory[3] = {};
  const int64_t two = 2;
  const TensorPointer output =
      Own(TF_NewTensor(TF_FLOAT, &two, 1, memory + 1, 8, [](void*, size_t, void*) {}, nullptr));
  TF_Tensor* const pointer = output.get();
  Runnel_RunInto(model_, serving_, &input_, &pointer, nullptr, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "a null deallocator");
}

TEST_F(CModelTest, RunsOnlyWhatIsWantedAndLeavesShapesToTheGraph) {
  const TensorPointer too_wide = MakeTensor<float>(TF_FLOAT, {1, 3}, {1, 1, 1});
  TF_Tensor* output = nullptr;
  const auto run = [&](TF_Tensor* input, bool is_wanted) {
    Runnel_RunSome(model_, serving_, &input, &is_wanted, &output, nullptr, status_);
    return Outcome();
  };
  EXPECT_OK(run(too_wide.get(), false));
  EXPECT_EQ(output, nullptr);
  EXPECT_ERROR(run(too_wide.get(), true), InvalidArgument, "product");
  EXPECT_ERROR(run(Int(1).get(), true), InvalidArgument, "input 'x' is int32");
  ASSERT_OK(run(input_, true));
  EXPECT_EQ(static_cast<float*>(TF_TensorData(Own(output).get()))[1], 7);
}

TEST_F(CModelTest, SaysWhichSignaturesCannotRun) {
  TF_Status* const other = TF_NewStatus();
  TF_Status* const statuses[] = {other, status_, other};
  Runnel_CheckSignatures(model_, statuses);
  EXPECT_OK(Outcome());
  std::filesystem::remove_all(folder_ + "/variables");
  RunnelModel* const bare = Runnel_LoadModel(folder_.c_str(), nullptr, 0, nullptr, status_);
  Runnel_CheckSignatures(bare, statuses);
  EXPECT_ERROR(Outcome(), FailedPrecondition, "variable 'w'");
  EXPECT_EQ(TF_GetCode(other), TF_OK);
  Runnel_DeleteModel(bare);
  TF_DeleteStatus(other);
}

TEST_F(CModelTest, AnotherThreadCancelsARun) {
  bool cancelled = false;
  const RunnelLimits limits = {0, &cancelled};
  const TensorPointer one = Int(1);
  TF_Tensor *input = one.get(), *output = input;
  const std::jthread canceller(Runnel_Cancel, &cancelled);
  Runnel_Run(model_, Runnel_FindSignature(model_, "spin", status_), &input, &output, &limits,
             status_);
  EXPECT_ERROR(Outcome(), Cancelled, "cancelled");
  EXPECT_EQ(output, nullptr);
}

TEST_F(CModelTest, TheLogTellsOfACompile) {
  std::string log;
  Runnel_SetLogCallback(
      [](const char* message, void* text) { *static_cast<std::string*>(text) += message; }, &log);
  Runnel_SetJit(options_, "always");
  RunnelModel* const model = Runnel_LoadModel(folder_.c_str(), nullptr, 0, options_, status_);
  Runnel_Prepare(model, Runnel_FindSignature(model, nullptr, status_), &input_, status_);
  Runnel_DeleteModel(model);
  Runnel_SetLogCallback(nullptr, nullptr);
  EXPECT_CONTAINS(log, "is compiled");
}

TEST_F(CModelTest, TheQueueOfTheLogKeepsTheLastMessages) {
  Runnel_QueueLog();
  for (int i = 0; i < 2000; ++i) Log([&] { return std::to_string(i); });
  Runnel_SetLogCallback(nullptr, nullptr);
  std::vector<std::string> messages;
  while (TF_Buffer* message = Runnel_TakeLogMessage()) {
    messages.emplace_back(static_cast<const char*>(message->data), message->length);
    TF_DeleteBuffer(message);
  }
  ASSERT_EQ(messages.size(), 1024);
  EXPECT_EQ(messages.back(), "1999");
}

TEST_F(CModelTest, ReportsMistakes) {
  Runnel_SetJit(options_, "sometimes");
  EXPECT_EQ(Runnel_LoadModel(folder_.c_str(), nullptr, 0, options_, status_), nullptr);
  EXPECT_ERROR(Outcome(), InvalidArgument, "jit is 'sometimes'");
  EXPECT_EQ(Runnel_FindSignature(nullptr, nullptr, status_), nullptr);
  EXPECT_ERROR(Outcome(), InvalidArgument, "the model is null");
  Runnel_Prepare(model_, nullptr, &input_, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "not one of this model's");
}

}  // namespace

}  // namespace runnel
