#include "testing/op_cases.h"

#include <algorithm>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common_runtime/formats/file.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/standard_ops.h"
#include "framework/tensor/narrow_float.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using enum DataType;
using Feeding = OpCase::Feeding;

constexpr char kFolder[] = "testing/op_cases";

bool SetsShapes(const Node& node, int input) {
  return node.def != nullptr &&
         (std::ranges::count(node.def->shape_values, input) +
          std::ranges::count(node.def->shape_values, input - node.num_inputs())) > 0;
}

// Turns constant operands into arguments, and appends their values to `inputs`.
void FeedConstants(Region& region, Feeding feeding, std::vector<Tensor>& inputs) {
  if (feeding == Feeding::kNone) return;
  for (Node* node : region.graph.nodes()) {
    for (int i = 0; i < node->num_inputs(); ++i) {
      const Literal* literal = ConstantLiteral(node->inputs[i]);
      // The Xla* ops need to know their operands' ranks, and most of their integers.
      const bool is_xla = node->op.starts_with("Xla");
      const bool is_static = is_xla && kIndexTypes.contains(node->inputs[i].dtype());
      if (literal == nullptr || is_static || (feeding == Feeding::kData && SetsShapes(*node, i)))
        continue;
      inputs.push_back(literal->Expand().value());
      Node* argument =
          AddArgument(region, absl::StrCat("input_", inputs.size()), inputs.back().dtype());
      argument->attrs.Set("shape", feeding == Feeding::kAllOfUnknownShape && !is_xla
                                       ? Shape::UnknownRank()
                                       : literal->shape);
      node->inputs[i] = argument->output();
      if (feeding == Feeding::kFirst) return;
    }
  }
}

// The same numbers in a dtype that Difference compares with a tolerance.
Tensor AsReals(const Tensor& tensor) {
  const DataType dtype = tensor.dtype();
  if (dtype == kFloat16 || dtype == kBfloat16) {
    Tensor wide = Tensor::Allocate(kFloat32, tensor.shape()).value();
    WidenToFloat(dtype, tensor.data<uint16_t>(), wide.data<float>(), tensor.size());
    return wide;
  }
  if (!kComplexTypes.contains(dtype)) return tensor;
  Tensor parts =
      Tensor::Allocate(dtype == kComplex64 ? kFloat32 : kFloat64, {tensor.size(), 2}).value();
  VisitType<float, double>(parts.dtype(), [&]<typename T>() {
    std::copy_n(tensor.data<T>(), parts.size(), parts.data<T>());
  });
  return parts;
}

double ToleranceOf(DataType dtype) {
  switch (dtype) {
    case kBfloat16:
      return 1e-2;
    case kFloat16:
      return 2e-3;
    case kFloat64:
    case kComplex128:
      return 1e-9;
    default:
      return 1e-5;
  }
}

std::string Compare(const Tensor& got, const std::string& result, std::optional<double> tolerance) {
  const Tensor want = ParseTensor(result);
  if (got.Describe() != want.Describe())
    return absl::StrCat("got ", PrintTensor(got), ", want ", result);
  if (!result.ends_with('}')) return "";
  return Difference(AsReals(got), AsReals(want), tolerance.value_or(ToleranceOf(want.dtype())));
}

}  // namespace

std::string OpCase::Check(Feeding feeding, SessionOptions options) const {
  FunctionLibrary library(StandardOps());
  const std::unique_ptr<Region> region = ParseGraph(graph, library);
  std::vector<Tensor> inputs;
  const std::vector<Node*> nodes = region->graph.nodes();
  for (const auto& [name, value] : feeds) {
    region->arguments.push_back(*std::ranges::find(nodes, name, &Node::name));
    inputs.push_back(ParseTensor(value));
  }
  FeedConstants(*region, feeding, inputs);

  options.files.allowed_folder = NewFolder();
  const absl::Cleanup leave = [home = std::filesystem::current_path(), &options] {
    std::filesystem::current_path(home);
    std::filesystem::remove_all(options.files.allowed_folder);
  };
  std::filesystem::current_path(options.files.allowed_folder);
  const absl::StatusOr<std::vector<Tensor>> got = TestModel(*region, library, options).Run(inputs);

  const std::string code = error.empty() ? "OK" : error;
  if (absl::StatusCodeToString(got.status().code()) != code)
    return absl::StrCat("got ", got.status().ToString(), ", want ", code);
  if (!got.ok()) return "";
  if (got->size() != results.size()) return absl::StrCat("got ", got->size(), " results");
  for (size_t i = 0; i < results.size(); ++i) {
    if (const std::string difference = Compare(got->at(i), results[i], tolerance);
        !difference.empty())
      return absl::StrCat("result ", i, ": ", difference);
  }
  return "";
}

std::string OpCase::Describe() const { return absl::StrCat(place, "\n", graph); }

std::vector<std::string> OpCaseFamilies() {
  std::vector<std::string> families;
  for (const auto& file : std::filesystem::directory_iterator(kFolder)) {
    if (file.path().extension() == ".txt") families.push_back(file.path().stem());
  }
  std::ranges::sort(families);
  return families;
}

std::vector<OpCase> ReadOpCases(const std::string& family) {
  const std::string path = absl::StrCat(kFolder, "/", family, ".txt");
  const std::string contents = ReadFile(path).value();
  std::vector<OpCase> cases;
  OpCase next;
  for (int number = 1; std::string_view line : absl::StrSplit(contents, '\n')) {
    if (next.graph.empty()) next.place = absl::StrCat(path, ":", number);
    ++number;
    if (line.empty()) {
      if (!next.graph.empty()) cases.push_back(std::exchange(next, {}));
    } else if (absl::ConsumePrefix(&line, "feed ")) {
      next.feeds.push_back(absl::StrSplit(line, absl::MaxSplits(' ', 1)));
    } else if (absl::ConsumePrefix(&line, "want ")) {
      next.results.emplace_back(line);
    } else if (absl::ConsumePrefix(&line, "within ")) {
      next.tolerance = std::stod(std::string(line));
    } else if (absl::ConsumePrefix(&line, "fails ")) {
      next.error = line;
    } else if (!line.starts_with('#')) {
      absl::StrAppend(&next.graph, line, "\n");
    }
  }
  if (!next.graph.empty()) cases.push_back(next);
  return cases;
}

}  // namespace runnel
