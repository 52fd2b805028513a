#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/parsing/family.h"

namespace runnel {

namespace {

Edge Strings(Composer& c, std::span<const std::string> strings = {}) {
  const Tensor view = Tensor::Borrow(DataType::kString, {std::ssize(strings)}, strings.data());
  return c.Constant(view.Copy().value());
}

Edge KeysOf(Composer& c, std::string_view attr) { return Strings(c, c.attr(attr).strings()); }

// Stacks the scalar inputs from `next` on, and moves past them.
Edge StackKeys(Composer& c, std::string_view count_attr, int& next) {
  const auto first = c.node().inputs.begin() + next;
  const int count = static_cast<int>(c.attr(count_attr).integer());
  next += count;
  return count == 0 ? Strings(c) : c.Add("Pack", {first, first + count});
}

Edge Serialized(Composer& c, int rank) {
  return c.Add("EnsureShape", {c.input(0)}, {{"shape", Shape::OfRank(rank)}});
}

// Returns whether each key is among the `names`.
Edge IsAmong(Composer& c, Edge keys, Edge names) {
  const Edge one = c.Constant(Tensor::Scalar(1));
  return c.Add("Any", {c.Add("Equal", {c.Add("ExpandDims", {keys, one}), names}), one});
}

// The node's outputs are the first of those of `op`, whose last inputs are the node's defaults.
void Delegate(Composer& c, std::string_view op, std::vector<Edge> inputs, int first_default,
              int defaults, AttrMap attrs) {
  // Outputs that the older ops lack would displace the others.
  for (const char* name : {"context_ragged_value_types", "context_ragged_split_types"})
    attrs.Erase(name);
  for (int i = 0; i < defaults; ++i) inputs.push_back(c.input(first_default + i));
  Node* parse = c.AddNode(op, std::move(inputs), std::move(attrs));

  std::vector<Edge> outputs;
  for (int i = 0; i < c.node().num_outputs(); ++i) outputs.push_back(parse->output(i));
  c.SetOutputs(std::move(outputs));
}

void DelegateExample(Composer& c, std::vector<Edge> inputs, int first_default,
                     std::string_view sparse_count_attr) {
  inputs.push_back(Strings(c));
  Delegate(c, "ParseExampleV2", std::move(inputs), first_default,
           c.node().num_inputs() - first_default,
           {{"num_sparse", c.attr(sparse_count_attr)},
            {"sparse_types", c.attr("sparse_types")},
            {"dense_shapes", c.attr("dense_shapes")},
            {"ragged_value_types", AttrValue()},
            {"ragged_split_types", AttrValue()}});
}

void ComposeExample(Composer& c) {
  int next = 2;
  const Edge sparse = StackKeys(c, "Nsparse", next);
  const Edge dense = StackKeys(c, "Ndense", next);
  DelegateExample(c, {Serialized(c, 1), c.input(1), sparse, dense}, next, "Nsparse");
}

void ComposeSingleExample(Composer& c) {
  DelegateExample(c,
                  {Serialized(c, 0), Strings(c), KeysOf(c, "sparse_keys"), KeysOf(c, "dense_keys")},
                  1, "num_sparse");
}

void ComposeSequenceExample(Composer& c) {
  const Edge none = Strings(c), lists = KeysOf(c, "feature_list_dense_keys");
  Delegate(c, "ParseSequenceExampleV2",
           {Serialized(c, 1), c.input(1), KeysOf(c, "context_sparse_keys"),
            KeysOf(c, "context_dense_keys"), none, KeysOf(c, "feature_list_sparse_keys"), lists,
            none, IsAmong(c, lists, KeysOf(c, "feature_list_dense_missing_assumed_empty"))},
           2, c.node().num_inputs() - 2, c.node().attrs);
}

void ComposeSingleSequenceExample(Composer& c) {
  int next = 2;
  const Edge sparse = StackKeys(c, "Ncontext_sparse", next);
  const Edge dense = StackKeys(c, "Ncontext_dense", next);
  const Edge sparse_lists = StackKeys(c, "Nfeature_list_sparse", next);
  const Edge lists = StackKeys(c, "Nfeature_list_dense", next);
  const Edge none = Strings(c);
  const int debug_name = c.node().num_inputs() - 1;
  Delegate(c, "ParseSequenceExampleV2",
           {Serialized(c, 0), c.input(debug_name), sparse, dense, none, sparse_lists, lists, none,
            IsAmong(c, lists, c.input(1))},
           next, debug_name - next, c.node().attrs);
}

std::string ExampleOutputs(std::string_view sparse_count) {
  return absl::StrCat("(sparse_indices: ", sparse_count,
                      " * int64, sparse_values: list sparse_types, sparse_shapes: ", sparse_count,
                      " * int64, dense_values: list Tdense)");
}

OpDef& DefineSequenceOp(OpRegistry& ops, std::string_view name, std::string_view inputs,
                        std::string_view more_outputs) {
  return ops
      .Define(name, absl::StrCat(inputs,
                                 " -> (context_sparse_indices: Ncontext_sparse * int64, "
                                 "context_sparse_values: list context_sparse_types, "
                                 "context_sparse_shapes: Ncontext_sparse * int64, "
                                 "context_dense_values: list Tcontext_dense, "
                                 "feature_list_sparse_indices: Nfeature_list_sparse * int64, "
                                 "feature_list_sparse_values: list feature_list_sparse_types, "
                                 "feature_list_sparse_shapes: Nfeature_list_sparse * int64, "
                                 "feature_list_dense_values: list feature_list_dense_types",
                                 more_outputs, ")"))
      .Attrs({"Ncontext_sparse: int = 0", "Ncontext_dense: int = 0",
              "Nfeature_list_sparse: int = 0", "Nfeature_list_dense: int = 0",
              "Tcontext_dense: list(type) = []", "context_sparse_types: list(type) = []",
              "context_dense_shapes: list(shape) = []",
              "feature_list_sparse_types: list(type) = []",
              "feature_list_dense_types: list(type) = []",
              "feature_list_dense_shapes: list(shape) = []"});
}

}  // namespace

void DefineLegacyExampleOps(OpRegistry& ops) {
  ops.Define("ParseExample",
             "(serialized: string, names: string, sparse_keys: Nsparse * string, "
             "dense_keys: Ndense * string, dense_defaults: list Tdense) -> " +
                 ExampleOutputs("Nsparse"))
      .Attrs({"dense_shapes: list(shape)"})
      .ComposedBy(ComposeExample);
  ops.Define("ParseSingleExample",
             "(serialized: string, dense_defaults: list Tdense) -> " + ExampleOutputs("num_sparse"))
      .Attrs({"sparse_keys: list(string)", "dense_keys: list(string)", "dense_shapes: list(shape)"})
      .ComposedBy(ComposeSingleExample);
  DefineSequenceOp(
      ops, "ParseSequenceExample",
      "(serialized: string, debug_name: string, context_dense_defaults: list Tcontext_dense)",
      ", feature_list_dense_lengths: Nfeature_list_dense * int64")
      .Attrs({"feature_list_dense_missing_assumed_empty: list(string)",
              "context_sparse_keys: list(string)", "context_dense_keys: list(string)",
              "feature_list_sparse_keys: list(string)", "feature_list_dense_keys: list(string)"})
      .ComposedBy(ComposeSequenceExample);
  DefineSequenceOp(ops, "ParseSingleSequenceExample",
                   "(serialized: string, feature_list_dense_missing_assumed_empty: string, "
                   "context_sparse_keys: Ncontext_sparse * string, "
                   "context_dense_keys: Ncontext_dense * string, "
                   "feature_list_sparse_keys: Nfeature_list_sparse * string, "
                   "feature_list_dense_keys: Nfeature_list_dense * string, "
                   "context_dense_defaults: list Tcontext_dense, debug_name: string)",
                   "")
      .ComposedBy(ComposeSingleSequenceExample);
}

}  // namespace runnel
