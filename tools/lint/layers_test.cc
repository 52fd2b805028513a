#include <filesystem>

#include "absl/strings/str_cat.h"
#include "testing/expect.h"
#include "testing/model_files.h"
#include "testing/shell.h"

namespace runnel {
namespace {

constexpr std::string_view kTable = R"(
| folder | holds |
| --- | --- |
| `framework/` | tensors |
| `kernels/` | `cpu/` and more |
| `tools/` | the command |
)";

// A target as `bazel query --output=xml` lists it, with one label in the attribute `attr`.
std::string Target(std::string_view name, std::string_view label, std::string_view attr = "deps") {
  return absl::StrCat("<rule class=\"cc_library\" location=\"BUILD:1:1\" name=\"", name, "\">\n",
                      "  <list name=\"", attr, "\">\n    <label value=\"", label, "\"/>\n",
                      "  </list>\n  <rule-input name=\"", label, "\"/>\n</rule>\n");
}

// Runs the script in a checkout whose Bazel is a stand-in that lists `targets`.
ShellResult CheckLayers(const std::string& targets, std::string_view table = kTable) {
  const std::string root = NewFolder();
  WriteTestFile(root + "/docs/architecture.md", table);
  WriteTestFile(root + "/targets.xml", targets);
  std::filesystem::permissions(WriteTestFile(root + "/tools/bazel", "#!/bin/sh\ncat targets.xml\n"),
                               std::filesystem::perms::owner_all);
  std::filesystem::create_directory(root + "/tools/lint");
  std::filesystem::copy_file("tools/lint/layers", root + "/tools/lint/layers");
  return RunShell("tools/lint/layers", root);
}

TEST(LayersTest, PassesWhatDependsOnItsOwnLayerOrAHigherOne) {
  const ShellResult result = CheckLayers(absl::StrCat(
      Target("//kernels/cpu:a", "//framework:b"), Target("//kernels/cpu:a", "//kernels:c"),
      Target("//framework:b", "//tools/cc:common"), Target("//framework:b", "@other//tools:d"),
      Target("//framework:b", "//tools:dist", "data"), Target("//examples:e", "//tools:f")));
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(result.err, "");
}

TEST(LayersTest, FailsAndNamesEachDependencyOnALowerLayer) {
  const ShellResult result = CheckLayers(absl::StrCat(
      Target("//framework/ops:a", "//kernels/cpu:b"), Target("//kernels/cpu:b", "//framework:c"),
      Target("//framework:c", "//tools:d")));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.err,
            "//framework/ops:a depends on //kernels/cpu:b, which is in a layer below its own.\n"
            "//framework:c depends on //tools:d, which is in a layer below its own.\n");
}

TEST(LayersTest, FailsRatherThanCheckNothing) {
  const ShellResult no_targets = CheckLayers("");
  EXPECT_EQ(no_targets.exit_code, 1);
  EXPECT_CONTAINS(no_targets.err, "nothing was checked");
  const ShellResult no_table = CheckLayers(Target("//kernels:a", "//framework:b"), "# Layers\n");
  EXPECT_EQ(no_table.exit_code, 1);
  EXPECT_CONTAINS(no_table.err, "no table of layers");
}

}  // namespace
}  // namespace runnel
