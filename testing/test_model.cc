#include "testing/test_model.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "framework/base/errors.h"
#include "framework/ops/standard_ops.h"
#include "framework/tensor/tensor_text.h"
#include "kernels/cpu/cpu_device.h"
#include "testing/graph_text.h"
#include "testing/op_ledger.h"

namespace runnel {

const Device& TestDevice() {
  static const auto* const device = new Device(MakeCpuDevice());
  return *device;
}

TestModel::TestModel(std::string_view text, SessionOptions options) {
  FunctionLibrary library(StandardOps());
  Open(*ParseGraph(text, library), library, options);
}

TestModel::TestModel(const Region& region, const FunctionLibrary& library, SessionOptions options) {
  Open(region, library, options);
}

void TestModel::Open(const Region& region, const FunctionLibrary& library, SessionOptions options) {
  const GraphDef def = ToGraphDef(region, library);
  // Through the wire format, so that every test is one of import and export too.
  auto graph = std::make_shared<ModelGraph>(library.ops());
  const absl::Status imported =
      graph->Import(ParseGraphDef(SerializeGraphDef(def).value()).value());
  if (!imported.ok()) throw std::logic_error(imported.ToString());
  for (const Node* argument : region.arguments)
    feeds_.push_back(graph->FindNode(argument->name)->output());
  for (const Edge& result : region.results())
    fetches_.push_back(graph->FindNode(result.node->name)->output(result.index));
  for (const Node* target : region.sink->control_inputs)
    targets_.push_back(graph->FindNode(target->name));
  if (options.device == nullptr) options.device = &TestDevice();
  session_ = std::make_unique<Session>(graph, options);
}

absl::StatusOr<std::vector<Tensor>> TestModel::Run(const std::vector<Tensor>& inputs,
                                                   const RunOptions& options) {
  std::vector<Tensor> outputs(fetches_.size());
  RETURN_IF_ERROR(
      RunAndEnterInLedger(*session_, {feeds_, fetches_, targets_}, inputs, outputs, options));
  return outputs;
}

std::string TestModel::Call(const std::vector<std::string>& inputs) {
  std::vector<Tensor> tensors;
  for (const std::string& input : inputs) tensors.push_back(ParseTensor(input));
  const absl::StatusOr<std::vector<Tensor>> outputs = Run(tensors);
  if (!outputs.ok()) return outputs.status().ToString();
  return absl::StrJoin(*outputs, " ", [](std::string* out, const Tensor& tensor) {
    out->append(PrintTensor(tensor));
  });
}

std::shared_ptr<const ManagedPlan> TestModel::Prepare(const std::vector<Tensor>& inputs) {
  return session_->Prepare({feeds_, fetches_, targets_}, inputs).value();
}

absl::Status TestModel::RunTarget(std::string_view name) {
  Node* target = session_->graph().FindNode(name);
  return RunAndEnterInLedger(*session_, {.targets = {&target, 1}}, {}, {}, {});
}

std::string CallGraph(std::string_view text, const std::vector<std::string>& inputs) {
  const std::string optimized = TestModel(text).Call(inputs);
  const std::string plain = TestModel(text, {.optimize = false}).Call(inputs);
  // Messages may name different nodes.
  const auto gist = [](const std::string& outcome) {
    return outcome.substr(0, outcome.find(": "));
  };
  return gist(optimized) == gist(plain)
             ? optimized
             : absl::StrCat("optimized ", optimized, ", but otherwise ", plain);
}

Tensor RandomTensor(DataType dtype, const Shape& shape, std::mt19937& random) {
  Tensor tensor = Tensor::Allocate(dtype, shape).value();
  VisitType<float, double>(dtype, [&]<typename T>() {
    std::ranges::generate(tensor.flat<T>(), [&, normal = std::normal_distribution<T>()]() mutable {
      return normal(random);
    });
  });
  VisitType<int32_t, int64_t>(dtype, [&]<typename T>() {
    std::ranges::generate(tensor.flat<T>(), [&] { return static_cast<T>(random() % 19) - 9; });
  });
  VisitType<bool>(dtype, [&]<typename T>() {
    std::ranges::generate(tensor.flat<T>(), [&] { return random() % 2 == 0; });
  });
  return tensor;
}

std::string Difference(const Tensor& got, const Tensor& want, double tolerance) {
  if (got.Describe() != want.Describe())
    return absl::StrCat("got ", got.Describe(), ", want ", want.Describe());
  int64_t index = 0;
  const bool is_float = VisitType<float, double>(want.dtype(), [&]<typename T>() {
    double typical = 1e-2;
    for (const T value : want.flat<T>())
      typical += std::isfinite(value) ? std::abs(value) / static_cast<double>(want.size()) : 0;
    const auto agree = [&](T a, T b) {
      return std::isfinite(b) ? std::abs(a - b) <= tolerance * (typical + std::abs(b))
                              : a == b || (std::isnan(a) && std::isnan(b));
    };
    index = std::ranges::mismatch(got.flat<T>(), want.flat<T>(), agree).in1 - got.flat<T>().begin();
  });
  while (!is_float && index < want.size() &&
         FormatElement(got, index) == FormatElement(want, index))
    ++index;
  return index == want.size()
             ? ""
             : absl::StrCat("at ", index, " of ", want.Describe(), " got ",
                            FormatElement(got, index), ", want ", FormatElement(want, index));
}

std::string Difference(const absl::StatusOr<std::vector<Tensor>>& got,
                       const absl::StatusOr<std::vector<Tensor>>& want, double tolerance) {
  if (got.status().code() != want.status().code())
    return absl::StrCat("got ", got.status().ToString(), ", want ", want.status().ToString());
  for (size_t i = 0; want.ok() && i < want->size(); ++i) {
    if (const std::string difference = Difference(got->at(i), want->at(i), tolerance);
        !difference.empty())
      return absl::StrCat("output ", i, ": ", difference);
  }
  return "";
}

}  // namespace runnel
