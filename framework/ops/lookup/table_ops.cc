#include "framework/ops/lookup/table_ops.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "framework/graph_builder.h"
#include "framework/shape_context.h"

namespace runnel {

namespace {

// A table without a shared name goes by its node's, which later passes may change.
void NameTable(Composer& c) {
  if (!c.attr("shared_name").text().empty()) return;
  const Node& node = c.node();
  AttrMap attrs = node.attrs;
  // No shared name begins with an underscore.
  const bool is_private = !c.attr("use_node_name_sharing").boolean() || node.name.empty();
  attrs.Set("shared_name",
            is_private ? absl::StrCat("_", node.function, "/", node.name) : node.name);
  c.SetOutputs({c.Add(node.op, node.inputs, attrs)});
}

// Legalization turns each op on references into the V2 that follows it.
void DefineReferenceForm(OpRegistry& ops, const OpDef& modern) {
  const std::string name = modern.name.substr(0, modern.name.rfind("V2"));
  OpDef& op = ops.Define(name, "() -> ()");
  op.attrs = modern.attrs;
  op.inputs = modern.inputs;
  op.outputs = modern.outputs;
  op.effect = modern.effect;
  std::erase_if(op.inputs, [](const ArgDef& arg) { return arg.name == "deleted_key"; });
  op.is_stateful = !op.outputs.empty() && op.outputs[0].type == DataType::kResource;
  ArgDef& handle = op.is_stateful ? op.outputs[0] : op.inputs[0];
  handle.type = DataType::kString;
  handle.is_ref = true;
}

void DefineKind(OpRegistry& ops, std::string_view kind, std::string_view inputs,
                const std::vector<AttrDef>& attrs = {}) {
  const auto define = [&](const std::string& name) -> OpDef& {
    OpDef& op = ops.Define(name, absl::StrCat(inputs, " -> (table_handle: resource)"));
    op.attrs.insert(op.attrs.end(), attrs.begin(), attrs.end());
    return op.Attrs({"key_dtype: type", "value_dtype: type"})
        .Shapes(ScalarOutputs)
        .Stateful(Effect::kReads);
  };
  define(absl::StrCat("Anonymous", kind));
  DefineReferenceForm(ops, define(absl::StrCat(kind, "V2"))
                               .Attrs({"container: string = ''", "shared_name: string = ''",
                                       "use_node_name_sharing: bool = false"})
                               .ComposedBy(NameTable));
}

void DefineTables(OpRegistry& ops) {
  const AttrDef value_shape = {
      .name = "value_shape", .kind = AttrKind::kShape, .default_value = Shape()};
  DefineKind(ops, "HashTable", "()");
  DefineKind(ops, "MutableHashTable", "()");
  DefineKind(ops, "MutableHashTableOfTensors", "()", {value_shape});
  DefineKind(ops, "MutableDenseHashTable", "(empty_key: key_dtype, deleted_key: key_dtype)",
             {value_shape,
              {.name = "initial_num_buckets", .kind = AttrKind::kInt, .default_value = 131072},
              {.name = "max_load_factor", .kind = AttrKind::kFloat, .default_value = 0.8F}});
}

absl::Status InitializeShape(ShapeContext& c) {
  absl::Status status = c.RequireRank(1, 1, "keys");
  status.Update(c.RequireRank(2, 1, "values"));
  return status;
}

}  // namespace

void DefineTableOps(OpRegistry& ops) {
  DefineTables(ops);
  const auto reader = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Stateful(Effect::kReads);
  };
  const auto writer = [&](std::string_view name, std::string_view inputs) -> OpDef& {
    return ops.Define(name, absl::StrCat("(table_handle: resource, ", inputs, ") -> ()"))
        .Stateful(Effect::kWrites);
  };
  // Other shapes depend on the table, which checks them itself.
  for (const OpDef* op : {
           &reader("LookupTableFindV2",
                   "(table_handle: resource, keys: Tin, default_value: Tout) -> (values: Tout)"),
           &reader("LookupTableExportV2",
                   "(table_handle: resource) -> (keys: Tkeys, values: Tvalues)"),
           &reader("LookupTableSizeV2", "(table_handle: resource) -> (size: int64)")
                .Shapes(ScalarOutputs),
           &writer("LookupTableInsertV2", "keys: Tin, values: Tout"),
           &writer("LookupTableImportV2", "keys: Tin, values: Tout"),
           &writer("InitializeTableV2", "keys: Tkey, values: Tval").Shapes(InitializeShape),
       }) {
    DefineReferenceForm(ops, *op);
  }
  writer("LookupTableRemoveV2", "keys: Tin");
  OpDef& from_file =
      writer("InitializeTableFromTextFileV2", "filename: string")
          .Attrs({"key_index: int", "value_index: int", "vocab_size: int = -1", "offset: int = 0"})
          .Shapes([](ShapeContext& c) { return c.RequireRank(1, 0, "filename"); });
  from_file.attrs.push_back(
      {.name = "delimiter", .kind = AttrKind::kString, .default_value = "\t"});
  DefineReferenceForm(ops, from_file);
}

}  // namespace runnel
