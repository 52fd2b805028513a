#include <dlfcn.h>

#include <fstream>
#include <string>

#include "gtest/gtest.h"

namespace {

// A binding that names a missing function does not even load.
TEST(ExportsTest, HasEveryFunctionOfTensorFlowsHeaders) {
  void* const library = dlopen("api/c/libtensorflow.so.2", RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(library, nullptr) << dlerror();
  std::ifstream names("api/c/tensorflow_functions.txt");
  int count = 0;
  for (std::string name; names >> name; ++count)
    EXPECT_NE(dlvsym(library, name.c_str(), "VERS_1.0"), nullptr) << name;
  EXPECT_GT(count, 400);
}

}  // namespace
