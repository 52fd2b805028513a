#include "testing/call_op.h"

#include "absl/strings/str_cat.h"
#include "testing/test_model.h"

namespace runnel {

namespace {

std::string NameOf(size_t input) { return {static_cast<char>('a' + input)}; }

}  // namespace

std::string Compute(std::string_view body, const std::vector<std::string>& inputs) {
  std::string graph;
  for (size_t i = 0; i < inputs.size(); ++i)
    absl::StrAppend(&graph, NameOf(i), " = Arg ", inputs[i].substr(0, inputs[i].find('[')), "\n");
  return CallGraph(absl::StrCat(graph, body, "\nreturn out"), inputs);
}

std::string CallOp(std::string_view op, const std::vector<std::string>& inputs,
                   std::string_view attrs) {
  std::string operands;
  for (size_t i = 0; i < inputs.size(); ++i)
    absl::StrAppend(&operands, i > 0 ? ", " : "", NameOf(i));
  return Compute(absl::StrCat("out = ", op, "(", operands, ") ", attrs), inputs);
}

}  // namespace runnel
