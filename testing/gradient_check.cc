#include "testing/gradient_check.h"

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

template <typename T>
Tensor Slopes(TestModel& model, std::vector<Tensor> point, size_t argument, T step) {
  const Tensor center = point[argument];
  const auto loss = [&](int64_t element, T shift) {
    point[argument] = center.Copy().value();
    point[argument].data<T>()[element] += shift;
    return model.Run(point).value()[0].scalar<T>();
  };
  Tensor slopes = center.Copy().value();
  for (int64_t i = 0; i < slopes.size(); ++i)
    slopes.data<T>()[i] = (loss(i, step) - loss(i, -step)) / (2 * step);
  return slopes;
}

}  // namespace

std::vector<Tensor> RandomArguments(std::string_view graph, std::mt19937& random) {
  constexpr std::string_view kMark = " = Arg ";
  std::vector<Tensor> arguments;
  bool is_in_function = false;
  for (std::string_view line : absl::StrSplit(graph, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    is_in_function =
        line.starts_with("function ") || (is_in_function && !line.starts_with("return"));
    const size_t mark = line.find(kMark);
    if (mark == std::string_view::npos || is_in_function) continue;
    const Tensor zeros = ParseTensor(line.substr(mark + kMark.size()));
    arguments.push_back(RandomTensor(zeros.dtype(), zeros.shape(), random));
  }
  return arguments;
}

std::string CheckGradients(std::string_view graph) {
  std::mt19937 random(1);
  const std::vector<Tensor> point = RandomArguments(graph, random);
  TestModel model(graph);
  const absl::StatusOr<std::vector<Tensor>> results = model.Run(point);
  if (!results.ok()) return results.status().ToString();
  for (size_t i = 0; i + 1 < results->size(); ++i) {
    const Tensor& gradient = (*results)[i + 1];
    const std::string difference = gradient.dtype() == DataType::kFloat64
                                       ? Difference(gradient, Slopes(model, point, i, 1e-6), 1e-6)
                                       : Difference(gradient, Slopes(model, point, i, 5e-3F), 2e-2);
    if (!difference.empty()) return absl::StrCat("argument ", i, ": ", difference);
  }
  return "";
}

}  // namespace runnel
