#include "testing/random_list_graph.h"

#include <initializer_list>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

constexpr int kLength = 24;

// The text of a function so far, and the latest names of what it carries.
struct Block {
  std::string text;
  std::string flow = "flow", sum = "sum";
};

class Writer {
 public:
  Writer(ListKind kind, std::mt19937& random)
      : is_array_(kind == ListKind::kTensorArray), random_(random) {}

  std::string Graph() && {
    Block main = {
        absl::StrFormat("x = Arg float32[2,?]\npicks = Arg int32[2]\nt = Const int32[]{0}\n"
                        "sum = Const float32[]{0}\nlength = Const int32[]{%d}\n",
                        kLength)};
    if (is_array_) {
      main.text += absl::StrFormat(
          "array = TensorArrayV3(length) dtype=float32 %s clear_after_read=%s "
          "identical_element_shapes=%s\nflow = Identity(array:1)\n",
          ShapeAttr(), OneOf({"true", "false"}), OneOf({"true", "false"}));
    } else {
      main.text += "array = Identity(length)\n";
      const std::string shape = ShapeInput(main);
      main.text +=
          absl::StrFormat("flow = TensorListReserve(%s, length) element_dtype=float32\n", shape);
    }
    Write(main);
    for (int i = 0; i < 3; ++i) Step(main, 2);
    Read(main);
    return functions_ + main.text + "return " + main.sum;
  }

 private:
  std::string_view OneOf(std::initializer_list<std::string_view> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string Add(Block& block, const std::string& definition) {
    std::string name = absl::StrFormat("n%d", names_++);
    block.text += name + " = " + definition + "\n";
    return name;
  }

  std::string ShapeAttr() {
    return std::string(OneOf({"", "element_shape=[?]", "element_shape=[3]"}));
  }
  std::string ShapeInput(Block& block) {
    return Add(block,
               "Const " + std::string(OneOf({"int32[]{-1}", "int32[1]{-1}", "int32[1]{3}"})));
  }

  // `count` indices from `first` on, or a scalar for none. Some move with the iteration or the
  // input.
  std::string Indices(Block& block, int first, int count) {
    const std::string start =
        Add(block, count == 0 ? absl::StrFormat("Const int32[]{%d}", first)
                              : absl::StrFormat("Const int32[2]{%d,%d}", first, first + 1));
    const bool is_picked = count > 0 && random_() % 4 == 0;
    return Add(block, absl::StrFormat("AddV2(%s, %s)", start, is_picked ? "picks" : "t"));
  }

  void Write(Block& block) {
    const bool is_many = random_() % 2 == 0;
    const std::string at = Indices(block, written_, is_many ? 2 : 0);
    written_ = (written_ + 3) % kLength;
    std::string value = Add(block, absl::StrFormat("AddV2(x, %s)", block.sum));
    if (!is_many) value = Add(block, absl::StrFormat("Gather(%s, t)", value));
    // A list's scatter may grow it, and so is compiled only for known indices.
    block.flow = Add(
        block, is_array_ ? absl::StrFormat("TensorArray%sV3(array, %s, %s, %s)",
                                           is_many ? "Scatter" : "Write", at, value, block.flow)
               : is_many ? absl::StrFormat("Identity(%s)", block.flow)
                         : absl::StrFormat("TensorListSetItem(%s, %s, %s)", block.flow, at, value));
  }

  void Read(Block& block) {
    const bool is_many = random_() % 3 == 0;
    const int first = static_cast<int>(random_() % (written_ / 3 + 1)) * 3;
    const std::string at = Indices(block, first, is_many ? 2 : 0);
    // Compiled code leaves it to the executor to find an unset element's shape from the others.
    const std::string shape = is_many ? ShapeInput(block) : Add(block, "Const int32[1]{3}");
    const std::string read = Add(
        block, is_array_ ? absl::StrFormat("TensorArray%sV3(array, %s, %s) dtype=float32 %s",
                                           is_many ? "Gather" : "Read", at, block.flow,
                                           is_many ? ShapeAttr() : "")
                         : absl::StrFormat("TensorList%s(%s, %s, %s) element_dtype=float32",
                                           is_many ? "Gather" : "GetItem", block.flow, at, shape));
    const std::string axes = Add(block, is_many ? "Const int32[2]{0,1}" : "Const int32[]{0}");
    const std::string total = Add(block, absl::StrFormat("Sum(%s, %s)", read, axes));
    block.sum = Add(block, absl::StrFormat("Sub(%s, %s)", total, block.sum));
    block.flow = Add(block, absl::StrFormat("Identity(%s, ^%s)", block.flow, read));
  }

  // Defines a function of all that is carried, which `finish` completes.
  template <typename Finish>
  std::string Function(Finish finish) {
    Block block = {absl::StrFormat(
        "t = Arg int32\nflow = Arg %s\nsum = Arg float32\narray = Arg %s\nx = Arg float32\n"
        "picks = Arg int32\n",
        is_array_ ? "float32" : "variant", is_array_ ? "resource" : "int32")};
    const std::string results = finish(block);
    std::string name = absl::StrFormat("f%d", names_++);
    functions_ += absl::StrFormat("function %s\n%sreturn %s\n", name, block.text, results);
    return name;
  }

  std::string Body(int depth) {
    return Function([&](Block& block) {
      for (auto steps = 1 + random_() % 2; steps > 0; --steps) Step(block, depth - 1);
      const std::string next = Add(block, "AddV2(t, " + Add(block, "Const int32[]{1}") + ")");
      return absl::StrFormat("%s, %s, %s, array, x, picks", next, block.flow, block.sum);
    });
  }

  std::string Condition(Block& block) {
    const std::string which = Add(block, absl::StrFormat("Const int32[]{%d}", random_() % 2));
    return Add(block, "Less(t, " + Add(block, "Gather(picks, " + which + ")") + ")");
  }

  void Step(Block& block, int depth) {
    const auto choice = random_() % (depth > 0 ? 5 : 3);
    if (choice < 3) return choice < 2 ? Write(block) : Read(block);
    const std::string carried =
        absl::StrFormat("t, %s, %s, array, x, picks", block.flow, block.sum);
    const std::string first = Body(depth);
    const std::string second =
        choice == 3 ? Body(depth) : Function([&](Block& inner) { return Condition(inner); });
    const std::string node = Add(
        block, choice == 3 ? absl::StrFormat("If(%s, %s) then_branch=%s else_branch=%s",
                                             Condition(block), carried, first, second)
                           : absl::StrFormat("While(%s) body=%s cond=%s", carried, first, second));
    block.flow = node + ":1";
    block.sum = node + ":2";
  }

  const bool is_array_;
  std::mt19937& random_;
  std::string functions_;
  int names_ = 0, written_ = 0;
};

}  // namespace

std::string RandomListGraph(ListKind kind, std::mt19937& random) {
  return Writer(kind, random).Graph();
}

std::vector<Tensor> RandomListGraphInputs(std::mt19937& random) {
  Tensor picks = RandomTensor(DataType::kInt32, {2}, random);
  for (int32_t& pick : picks.flat<int32_t>()) pick = static_cast<int32_t>(random() % 3);
  const int64_t width = random() % 6 == 0 ? 5 : 3;
  return {RandomTensor(DataType::kFloat32, {2, width}, random), std::move(picks)};
}

}  // namespace runnel
