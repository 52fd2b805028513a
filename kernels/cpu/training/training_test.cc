#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/checkpoint.h"
#include "common_runtime/formats/file.h"
#include "testing/expect.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Lines that start the variables v and slot at `start`, run `update`, and return v.
std::string Updating(const std::string& dtype, const std::string& update) {
  return absl::StrCat("v = VarHandleOp dtype=", dtype,
                      " shape=any\nslot = VarHandleOp dtype=", dtype, " shape=any", R"(
    squares = Square(start)
    set_v = AssignVariableOp(v, start)
    set_slot = AssignVariableOp(slot, squares)
    ready = NoOp(^set_v, ^set_slot)
    )",
                      update, "\nresult = ReadVariableOp(v, ^update) dtype=", dtype,
                      "\nreturn result");
}

TEST(OptimizerTest, MomentumFollowsItsFormulaInEachFloatType) {
  for (const std::string dtype : {"float16", "bfloat16", "float32", "float64"}) {
    EXPECT_EQ(
        CallGraph(absl::StrCat(
            "start = Const ", dtype, "[2]{2,4}\nhalf = Const ", dtype, "[]{0.5}\n",
            Updating(dtype, "update = ResourceApplyMomentum(v, slot, half, start, half, ^ready)"))),
        dtype + "[2]{0 -2}");
  }
}

TEST(OptimizerTest, ASparseStepOnAllRowsIsTheDenseStep) {
  struct Case {
    const char *name, *before_gradient, *after_gradient;
  };
  const std::string inputs = R"(
    start = Arg float32
    grad = Arg float32
    rate = Const float32[]{0.25}
    order = Const int32[3]{2,0,1}
    rows = Gather(grad, order)
  )";
  std::mt19937 random(1);
  for (const auto [name, before, after] :
       {Case{"Momentum", "rate", ", rate"}, Case{"KerasMomentum", "rate", ", rate"},
        Case{"Adagrad", "rate", ""}, Case{"AdagradV2", "rate, rate", ""},
        Case{"ProximalAdagrad", "rate, rate, rate", ""}}) {
    const std::vector<Tensor> values = {RandomTensor(DataType::kFloat32, {3, 37}, random),
                                        RandomTensor(DataType::kFloat32, {3, 37}, random)};
    const auto step = [&](const char* kind, const char* gradient) {
      return TestModel(inputs + Updating("float32",
                                         absl::StrCat("update = Resource", kind, name, "(v, slot, ",
                                                      before, gradient, after, ", ^ready)")))
          .Run(values)
          .value()[0];
    };
    EXPECT_EQ(Difference(step("SparseApply", ", rows, order"), step("Apply", ", grad")), "")
        << name;
  }
}

TEST(OptimizerTest, ChecksTheGradientAndTheIndices) {
  const auto run = [](const std::string& gradient, const std::string& indices) {
    return CallGraph(
        "grad = Arg float32\nrows = Arg int32\nstart = Const float32[2]{1}\nrate = Const "
        "float32[]{1}\n" +
            Updating("float32",
                     "update = ResourceSparseApplyAdagrad(v, slot, rate, grad, rows, ^ready)"),
        {gradient, indices});
  };
  EXPECT_ERROR(run("float32[1]{}", "int32[1]{2}"), InvalidArgument, "is not in [0, 2)");
  EXPECT_ERROR(run("float32[1,2]{}", "int32[1]{0}"), InvalidArgument, "does not hold 1 rows");
}

TEST(ScatterTest, CombinesRepeatedIndicesInOrder) {
  const auto run = [](const std::string& op, const std::string& indices,
                      const std::string& updates) {
    return CallGraph("at = Arg int32\nupdates = Arg int32\nstart = Const int32[2,2]{1,2,3,4}\n" +
                         Updating("int32", "update = " + op + "(v, at, updates, ^ready)"),
                     {indices, updates});
  };
  EXPECT_EQ(run("ResourceScatterMul", "int32[2]{1,1}", "int32[]{2}"), "int32[2,2]{1 2 12 16}");
  EXPECT_EQ(run("ResourceScatterNdUpdate", "int32[2,2]{0,1,0,1}", "int32[2]{7,8}"),
            "int32[2,2]{1 8 3 4}");
  EXPECT_ERROR(run("ResourceScatterAdd", "int32[1]{-1}", "int32[]{2}"), InvalidArgument,
               "is not in [0, 2)");
  EXPECT_ERROR(run("ResourceScatterDiv", "int32[1]{0}", "int32[]{0}"), InvalidArgument, "zero");
}

// As a sharded saver does: saves in a temporary folder, and merges from there.
constexpr char kSaver[] = R"(
  parts = Arg string[1]
  prefix = Arg string[]
  part = Squeeze(parts)
  names = Const string[1]{w}
  slices = Const string[1]{}
  w = Const float32[2]{1,2}
  save = SaveV2(part, names, slices, w)
  merge = MergeV2Checkpoints(parts, prefix, ^save)
  restored = RestoreV2(prefix, names, slices, ^merge) dtypes=[float32]
  return restored)";

TEST(SaverTest, WritesOnlyInTheAllowedFolder) {
  const std::string folder = NewFolder(), allowed = folder + "/allowed";
  TestModel model(kSaver, {.files = {.model_folder = folder, .allowed_folder = allowed}});
  const auto save = [&](const std::string& part, const std::string& prefix) {
    return model.Call({"string[1]{" + part + "}", "string[]{" + prefix + "}"});
  };
  EXPECT_EQ(save(allowed + "/temp/part", allowed + "/saved"), "float32[2]{1 2}");
  EXPECT_FALSE(Exists(allowed + "/temp"));

  EXPECT_ERROR(save(folder + "/part", allowed + "/saved"), PermissionDenied, "may not write");
  EXPECT_ERROR(save(allowed + "/part", allowed + "/../saved"), PermissionDenied, "may not write");
  EXPECT_FALSE(Exists(IndexPath(folder + "/part")));
  EXPECT_FALSE(Exists(IndexPath(folder + "/saved")));
}

}  // namespace

}  // namespace runnel
