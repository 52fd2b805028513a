#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/common/named_resource.h"
#include "kernels/cpu/lookup/dense_table.h"
#include "kernels/cpu/lookup/family.h"
#include "kernels/cpu/lookup/hash_table.h"
#include "kernels/cpu/lookup/vocabulary_file.h"

namespace runnel {

namespace {

enum class TableKind : uint8_t { kStatic, kOfScalars, kOfVectors, kDense };

absl::StatusOr<ObjectRef> NewTable(const KernelContext& c, TableKind kind) {
  TableType type = {c.attr("key_dtype").type(), c.attr("value_dtype").type()};
  constexpr TypeSet kString = {DataType::kString};
  if (!(kIndexTypes | kString).contains(type.key_dtype) ||
      !(kPlainTypes | kString).contains(type.value_dtype))
    return Unimplemented("Runnel has no table from %v to %v", type.key_dtype, type.value_dtype);
  if (kind == TableKind::kStatic) return std::make_shared<StaticHashTable>(type);
  if (kind == TableKind::kOfScalars) return std::make_shared<MutableHashTable>(type);
  const Shape& shape = type.value_shape = c.attr("value_shape").shape();
  if (!shape.IsFullyKnown() || shape.rank() > 1 || (shape.is_scalar() && kind != TableKind::kDense))
    return InvalidArgument("value_shape is %v, but must be a vector's", shape);
  if (kind == TableKind::kOfVectors) return std::make_shared<MutableHashTable>(type);
  return MakeDenseTable(type, {.empty_key = c.input(0),
                               .deleted_key = c.input(1),
                               .buckets = c.attr("initial_num_buckets").integer(),
                               .max_load_factor = c.attr("max_load_factor").real()});
}

absl::Status CheckTypes(const LookupTable& table, DataType keys, DataType values) {
  const TableType& type = table.type();
  if (type.key_dtype == keys && type.value_dtype == values) return absl::OkStatus();
  return InvalidArgument("the table maps %v to %v, not %v to %v", type.key_dtype, type.value_dtype,
                         keys, values);
}

template <TableKind kKind>
absl::Status AnonymousHandle(KernelContext& c) {
  ASSIGN_OR_RETURN(*c.output(0).data<ObjectRef>(), NewTable(c, kKind));
  return absl::OkStatus();
}

template <TableKind kKind>
absl::Status SharedHandle(KernelContext& c) {
  RETURN_IF_ERROR(OpenNamedResource(c, "", [&] { return NewTable(c, kKind); }));
  ASSIGN_OR_RETURN(const auto table, ResourceOf<LookupTable>(c.output(0), "table"));
  return CheckTypes(*table, c.attr("key_dtype").type(), c.attr("value_dtype").type());
}

template <TableKind kKind>
void RegisterHandles(KernelRegistry& kernels, std::string_view kind) {
  kernels.Add(absl::StrCat("Anonymous", kind), AnonymousHandle<kKind>);
  kernels.Add(absl::StrCat(kind, "V2"), SharedHandle<kKind>, Outputs::kSetByKernel);
}

template <typename Table = LookupTable>
absl::StatusOr<std::shared_ptr<Table>> TableOf(const KernelContext& c) {
  return ResourceOf<Table>(c.input(0), "table");
}

absl::Status Find(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf(c));
  ASSIGN_OR_RETURN(c.output(0), table->Find(c.input(1), c.input(2), c.run()));
  return absl::OkStatus();
}

absl::Status Size(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf(c));
  *c.output(0).data<int64_t>() = table->size();
  return absl::OkStatus();
}

absl::Status Export(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf(c));
  RETURN_IF_ERROR(CheckTypes(*table, c.output_dtype(0), c.output_dtype(1)));
  ASSIGN_OR_RETURN(const TableEntries entries, table->Export());
  c.output(0) = entries.keys;
  c.output(1) = entries.values;
  return absl::OkStatus();
}

absl::Status Insert(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf(c));
  return table->Insert({c.input(1), c.input(2)});
}

absl::Status Remove(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf(c));
  return table->Remove(c.input(1));
}

template <typename Table>
absl::Status Import(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf<Table>(c));
  return table->Import({c.input(1), c.input(2)});
}

absl::Status InitializeFromFile(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, TableOf<StaticHashTable>(c));
  const std::string &path = c.input(1).scalar<std::string>(),
                    &delimiter = c.attr("delimiter").text();
  if (delimiter.size() != 1) return InvalidArgument("delimiter '%s' is not one byte", delimiter);
  if (path.empty()) return InvalidArgument("filename is empty");
  ASSIGN_OR_RETURN(const std::string local, c.run().files->ForReading(path));
  const VocabularyFormat format = {.key_column = c.attr("key_index").integer(),
                                   .value_column = c.attr("value_index").integer(),
                                   .delimiter = delimiter[0],
                                   .lines = c.attr("vocab_size").integer(),
                                   .offset = c.attr("offset").integer()};
  ASSIGN_OR_RETURN(const TableEntries entries, ReadVocabulary(local, format, table->type()));
  const absl::Status status = table->Import(entries);
  // Nodes that share a table may each initialize it, and the first one wins.
  return table->size() > 0 ? absl::OkStatus() : status;
}

}  // namespace

void RegisterTableKernels(KernelRegistry& kernels) {
  RegisterHandles<TableKind::kStatic>(kernels, "HashTable");
  RegisterHandles<TableKind::kOfScalars>(kernels, "MutableHashTable");
  RegisterHandles<TableKind::kOfVectors>(kernels, "MutableHashTableOfTensors");
  RegisterHandles<TableKind::kDense>(kernels, "MutableDenseHashTable");
  kernels.Add("LookupTableFindV2", Find, Outputs::kSetByKernel);
  kernels.Add("LookupTableSizeV2", Size);
  kernels.Add("LookupTableExportV2", Export, Outputs::kSetByKernel);
  kernels.Add("LookupTableInsertV2", Insert);
  kernels.Add("LookupTableRemoveV2", Remove);
  kernels.Add("LookupTableImportV2", Import<LookupTable>);
  kernels.Add("InitializeTableV2", Import<StaticHashTable>);
  kernels.Add("InitializeTableFromTextFileV2", InitializeFromFile);
}

}  // namespace runnel
