#include <string>

#include "absl/strings/str_cat.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/lookup/family.h"
#include "framework/ops/named_resources.h"

namespace runnel {

namespace {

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
  const OpDef& shared = define(absl::StrCat(kind, "V2"))
                            .Attrs({"container: string = ''", "shared_name: string = ''",
                                    "use_node_name_sharing: bool = false"})
                            .ComposedBy(NameResource);
  std::erase_if(DefineReferenceForm(ops, shared).inputs,
                [](const ArgDef& arg) { return arg.name == "deleted_key"; });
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
