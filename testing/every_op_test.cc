// Fails if an op has no test. It runs the tests that OP_TESTS in the BUILD file lists, and counts
// only the ops that they really run: see op_ledger.h.

#include <cstdlib>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common_runtime/formats/file.h"
#include "framework/ops/standard_ops.h"
#include "gtest/gtest.h"
#include "testing/model_files.h"
#include "testing/op_ledger.h"
#include "testing/shell.h"

namespace runnel {
namespace {

TEST(EveryOpTest, IsRunByATest) {
  const char* const commands = std::getenv("OP_TESTS");
  ASSERT_NE(commands, nullptr) << "Run this with Bazel.";
  const std::string ledger = WriteTestFile(NewFolder() + "/ledger", "");
  for (const std::string_view command : absl::StrSplit(commands, '\n')) {
    // The other programs must not take over the files through which this one reports to Bazel.
    const ShellResult result =
        RunShell(absl::StrCat("env -u XML_OUTPUT_FILE -u TEST_PREMATURE_EXIT_FILE ",
                              kOpLedgerVariable, "='", ledger, "' ", command, " --gtest_brief"),
                 ".");
    EXPECT_EQ(result.exit_code, 0) << command << "\n" << result.out << result.err;
  }

  const std::set<std::string> tested = absl::StrSplit(ReadFile(ledger).value(), '\n');
  std::vector<std::string> untested;
  for (const auto& [name, op] : StandardOps().ops()) {
    // TensorFlow refuses every node of this op, and a recorded case holds Runnel to the same.
    if (!tested.contains(name) && name != "MutableDenseHashTable") untested.push_back(name);
  }
  EXPECT_EQ(absl::StrJoin(untested, " "), "")
      << "No test runs these ops. CONTRIBUTING.md says how to record a case for one.";
}

}  // namespace
}  // namespace runnel
