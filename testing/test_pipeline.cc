#include "testing/test_pipeline.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framework/ops/standard_ops.h"
#include "framework/tensor/tensor_text.h"

namespace runnel {
namespace {

// Returns the input's name, and adds any constant that it needs to `text`.
std::string SpellInput(std::string_view input, std::string& text) {
  std::string value;
  if (input.starts_with('\'')) {
    value = absl::StrCat("string[]{", input.substr(1, input.size() - 2), "}");
  } else if (input == "true" || input == "false") {
    value = absl::StrCat("bool[]{", input, "}");
  } else if (input.starts_with('-') || absl::ascii_isdigit(input[0])) {
    value = absl::StrCat("int64[]{", input, "}");
  } else {
    return std::string(input);
  }
  const std::string name = absl::StrCat("constant", text.size());
  absl::StrAppend(&text, name, " = Const ", value, "\n");
  return name;
}

}  // namespace

std::string SpellOut(std::string_view graph) {
  std::string text;
  for (const std::string_view given : absl::StrSplit(graph, '\n', absl::SkipWhitespace())) {
    std::string line(given);
    if (const size_t open = line.find('('); open != std::string::npos) {
      const size_t length = line.find(')') - open - 1;
      std::vector<std::string> inputs = absl::StrSplit(line.substr(open + 1, length), ", ");
      for (std::string& input : inputs) input = SpellInput(input, text);
      line.replace(open + 1, length, absl::StrJoin(inputs, ", "));
    }
    const std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(" ("), absl::SkipEmpty());
    const OpDef* op = words.size() > 2 ? StandardOps().Find(words[2]) : nullptr;
    for (const auto& [attr, value] :
         {std::pair{"output_types", "=[int64]"}, {"output_shapes", "=[]"}}) {
      if (op != nullptr && op->FindAttr(attr) != nullptr && !absl::StrContains(line, attr))
        absl::StrAppend(&line, " ", attr, value);
    }
    absl::StrAppend(&text, line, "\n");
  }
  return text;
}

std::string Elements(std::string_view graph, std::string_view element, SessionOptions options) {
  std::vector<std::string> types, shapes, results;
  for (const std::string_view component : absl::StrSplit(element, ' ')) {
    results.push_back(absl::StrCat("next:", types.size()));
    types.emplace_back(component.substr(0, component.find('[')));
    shapes.emplace_back(component.substr(component.find('[')));
  }
  const std::string declared = absl::StrCat(" output_types=[", absl::StrJoin(types, ","),
                                            "] output_shapes=[", absl::StrJoin(shapes, ","), "]\n");
  TestModel model(SpellOut(absl::StrCat(
                      graph, "\niterator = IteratorV2 shared_name= container=", declared,
                      "start = MakeIterator(d, iterator)\n", "next = IteratorGetNext(iterator)",
                      declared, "return ", absl::StrJoin(results, ", "))),
                  std::move(options));
  if (const absl::Status status = model.RunTarget("start"); !status.ok()) return status.ToString();
  constexpr int kMostElements = 30;
  std::string text;
  for (int i = 0; i < kMostElements; ++i) {
    const absl::StatusOr<std::vector<Tensor>> next = model.Run();
    if (absl::IsOutOfRange(next.status())) break;
    std::vector<std::string> parts;
    if (!next.ok()) parts.push_back(absl::StatusCodeToString(next.status().code()));
    for (const Tensor& tensor : next.value_or(std::vector<Tensor>())) {
      const std::string values = SummarizeElements(tensor, tensor.size());
      parts.push_back(tensor.rank() == 0 ? values : absl::StrCat("{", values, "}"));
    }
    absl::StrAppend(&text, absl::StrJoin(parts, ":"), " ");
  }
  return text;
}

}  // namespace runnel
