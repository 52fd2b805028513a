#include "common_runtime/legalize/parse_datasets.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "common_runtime/graph/graph_to_function.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

absl::StatusOr<Edge> KeysOf(const AttrValue& keys, GraphBuilder& builder) {
  ASSIGN_OR_RETURN(Tensor tensor,
                   Tensor::Allocate(DataType::kString, {std::ssize(keys.strings())}));
  std::ranges::copy(keys.strings(), tensor.data<std::string>());
  return builder.Constant(tensor);
}

// The features in the order of their keys. A sparse or ragged one is packed into variants.
absl::StatusOr<std::vector<Edge>> Components(Node& parse, const AttrMap& attrs,
                                             GraphBuilder& builder) {
  const auto count = [&](const char* keys) {
    return static_cast<int>(attrs[keys].strings().size());
  };
  const int sparse = count("sparse_keys"), dense = count("dense_keys"),
            ragged = count("ragged_keys");
  RETURN_IF_ERROR(parse.status);
  if (parse.num_outputs() != 3 * sparse + dense + 2 * ragged)
    return InvalidArgument("the keys of the features do not match their types");

  std::multimap<std::string, Edge> features;
  int next = 0;
  for (const std::string& key : attrs["sparse_keys"].strings()) {
    const std::vector parts = {parse.output(next), parse.output(next + sparse),
                               parse.output(next + 2 * sparse)};
    features.emplace(key,
                     builder.Add("SerializeSparse", parts, {{"out_type", DataType::kVariant}}));
    ++next;
  }
  next = 3 * sparse;
  for (const std::string& key : attrs["dense_keys"].strings())
    features.emplace(key, parse.output(next++));
  for (const std::string& key : attrs["ragged_keys"].strings()) {
    const Edge values = parse.output(next), splits = parse.output(next + ragged);
    features.emplace(key, builder.Add("RaggedTensorToVariant", {splits, values},
                                      {{"RAGGED_RANK", 1},
                                       {"Tsplits", splits.dtype()},
                                       {"Tvalues", values.dtype()},
                                       {"batched_input", false}}));
    ++next;
  }
  std::vector<Edge> components;
  for (const auto& [key, feature] : features) components.push_back(feature);
  return components;
}

absl::Status Expand(Node& node, Graph& graph, FunctionLibrary& library) {
  const AttrMap attrs = node.attrs;
  Region body;
  GraphBuilder builder(body.graph, library.ops(), &node);
  const Edge serialized = AddArgument(body, "serialized", DataType::kString)->output();
  std::vector<Edge> inputs = {
      builder.Add("Reshape", {serialized, builder.Constant(Tensor::Of<int32_t>({1}, {-1}))})};
  for (const char* keys : {"names", "sparse_keys", "dense_keys", "ragged_keys"}) {
    ASSIGN_OR_RETURN(inputs.emplace_back(), KeysOf(attrs[keys], builder));
  }
  for (const DataType dtype : attrs["Tdense"].types())
    inputs.push_back(AddArgument(body, "default", dtype)->output());
  AttrMap parsing = {{"num_sparse", std::ssize(attrs["sparse_types"].types())}};
  for (const char* name :
       {"Tdense", "sparse_types", "dense_shapes", "ragged_value_types", "ragged_split_types"})
    parsing.Set(name, attrs[name]);
  ASSIGN_OR_RETURN(const std::vector<Edge> components,
                   Components(*builder.AddNode("ParseExampleV2", inputs, parsing), attrs, builder));
  SetResults(body, components, {});

  const std::string name = library.UnusedName("parse_examples");
  ASSIGN_OR_RETURN(Function function, GraphToFunction(name, Subgraph::Of(body)));
  RETURN_IF_ERROR(library.Add(std::move(function)));
  // The number of parallel calls moves from before the defaults to after them.
  std::vector<Edge> operands = node.inputs;
  std::rotate(operands.begin() + 1, operands.begin() + 2, operands.end());
  GraphBuilder(graph, library.ops(), &node)
      .Rewrite(node, "ParallelMapDatasetV2", operands,
               {{"f", FunctionRef{name}},
                {"Targuments", attrs["Tdense"]},
                {"output_types", attrs["output_types"]},
                {"output_shapes", attrs["output_shapes"]},
                {"preserve_cardinality", true}});
  return absl::OkStatus();
}

}  // namespace

void ExpandParseDatasets(Region& region, FunctionLibrary& library) {
  for (Node* node : region.graph.nodes()) {
    if (node->Is("ParseExampleDataset") || node->Is("ParseExampleDatasetV2") ||
        node->Is("ExperimentalParseExampleDataset"))
      node->status.Update(Expand(*node, region.graph, library));
  }
}

}  // namespace runnel
