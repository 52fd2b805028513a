#include <cstdlib>

#include "runnel/runnel.h"
#include "testing/expect.h"
#include "testing/model_files.h"

namespace runnel {
namespace {

absl::Status Outcome(const Status& status) {
  return {static_cast<absl::StatusCode>(status.code()), status.message()};
}

template <typename T>
absl::Status Outcome(const Result<T>& result) {
  return Outcome(result.status());
}

std::vector<float> Floats(const Result<Arrays>& outputs, const std::string& key) {
  const Array& array = outputs->at(key);
  return {array.data<float>(), array.data<float>() + array.size()};
}

class ModelTest : public ::testing::Test {
 protected:
  const std::string folder_ = WriteExampleModel();
  const Model model_ = *Model::Load(folder_);
  const Arrays ones_ = {{"x", Array::Of<float>({1, 2}, {1, 1})}};
};

TEST_F(ModelTest, ListsItsSignatures) {
  EXPECT_EQ(model_.signatures().size(), 3);
  const ArraySpec& x = model_.signatures().at("serving_default").inputs.at("x");
  EXPECT_EQ(x.type, ElementType::kFloat32);
  EXPECT_EQ(x.shape, (std::vector<int64_t>{-1, 2}));
  EXPECT_FALSE(model_.signatures().at("add").outputs.at("w").shape.has_value());
}

TEST_F(ModelTest, ATraceHasTheLoadsAndRunsOfAllModels) {
  EXPECT_ERROR(Outcome(StopTrace()), FailedPrecondition, "no trace is being recorded");
  ASSERT_OK(Outcome(StartTrace()));
  EXPECT_ERROR(Outcome(StartTrace()), FailedPrecondition, "already being recorded");
  EXPECT_OK(Outcome(Model::Load(folder_)));
  EXPECT_OK(Outcome(model_.Run(ones_)));
  const std::string json = *StopTrace();
  for (const std::string name : {"load graph", "load variables", "plan", "run"})
    EXPECT_CONTAINS(json, R"({"name":")" + name + '"');
}

TEST_F(ModelTest, GivesOneAnswerUnderAllSettingsAndItOutlivesTheModel) {
  for (const LoadOptions& options : {LoadOptions(),
                                     {.threads = 1, .onednn = false},
                                     {.threads = 3, .optimize = false},
                                     {.jit = "off"},
                                     {.jit = "require"},
                                     {.deterministic = true}}) {
    const Result<Arrays> outputs = Model::Load(folder_ + "/saved_model.pb", options)->Run(ones_);
    EXPECT_EQ(Floats(outputs, "y"), (std::vector<float>{5, 7}));
    EXPECT_EQ(outputs->at("y").shape(), (std::vector<int64_t>{1, 2}));
    EXPECT_EQ(outputs->at("y").data<double>(), nullptr);
  }
}

TEST_F(ModelTest, PrepareRunsNothing) {
  EXPECT_OK(Outcome(
      model_.Prepare({{"delta", Array::Of<float>({2, 2}, {9, 9, 9, 9})}}, {.signature = "add"})));
  EXPECT_OK(Outcome(model_.Prepare(ones_)));
  EXPECT_EQ(Floats(model_.Run(ones_), "y"), (std::vector<float>{5, 7}));
  EXPECT_ERROR(Outcome(model_.Prepare({})), InvalidArgument, "input 'x' is missing");
}

TEST_F(ModelTest, CopiesShareTheVariables) {
  EXPECT_EQ(Floats(model_.Run(ones_), "y"), (std::vector<float>{5, 7}));
  const float delta[] = {10, 0, 0, 0};
  EXPECT_OK(
      Outcome(Model(model_).Run({{"delta", Array::View({2, 2}, delta, 4)}}, {.signature = "add"})));
  EXPECT_EQ(Floats(model_.Run(ones_), "y"), (std::vector<float>{15, 7}));
}

TEST_F(ModelTest, SaysWhatItWantsOfAWrongInput) {
  const auto run = [&](const char* key, const Array& array) {
    return Outcome(model_.Run({{key, array}}));
  };
  EXPECT_ERROR(Outcome(model_.Run({})), InvalidArgument,
               "input 'x' is missing; the model takes x: float32[?,2]");
  EXPECT_ERROR(run("z", ones_.at("x")), InvalidArgument, "there is no input 'z'");
  EXPECT_ERROR(run("x", Array::Of<double>({1, 2}, {1, 1})), InvalidArgument,
               "is float64[1,2], but the model takes float32[?,2]");
  EXPECT_ERROR(run("x", Array::Of<float>({2}, {1, 1})), InvalidArgument,
               "add a leading axis for the batch");
  EXPECT_ERROR(run("x", Array::Of<float>({2, 2}, {1, 1})), InvalidArgument,
               "2 elements, which do not make the shape [2,2]");
  EXPECT_ERROR(Outcome(model_.Run(ones_, {.signature = "other"})), NotFound,
               "the model has add, serving_default, spin");
}

TEST_F(ModelTest, StopsOnATimeoutOrACancellation) {
  const Arrays forever = {{"n", Array::Scalar(1)}};
  const std::atomic<bool> cancelled = true;
  EXPECT_ERROR(
      Outcome(model_.Run(forever, {.signature = "spin", .timeout = std::chrono::milliseconds(5)})),
      DeadlineExceeded, "timeout");
  EXPECT_ERROR(Outcome(model_.Run(forever, {.signature = "spin", .cancelled = &cancelled})),
               Cancelled, "cancelled");
}

TEST_F(ModelTest, SaysWhyItDoesNotLoad) {
  EXPECT_ERROR(Outcome(Model::Load(folder_ + "/absent")), NotFound, "there is no file or folder");
  EXPECT_ERROR(Outcome(Model::Load(WriteTestFile(folder_ + "/model.keras", "PK"))), NotFound,
               "model.export(folder)");
  EXPECT_ERROR(Outcome(Model::Load(folder_, {.threads = -1})), InvalidArgument,
               "RUNNEL_THREADS is -1");
  setenv("RUNNEL_ONEDNN", "maybe", 1);
  EXPECT_ERROR(Outcome(Model::Load(folder_)), InvalidArgument, "RUNNEL_ONEDNN is 'maybe'");
  EXPECT_OK(Outcome(Model::Load(folder_, {.onednn = true})));
  unsetenv("RUNNEL_ONEDNN");
}

TEST_F(ModelTest, AGraphDefRunsFromItsPlaceholdersToItsUnusedTensors) {
  const Result<Model> model = Model::Load(WriteTestFile(folder_ + "/graph.pb", GraphDefBytes(R"(
    name = Arg string[]
    usual = Const string[]{!}
    mark = PlaceholderWithDefault(usual) shape=[]
    greeting = Add(name, mark)
    return)")));
  const Array name = Array::Scalar<std::string>("hi");
  EXPECT_EQ(*model->Run({{"name", name}})->at("greeting").data<std::string>(), "hi!");
  EXPECT_EQ(*model->Run({{"name", name}, {"mark", name}})->at("greeting").data<std::string>(),
            "hihi");
}

}  // namespace

}  // namespace runnel
