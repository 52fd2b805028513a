#include "framework/base/file_access.h"

#include <unistd.h>

#include <string>

#include "gtest/gtest.h"
#include "testing/expect.h"

namespace runnel {

namespace {

TEST(FileAccessTest, LetsAModelReadOnlyItsOwnFolder) {
  const FileAccess files = {.model_folder = "/models/a/"};
  EXPECT_OK(files.ForReading("/models/a/assets/words.txt"));
  EXPECT_OK(files.ForReading("/models//a/./variables"));
  for (const char* path :
       {"/models/ab/x", "/models/a/../b/x", "/models/a/assets/../../b", "/models", "x"})
    EXPECT_ERROR(files.ForReading(path), PermissionDenied, "RUNNEL_ALLOWED_FOLDER");
  EXPECT_ERROR(files.ForReading(std::string("/models/a/..\0x", 14)), PermissionDenied,
               "may not read");
  EXPECT_ERROR(files.ForWriting("/models/a/x"), PermissionDenied, "may not write '/models/a/x'");
}

TEST(FileAccessTest, TakesRelativePathsFromTheCurrentFolder) {
  ASSERT_EQ(chdir("/usr"), 0);
  const FileAccess files = {.model_folder = "../model", .allowed_folder = "out"};
  EXPECT_OK(files.ForReading("../model/assets/a"));
  EXPECT_OK(files.ForReading("/usr/out/a"));
  EXPECT_OK(files.ForWriting("./out/a"));
  EXPECT_ERROR(files.ForWriting("a"), PermissionDenied, "may not write");
}

TEST(FileAccessTest, TakesAFileUriForItsPath) {
  const FileAccess files = {.model_folder = "/models/a"};
  EXPECT_EQ(files.ForReading("file:///models/a/x").value(), "/models/a/x");
  EXPECT_EQ(files.ForReading("file://localhost/models/a/x").value(), "/models/a/x");
  EXPECT_EQ(files.ForReading("/models/a/b://x").value(), "/models/a/b://x");
  EXPECT_ERROR(files.ForReading("file:///models/a/../b"), PermissionDenied, "may not read");
  EXPECT_ERROR(files.ForReading("gs://bucket/x"), Unimplemented, "scheme 'gs'");
}

TEST(FileAccessTest, AllowsNothingByDefault) {
  EXPECT_ERROR(FileAccess().ForReading("/a"), PermissionDenied, "may not read");
  EXPECT_OK(FileAccess{.is_unrestricted = true}.ForWriting("/a"));
}

}  // namespace

}  // namespace runnel
