#include "compiler/ir/parser.h"

#include "compiler/ir/printer.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel::ir {
namespace {

TEST(ParserTest, ReadsWhatThePrinterWrites) {
  const std::string text = Dedent(R"(
    symbols 3
    v0 = f32[s0,2] parameter
    v1 = i32[] parameter
    v2 = f32[2] constant {0.1,-inf}
    v3 = f32[2] view(v0, v1) offset=2*s0-2 strides=[1] scales=[-2]
    v4 = f32[s0,2] update(v0, v2) strides=[1] by=add
    v5 = f32[2] conditional(v1) {
      yield v2
    } {
      v6 = bool[] less(v1, v1)
      check(v6) "a \"quoted\" message\n"
      yield v3
    }
    v7, v8 = f32[1], i64[] library_call(v4) callee=2 "TopKV2"
    yield v5, v7
  )");
  const absl::StatusOr<Module> module = Parse(text);
  ASSERT_OK(module);
  EXPECT_EQ(Print(*module), text);
  for (size_t size = 0; size + 16 < text.size(); ++size) {
    const std::string cut = text.substr(0, size);
    if (!cut.substr(cut.rfind('\n') + 1).starts_with("yield")) EXPECT_FALSE(Parse(cut).ok()) << cut;
  }
}

TEST(ParserTest, NamesTheLineOfAMistake) {
  EXPECT_ERROR(Parse("x = f32[] parameter\ny = f32[] neg(z)\nyield y"), InvalidArgument, "line 2");
  EXPECT_ERROR(Parse("x = f32[s0] parameter\nyield x"), InvalidArgument, "a symbol");
  EXPECT_ERROR(Parse("x = f32[9999999999] constant {1}\nyield x"), InvalidArgument, "smaller");
  EXPECT_ERROR(Parse("x = f32[4,4,4,8000] constant text"), InvalidArgument, "line 1");
}

TEST(ParserTest, VerifiesTypesAndScopes) {
  const std::string start = "x = f32[2] parameter\ni = i32[] parameter\n";
  EXPECT_ERROR(Parse(start + "y = f32[2] add(x, i)\nyield y"), Internal, "malformed add");
  EXPECT_ERROR(Parse(start + "y = i32[] exp(i)\nyield y"), Internal, "malformed exp");
  EXPECT_ERROR(Parse(start + "y = f32[2,2] view(x) strides=[1]\nyield y"), Internal,
               "malformed view");
  EXPECT_ERROR(Parse(start + "y = f32[2] conditional(i) {\nz = f32[2] neg(x)\nyield z\n}\nyield z"),
               Internal, "out of scope");
}

}  // namespace
}  // namespace runnel::ir
