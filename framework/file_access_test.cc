#include "framework/file_access.h"

#include <unistd.h>

#include <string>

#include "gtest/gtest.h"
#include "testing/expect.h"

namespace runnel {

namespace {

TEST(FileAccessTest, LetsAModelReadOnlyItsOwnFolder) {
  const FileAccess files = {.model_folder = "/models/a/"};
  EXPECT_OK(files.CheckRead("/models/a/assets/words.txt"));
  EXPECT_OK(files.CheckRead("/models//a/./variables"));
  for (const char* path :
       {"/models/ab/x", "/models/a/../b/x", "/models/a/assets/../../b", "/models", "x"})
    EXPECT_ERROR(files.CheckRead(path), PermissionDenied, "RUNNEL_ALLOWED_FOLDER");
  EXPECT_ERROR(files.CheckRead(std::string("/models/a/..\0x", 14)), PermissionDenied,
               "may not read");
  EXPECT_ERROR(files.CheckWrite("/models/a/x"), PermissionDenied, "may not write '/models/a/x'");
}

TEST(FileAccessTest, TakesRelativePathsFromTheCurrentFolder) {
  ASSERT_EQ(chdir("/usr"), 0);
  const FileAccess files = {.model_folder = "../model", .allowed_folder = "out"};
  EXPECT_OK(files.CheckRead("../model/assets/a"));
  EXPECT_OK(files.CheckRead("/usr/out/a"));
  EXPECT_OK(files.CheckWrite("./out/a"));
  EXPECT_ERROR(files.CheckWrite("a"), PermissionDenied, "may not write");
}

TEST(FileAccessTest, AllowsNothingByDefault) {
  EXPECT_ERROR(FileAccess().CheckRead("/a"), PermissionDenied, "may not read");
  EXPECT_OK(FileAccess{.is_unrestricted = true}.CheckWrite("/a"));
}

}  // namespace

}  // namespace runnel
