// Sets compiled lists whose elements differ in shape, and their concatenation, against the
// executor.

#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "compiler/jit/jit.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

SessionOptions Compiled() {
  return {.threads = 1, .optimize = false, .compiler = MakeJit({.mode = Options::Mode::kRequire})};
}

constexpr char kSplit[] = R"(
  x = Arg float32
  lengths = Arg int64
  any = Const int32[]{-1}
  none = Const int64[0]{}
  one = Const int32[]{1}
  list = TensorListSplit(x, any, lengths)
)";

TEST(ListsTest, SplitsUnequallyReplacesAPieceAndConcatenates) {
  TestModel model(absl::StrCat(kSplit, R"(
    piece = TensorListGetItem(list, one, any) element_dtype=float32
    negated = Neg(piece)
    changed = TensorListSetItem(list, one, negated)
    joined = TensorListConcatV2(changed, any, none) element_dtype=float32
    return joined, joined:1)"),
                  Compiled());
  const std::string x = "float32[6]{1,2,3,4,5,6}";
  EXPECT_EQ(model.Call({x, "int64[3]{1,3,2}"}), "float32[6]{1 -2 -3 -4 5 6} int64[3]{1 3 2}");
  EXPECT_EQ(model.Call({x, "int64[3]{3,2,1}"}), "float32[6]{1 2 3 -4 -5 6} int64[3]{3 2 1}");
  EXPECT_EQ(model.Call({x, "int64[3]{0,1,5}"}), "float32[6]{-1 2 3 4 5 6} int64[3]{0 1 5}");
  EXPECT_EQ(model.Call({x, "int64[3]{2,2,2}"}), "float32[6]{1 2 -3 -4 5 6} int64[3]{2 2 2}");
  EXPECT_CONTAINS(model.Call({x, "int64[3]{1,3,3}"}), "the lengths add up to 7");
  EXPECT_CONTAINS(model.Call({x, "int64[3]{4,3,-1}"}), "the length -1 must not be negative");
  EXPECT_CONTAINS(model.Call({x, "int64[1]{6}"}), "cannot read element 1 of a list of 1");
}

TEST(ListsTest, ALoopCarriesPiecesAndFillsAListThatIsThenConcatenated) {
  const std::string graph = absl::StrCat(R"(
    function more
      i = Arg int32
      from = Arg variant
      to = Arg variant
      limit = Const int32[]{2}
      less = Less(i, limit)
      return less
    function step
      i = Arg int32
      from = Arg variant
      to = Arg variant
      any = Const int32[]{-1}
      one = Const int32[]{1}
      piece = TensorListGetItem(from, one, any) element_dtype=float32
      doubled = AddV2(piece, piece)
      kept = TensorListSetItem(from, one, doubled)
      filled = TensorListSetItem(to, i, doubled)
      next = AddV2(i, one)
      return next, kept, filled)",
                                         kSplit, R"(
    zero = Const int32[]{0}
    three = Const int32[]{3}
    empty = TensorListReserve(any, three) element_dtype=float32
    loop = While(zero, list, empty) cond=more body=step
    first = TensorListConcat(loop:1) element_dtype=float32
    second = TensorListConcat(loop:2) element_dtype=float32
    return first, second)");
  EXPECT_EQ(TestModel(graph, Compiled()).Call({"float32[3]{1,2,3}", "int64[2]{1,2}"}),
            "float32[3]{1 8 12} float32[6]{4 6 8 12 0 0}");
}

// Makes a list from x[6,2], changes it a few times, and reads it. Some of the graphs are faulty.
class RandomListUse {
 public:
  explicit RandomListUse(int seed) : random_(seed) {
    if (Below(2) == 0) {
      const int first = Below(4), second = Below(4), last = 6 - first - second;
      list_ = Emit("TensorListSplit(x, %s, %s)", ElementShape(),
                   Vector("int64", {first, second, Below(12) == 0 ? last + 1 : last}));
    } else {
      list_ =
          Emit("TensorListReserve(%s, %s) element_dtype=float32", ElementShape(), Int(Below(4)));
    }
    for (int changes = Below(4); changes > 0; --changes) Change();
    text_ += "return " + Read();
  }

  const std::string& text() const { return text_; }

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }

  template <typename... Arguments>
  std::string Emit(const absl::FormatSpec<Arguments...>& format, const Arguments&... arguments) {
    std::string name = absl::StrCat("n", nodes_++);
    absl::StrAppend(&text_, name, " = ", absl::StrFormat(format, arguments...), "\n");
    return name;
  }
  std::string Int(int value) { return Emit("Const int32[]{%d}", value); }
  std::string Vector(const std::string& dtype, const std::vector<int>& values) {
    return Emit("Const %s[%d]{%s}", dtype, values.size(), absl::StrJoin(values, ","));
  }
  std::string ElementShape() {
    const std::vector<std::vector<int>> shapes = {{-1, 2}, {-1, 2}, {-1, -1},
                                                  {2, 2},  {2, -1}, {-1, 1}};
    return Below(2) == 0 ? Int(-1) : Vector("int32", shapes[Below(6)]);
  }
  std::string Element() {
    return Emit("Slice(x, %s, %s)", Vector("int32", {Below(3), 0}),
                Vector("int32", {Below(2) == 0 ? 2 : Below(4), Below(12) == 0 ? 1 : 2}));
  }

  void Change() {
    const int choice = Below(6);
    list_ = choice < 3   ? Emit("TensorListSetItem(%s, %s, %s)", list_, Int(Below(3)), Element())
            : choice < 5 ? Emit("TensorListPushBack(%s, %s)", list_, Element())
                         : Emit("TensorListResize(%s, %s)", list_, Int(Below(5)));
  }

  std::string Read() {
    const int choice = Below(8);
    if (choice == 0)
      return Emit("TensorListGather(%s, %s, %s) element_dtype=float32", list_,
                  Vector("int32", {Below(3), Below(3)}), ElementShape());
    if (choice == 1) return Emit("TensorListStack(%s, %s) element_dtype=float32", list_, Int(-1));
    if (choice == 2)
      return Emit("TensorListPopBack(%s, %s) element_dtype=float32", list_, Int(-1)) + ":1";
    std::vector<int> leading(Below(5));
    for (int& length : leading) length = Below(4);
    const std::string joined = choice < 5
                                   ? Emit("TensorListConcat(%s) element_dtype=float32%s", list_,
                                          Below(2) == 0 ? "" : " element_shape=[5,2]")
                                   : Emit("TensorListConcatV2(%s, %s, %s) element_dtype=float32",
                                          list_, ElementShape(), Vector("int64", leading));
    return absl::StrCat(joined, ", ", joined, ":1");
  }

  std::mt19937 random_;
  std::string text_ = "x = Arg float32\n", list_;
  int nodes_ = 0;
};

TEST(ListsTest, RandomUsesGiveTheExecutorsResultsAndErrors) {
  constexpr int kGraphs = 400;
  std::mt19937 random(1);
  const Tensor x = RandomTensor(DataType::kFloat32, {6, 2}, random);
  int results = 0, declined = 0;
  for (int seed = 0; seed < kGraphs; ++seed) {
    const std::string text = RandomListUse(seed).text();
    const auto got = TestModel(text, Compiled()).Run({x});
    if (absl::IsUnimplemented(got.status())) {
      ++declined;
      continue;
    }
    const auto want = TestModel(text, {.optimize = false}).Run({x});
    EXPECT_EQ(got.status(), want.status()) << text;
    EXPECT_EQ(Difference(got, want, 0), "") << text;
    results += got.ok() ? 1 : 0;
  }
  EXPECT_GT(results, kGraphs / 4);
  EXPECT_LT(declined, kGraphs / 6);
}

}  // namespace
}  // namespace runnel::jit
