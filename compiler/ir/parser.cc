#include "compiler/ir/parser.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/strip.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/elements.h"
#include "compiler/ir/verifier.h"
#include "framework/base/errors.h"

namespace runnel::ir {
namespace {

// A recursive-descent parser. After the first error no token matches any more, so the recursion
// unwinds without a check at each level.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(text) {}

  absl::StatusOr<Module> Run() && {
    if (Accept("symbols ")) List([&] { module_.symbols.push_back(Number<int64_t>()); });
    ParseBlock(module_.body, 0);
    if (!absl::StripAsciiWhitespace(rest_).empty()) Fail("the end");
    RETURN_IF_ERROR(error_);
    RETURN_IF_ERROR(Verify(module_));
    return std::move(module_);
  }

 private:
  static constexpr int kMaxDepth = 64;
  static constexpr int64_t kMaxLiteralSize = 1 << 20;

  void Fail(std::string_view wanted) {
    const std::string_view read = text_.substr(0, text_.size() - rest_.size());
    error_.Update(
        InvalidArgument("line %d: expected %s", std::ranges::count(read, '\n') + 1, wanted));
    rest_ = "";
  }

  // Tokens do not reach across lines.
  void SkipSpaces() {
    while (absl::ConsumePrefix(&rest_, " ")) {
    }
  }
  bool Accept(std::string_view token) {
    SkipSpaces();
    return absl::ConsumePrefix(&rest_, token);
  }
  void Expect(std::string_view token) {
    if (!Accept(token)) Fail(absl::StrFormat("'%s'", absl::CEscape(token)));
  }
  void List(absl::FunctionRef<void()> item) {
    do {
      item();
    } while (Accept(","));
  }
  void ListUntil(std::string_view end, absl::FunctionRef<void()> item) {
    if (Accept(end)) return;
    List(item);
    Expect(end);
  }

  std::string Word() {
    SkipSpaces();
    const auto is_part = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
    std::string word(rest_.begin(), std::ranges::find_if_not(rest_, is_part));
    rest_.remove_prefix(word.size());
    if (word.empty()) Fail("a name");
    return word;
  }

  template <typename T>
  T Number() {
    SkipSpaces();
    T value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    if (error != std::errc()) Fail("a number");
    return value;
  }

  std::string Quoted() {
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    std::string text;
    if (end >= rest_.size() || !absl::CUnescape(rest_.substr(0, end), &text)) {
      Fail("a string");
    } else {
      rest_.remove_prefix(end + 1);
    }
    return text;
  }

  Dim Factor() {
    if (!Accept("s")) return Number<int64_t>();
    const auto index = Number<size_t>();
    if (index >= module_.symbols.size()) Fail("a symbol that the module declares");
    return Dim::Symbol(static_cast<int>(index));
  }

  Dim Polynomial() {
    Dim sum;
    for (int sign = Accept("-") ? -1 : 1; sign != 0; sign = Accept("+")   ? 1
                                                            : Accept("-") ? -1
                                                                          : 0) {
      Dim term = sign * Factor();
      while (Accept("*")) term *= Factor();
      sum += term;
    }
    return sum;
  }

  Dims DimList() {
    Dims dims;
    Expect("[");
    ListUntil("]", [&] { dims.push_back(Polynomial()); });
    return dims;
  }

  Type ParseType() {
    const std::string name = Word();
    for (int code = 0; code < 32; ++code) {
      const auto dtype = static_cast<DataType>(code);
      if (kValueTypes.contains(dtype) && ShortName(dtype) == name) return {dtype, DimList()};
    }
    Fail("a type");
    return {};
  }

  Opcode ParseOpcode(const std::string& name) {
    const std::optional<Opcode> opcode = OpcodeNamed(name);
    if (!opcode.has_value()) Fail("an opcode");
    return opcode.value_or(Opcode::kUndefined);
  }

  Value* Use() {
    const auto found = values_.find(Word());
    if (found != values_.end()) return found->second;
    Fail("a value that has been defined");
    return nullptr;
  }

  Tensor ParseLiteral(const Type& type) {
    const Shape shape = type.ShapeAt(module_.symbols);
    if (!error_.ok() || !shape.CheckConcrete().ok() || shape.num_elements() > kMaxLiteralSize) {
      Fail("a smaller constant");
      return {};
    }
    Tensor literal = Tensor::Allocate(type.dtype, shape).value();
    Expect("{");
    VisitValueType(type.dtype, [&]<typename T>() {
      for (T& element : literal.flat<T>()) {
        if (!error_.ok()) return;
        if (&element != literal.data<T>()) Expect(",");
        element = static_cast<T>(Number<decltype(+element)>());
      }
    });
    Expect("}");
    return literal;
  }

  void ParseRest(Instruction& instruction, int depth) {
    if (Accept("(")) ListUntil(")", [&] { instruction.operands.push_back(Use()); });
    if (instruction.opcode == Opcode::kConstant && instruction.results.size() == 1)
      instruction.literal = ParseLiteral(instruction.type());
    if (Accept("offset=")) instruction.layout.offset = Polynomial();
    if (Accept("strides=")) instruction.layout.strides = DimList();
    if (Accept("scales=")) instruction.scales = DimList();
    if (Accept("by=")) instruction.combiner = ParseOpcode(Word());
    if (Accept("callee=")) instruction.callee = Number<int>();
    if (Accept("\"")) instruction.text = Quoted();
    while (Accept("{")) {
      ParseBlock(*instruction.blocks.emplace_back(new Block), depth + 1);
      rest_ = absl::StripLeadingAsciiWhitespace(rest_);
      Expect("}");
    }
  }

  void ParseBlock(Block& block, int depth) {
    if (depth > kMaxDepth) Fail("less nesting");
    while (error_.ok()) {
      rest_ = absl::StripLeadingAsciiWhitespace(rest_);
      std::vector<std::string> names = {Word()};
      if (names[0] == "yield") {
        SkipSpaces();
        if (!rest_.empty() && rest_[0] != '\n') List([&] { block.yields.push_back(Use()); });
        return;
      }
      while (Accept(",")) names.push_back(Word());
      std::vector<Type> types;
      if (Accept("=")) {
        List([&] { types.push_back(ParseType()); });
        names.push_back(Word());
      }
      if (types.size() + 1 != names.size()) return Fail("a type for each name");
      if (names.back() == "parameter" && types.size() == 1) {
        values_[names[0]] = block.AddParameter(types[0]);
        continue;
      }
      Instruction& instruction = Builder(block).Add(ParseOpcode(names.back()), {}, types);
      ParseRest(instruction, depth);
      for (size_t i = 0; i < types.size(); ++i) values_[names[i]] = instruction.results[i].get();
      Expect("\n");
    }
  }

  const std::string_view text_;
  std::string_view rest_;
  absl::Status error_;
  Module module_;
  std::map<std::string, Value*> values_;
};

}  // namespace

absl::StatusOr<Module> Parse(std::string_view text) {
  return Parser(absl::StripLeadingAsciiWhitespace(text)).Run();
}

}  // namespace runnel::ir
