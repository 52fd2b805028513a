#include "compiler/aot/cpp_names.h"

#include "testing/expect.h"

namespace runnel::aot {
namespace {

TEST(CppNamesTest, AnyKeyBecomesAnIdentifierOfItsOwn) {
  const std::vector<std::string> keys = {"a/b:0", "a_b_0", "class", "NULL", "1st", "", "*/\n#x"};
  EXPECT_EQ(MemberNames(keys), (std::vector<std::string>{"a_b_0", "a_b_0_2", "class_", "null",
                                                         "x1st", "x", "x____x"}));
}

TEST(CppNamesTest, AClassNeedsAValidName) {
  EXPECT_EQ(*SplitClassName("a::B2"), (std::vector<std::string>{"a", "B2"}));
  for (const char* name : {"", "a::", "a b", "int", "2d"})
    EXPECT_ERROR(SplitClassName(name), InvalidArgument, "cannot name a class");
}

}  // namespace
}  // namespace runnel::aot
