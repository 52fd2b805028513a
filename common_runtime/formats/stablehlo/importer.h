#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_IMPORTER_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_IMPORTER_H_

#include <functional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "common_runtime/formats/stablehlo/import.h"
#include "common_runtime/formats/stablehlo/module.h"
#include "framework/ops/xla/body.h"
#include "framework/ops/xla/value.h"

// A converter spells one of StableHLO's operations in TensorFlow's ops. This header has what the
// converters share.
//
// Converters see no tuples, only the tensors and tokens in them. A token is a boolean scalar that
// nothing reads, since the builder keeps all effects in the order of the module.
namespace runnel::stablehlo {

using xla::Dims;
using xla::Value;
using xla::Values;

// Returns the tensors and tokens that a value of `type` holds, with its tuples flattened.
absl::StatusOr<std::vector<const Type*>> LeavesOf(const Type& type);

// The elements of a tensor attribute whose dtype Runnel has, or just one if they are all the same.
absl::StatusOr<Tensor> StoredElements(const Attribute& attribute);

// Walks a module's blocks, and has each operation's converter build it.
class Importer {
 public:
  Importer(const Module& module, const ImportOptions& options, xla::Builder& builder);

  const Module& module() const { return module_; }
  const ImportOptions& options() const { return options_; }
  xla::Builder& builder() { return builder_; }
  // Whether the importer is inside a function of scalars that it is applying to whole tensors.
  bool is_mapping() const { return is_mapping_; }

  absl::StatusOr<const Block*> FindFunction(std::string_view name) const;
  absl::StatusOr<Values> Run(const Block& block, const Values& arguments);
  xla::Body BodyOf(const Block& block);
  // Returns what StoredElements does, but caches it, so that a function that is inlined many times
  // shares its constants.
  absl::StatusOr<Tensor> ElementsOf(const Attribute& attribute);
  // The operation that defines a value, or null for an argument.
  const Operation* SourceOf(ValueId id) const { return sources_[id]; }
  const Values& ValuesOf(ValueId id) const { return values_[id]; }

 private:
  Values Operands(const Operation& operation) const;
  absl::Status Bind(std::span<const ValueId> ids, const Values& values);
  // JAX's own functions have no place in the user's source, so they take that of their caller.
  Location LocationOf(const Operation& operation) const;
  absl::Status RunOperation(const Operation& operation);
  bool IsElementwise(const Block& block, int depth);

  const Module& module_;
  const ImportOptions& options_;
  xla::Builder& builder_;
  absl::flat_hash_map<std::string_view, const Block*> functions_;
  // Each id has its values from the latest call of its function.
  std::vector<Values> values_;
  std::vector<const Operation*> sources_;
  absl::flat_hash_set<const Block*> running_;
  absl::flat_hash_map<const Block*, bool> is_elementwise_;
  absl::flat_hash_map<const Attribute*, absl::StatusOr<Tensor>> constants_;
  // This is the source location of the innermost operation that is being built.
  Location place_;
  bool is_mapping_ = false;
  bool has_located_error_ = false;
  int64_t work_ = 0;
};

// One operation, as its converter sees it. An attribute that is missing or of the wrong kind reads
// as zero or empty, and fails the builder.
class Op {
 public:
  Op(Importer& importer, const Operation& operation, Values operands,
     std::vector<const Type*> result_types)
      : importer_(importer),
        operation_(operation),
        operands_(std::move(operands)),
        result_types_(std::move(result_types)) {}

  Importer& importer() const { return importer_; }
  xla::Builder& builder() const { return importer_.builder(); }
  const Operation& operation() const { return operation_; }

  const Values& operands() const { return operands_; }
  const Value& operand(size_t index) const { return operands_[index]; }
  Values Operands(size_t begin, size_t end) const;
  // Returns an operand for each result, from `first` on, converted to that result's dtype, which
  // may be wider. The list is shorter if the operands run out.
  Values Promoted(size_t first) const;
  // Sets aside the last `count` operands, which give the shapes of the results.
  void DetachShapeOperands(size_t count);
  // Reads an operand as a list of sizes, and fails if one is known to be negative.
  absl::StatusOr<Dims> Sizes(size_t index) const;

  size_t num_results() const { return result_types_.size(); }
  DataType dtype(size_t result = 0) const { return result_types_[result]->dtype; }
  const Shape& shape(size_t result = 0) const { return result_types_[result]->shape; }
  // The dimensions of a result that is static, or whose shape an operand gave.
  absl::StatusOr<Dims> DeclaredDims(size_t result = 0) const;
  // Wraps the output of a TensorFlow node as a result, with the shape that the module declares for
  // it.
  absl::StatusOr<Value> Declared(Edge edge, size_t result = 0) const;

  // A name such as "outer/inner" reaches into a dictionary.
  const Attribute* Find(std::string_view name) const;
  int64_t Integer(std::string_view name) const;
  double Real(std::string_view name) const;
  std::string_view Text(std::string_view name) const;
  Ints Integers(std::string_view name) const;
  Dims Numbers(std::string_view name) const { return xla::ToDims(Integers(name)); }
  xla::Body Body(size_t region) const { return importer_.BodyOf(operation_.regions[region]); }

 private:
  const Attribute& Require(std::string_view name, Attribute::Kind kind) const;

  Importer& importer_;
  const Operation& operation_;
  Values operands_, shape_operands_;
  std::vector<const Type*> result_types_;
};

using Results = absl::StatusOr<Values>;

// Wraps a single value as an operation's results.
Results One(absl::StatusOr<Value> result);

// How to build one kind of operation, and how many operands, regions and results that needs.
struct Converter {
  // Fails unless `op` has what the converter takes for granted.
  absl::Status Admit(const Op& op) const;

  std::function<Results(Op&)> build;
  size_t least_operands = 1, least_regions = 0, least_results = 1;
  // An elementwise operation in a function of scalars may be applied to whole tensors instead.
  bool is_elementwise = false;
};

using Converters = absl::flat_hash_map<std::string_view, Converter>;

// Each of these functions adds one file's converters, keyed by the operation's name.
void AddControlConverters(Converters& converters);
void AddElementwiseConverters(Converters& converters);
void AddNumericConverters(Converters& converters);
void AddShapeConverters(Converters& converters);

// Converters in more than one file use these functions.
Results CustomCall(Op& op);
Results RandomBits(Op& op, const Dims& dims);
absl::Status RequireOneDevice(const Op& op);
// The converter for a custom call to LAPACK, such as "lapack_sgetrf_ffi", or null.
const Converter* FindLapackConverter(std::string_view target);

}  // namespace runnel::stablehlo

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_IMPORTER_H_
