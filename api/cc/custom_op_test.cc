#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "runnel/runnel.h"
#include "testing/expect.h"
#include "testing/model_files.h"

namespace runnel {

namespace {

using Outputs = Result<std::vector<Array>>;
using Arguments = const std::vector<Array>&;

absl::Status Outcome(const Status& status) {
  return {static_cast<absl::StatusCode>(status.code()), status.message()};
}

// Runs y = op(x) on x = [1, 2].
Result<Arrays> RunOp(const std::string& op, const std::string& attributes = "",
                     const LoadOptions& options = {}) {
  const std::string text =
      R"(node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
      node { name: "y" input: "x" op: ")" +
      op + "\" " + attributes + "}";
  const Result<Model> model =
      Model::Load(WriteTestFile(NewFolder() + "/model.pbtxt", text), options);
  if (!model) return model.status();
  return model->Run({{"x", Array::Of<float>({2}, {1, 2})}});
}

TEST(CustomOpTest, GetsInputsAndAttributesWithTheirDefaults) {
  ASSERT_OK(Outcome(RegisterOp(
      "Describe", "(x: T) -> (y: string)",
      {"gain: float = 1.5", "unit: string", "sizes: list(int) = [3, -4]", "T: type = float32"},
      [](Arguments inputs, Arguments attributes) -> Outputs {
        const int product =
            static_cast<int>(inputs[0].data<float>()[1] * *attributes[0].data<float>());
        return std::vector{Array::Scalar(absl::StrCat(
            product, *attributes[1].data<std::string>(), attributes[2].data<int64_t>()[1],
            " of type ", *attributes[3].data<int32_t>(), std::string(30, '.')))};
      })));
  for (const char* jit : {"off", "always"}) {
    const Result<Arrays> outputs =
        RunOp("Describe", R"(attr { key: "unit" value { s: "m" } })", {.jit = jit});
    ASSERT_OK(Outcome(outputs.status()));
    EXPECT_EQ(*outputs->at("y").data<std::string>(), "3m-4 of type 1" + std::string(30, '.'));
  }
  EXPECT_ERROR(Outcome(RunOp("Describe").status()), InvalidArgument, "unit");
}

TEST(CustomOpTest, MayReturnItsInput) {
  ASSERT_OK(Outcome(RegisterOp("Echo", "(x: float32) -> (y: float32)", {},
                               [](Arguments inputs, Arguments) -> Outputs { return inputs; })));
  EXPECT_EQ(RunOp("Echo")->at("y").data<float>()[1], 2);
}

TEST(CustomOpTest, TurnsAKernelsFaultsIntoErrors) {
  const auto outcome = [](const std::string& name, const OpKernel& kernel) {
    EXPECT_OK(Outcome(RegisterOp(name, "(x: float32) -> (y: float32)", {}, kernel)));
    return Outcome(RunOp(name).status());
  };
  EXPECT_ERROR(
      outcome("Refuses", [](Arguments, Arguments) { return Status(Code::kOutOfRange, "too far"); }),
      OutOfRange, "node 'y' (Refuses): too far");
  EXPECT_ERROR(
      outcome("Throws",
              [](Arguments, Arguments) -> Outputs { throw std::runtime_error("no luck"); }),
      Internal, "no luck");
  EXPECT_ERROR(outcome("GivesNone", [](Arguments, Arguments) { return std::vector<Array>(); }),
               Internal, "gave 0 outputs");
  EXPECT_ERROR(
      outcome("GivesInt", [](Arguments, Arguments) { return std::vector{Array::Scalar(1)}; }),
      Internal, "int32[] for output 0, which must be float32");
  EXPECT_ERROR(
      outcome("GivesFew",
              [](Arguments, Arguments) { return std::vector{Array::Of<float>({3}, {1})}; }),
      InvalidArgument, "output 0 has 1 elements");
}

TEST(CustomOpTest, ChecksTheDefinition) {
  const OpKernel kernel = [](Arguments inputs, Arguments) -> Outputs { return inputs; };
  for (const char* signature : {"", "x -> y", "(x: float) -> (y: float)", "(x: resource) -> ()"})
    EXPECT_ERROR(Outcome(RegisterOp("Bad", signature, {}, kernel)), InvalidArgument, "signature");
  for (const char* attribute : {"n", "n: int = many", "n: tensor", "n: list(float) = [1.5]"})
    EXPECT_ERROR(Outcome(RegisterOp("Bad", "() -> ()", {attribute}, kernel)), InvalidArgument,
                 "attribute");
  EXPECT_ERROR(Outcome(RegisterOp("_Arg", "() -> ()", {}, kernel)), InvalidArgument, "name");
  EXPECT_ERROR(Outcome(RegisterOp("Bad", "() -> ()", {}, nullptr)), InvalidArgument, "kernel");
  EXPECT_OK(Outcome(RegisterOp("Twice", "() -> ()", {}, kernel)));
  EXPECT_ERROR(Outcome(RegisterOp("Twice", "() -> ()", {}, kernel)), AlreadyExists, "Twice");
}

TEST(CustomOpTest, LeavesAStandardOpAsItIs) {
  ASSERT_OK(Outcome(RegisterOp("Neg", "(x: T) -> (y: T)", {},
                               [](Arguments inputs, Arguments) -> Outputs { return inputs; })));
  EXPECT_EQ(RunOp("Neg", R"(attr { key: "T" value { type: DT_FLOAT } })")->at("y").data<float>()[1],
            -2);
}

}  // namespace

}  // namespace runnel
