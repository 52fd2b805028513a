#include "common_runtime/formats/file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "testing/expect.h"
#include "testing/model_files.h"

// This takes the place of the C library's, and answers as NFS does.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int renameat2(int from_folder, const char* from, int to_folder, const char* to,
                         unsigned flags) noexcept {
  if (flags == 0) return renameat(from_folder, from, to_folder, to);
  errno = EINVAL;
  return -1;
}

namespace runnel {
namespace {

TEST(FileTest, WritesOnlyANewFileWithoutRenameFlags) {
  const std::string folder = NewFolder(), path = folder + "/a";
  EXPECT_OK(WriteFile(path, "first", IfPresent::kFail));
  EXPECT_ERROR(WriteFile(path, "second", IfPresent::kFail), AlreadyExists, "/a'");
  EXPECT_EQ(ReadFile(path).value(), "first");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST(FileTest, RenamesAndSwapsFoldersWithoutRenameFlags) {
  const std::string folder = NewFolder(), a = folder + "/a", b = folder + "/b";
  WriteTestFile(a + "/note", "old");
  EXPECT_OK(Rename(a, b, IfPresent::kFail));
  EXPECT_ERROR(Rename(a, b, IfPresent::kSwap), NotFound, "/b'");
  WriteTestFile(a + "/note", "new");
  EXPECT_ERROR(Rename(a, b, IfPresent::kFail), AlreadyExists, "/b'");
  EXPECT_OK(Rename(a, b, IfPresent::kSwap));
  EXPECT_EQ(ReadFile(a + "/note").value() + ReadFile(b + "/note").value(), "oldnew");
}

TEST(FileTest, AppendsButMakesNoFileThroughALink) {
  const std::string folder = NewFolder();
  EXPECT_OK(AppendToFile(folder + "/log", "a"));
  EXPECT_OK(AppendToFile(folder + "/log", "b"));
  EXPECT_EQ(ReadFile(folder + "/log").value(), "ab");
  std::filesystem::create_symlink(folder + "/target", folder + "/link");
  EXPECT_FALSE(AppendToFile(folder + "/link", "a").ok());
  EXPECT_FALSE(Exists(folder + "/target"));
}

}  // namespace
}  // namespace runnel
