#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/data/family.h"
#include "framework/ops/named_resources.h"

namespace runnel {
namespace {

constexpr std::string_view kTypes = "output_types: list(type)";
constexpr std::string_view kShapes = "output_shapes: list(shape)";

// The kernel refuses an element that does not have these shapes.
absl::Status DeclaredShapes(ShapeContext& c) {
  const std::span<const Shape> shapes = c.attr("output_shapes").shapes();
  if (std::ssize(shapes) != c.num_outputs())
    return InvalidArgument("there are %d output_shapes for %d outputs", shapes.size(),
                           c.num_outputs());
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, shapes[i]);
  return absl::OkStatus();
}

OpDef& DefineHandle(OpRegistry& ops, std::string_view name, std::string_view signature) {
  return ops.Define(name, signature).Shapes(ScalarOutputs).Stateful(Effect::kReads);
}

// A resource without a name is freed with its last handle, so its deleter has nothing to do.
void DefineDeleter(OpRegistry& ops, std::string_view name) {
  ops.Define(name, "(handle: resource, deleter: variant) -> ()")
      .Stateful(Effect::kWrites)
      .ComposedBy([](Composer& c) { c.SetOutputs({}); });
}

void DefineIteratorHandles(OpRegistry& ops) {
  constexpr std::string_view kHandle = "() -> (handle: resource)";
  for (const char* name : {"Iterator", "IteratorV2"}) {
    DefineHandle(ops, name, kHandle)
        .Attrs({"shared_name: string", "container: string", kTypes, kShapes})
        .ComposedBy(NameResource);
  }
  DefineHandle(ops, "OneShotIterator", kHandle)
      .Attrs({"dataset_factory: func", kTypes, kShapes, "container: string = ''",
              "shared_name: string = ''"})
      .ComposedBy(NameResource);
  for (const char* name : {"AnonymousIterator", "AnonymousIteratorV3"})
    DefineHandle(ops, name, kHandle).Attrs({kTypes, kShapes});
  DefineHandle(ops, "AnonymousIteratorV2", "() -> (handle: resource, deleter: variant)")
      .Attrs({kTypes, kShapes});
  DefineDeleter(ops, "DeleteIterator");

  DefineHandle(ops, "IteratorToStringHandle",
               "(resource_handle: resource) -> (string_handle: string)");
  for (const char* name : {"IteratorFromStringHandle", "IteratorFromStringHandleV2"}) {
    DefineHandle(ops, name, "(string_handle: string) -> (resource_handle: resource)")
        .Attrs({"output_types: list(type) = []", "output_shapes: list(shape) = []"})
        .Shapes([](ShapeContext& c) {
          RETURN_IF_ERROR(c.RequireRank(0, 0, "string_handle"));
          return ScalarOutputs(c);
        });
  }
}

// Defines the ops for the state that datasets shared before TensorFlow 2.3, and the ops that have
// replaced them.
void DefineDatasetState(OpRegistry& ops) {
  for (const char* name : {"DummyMemoryCache", "DummySeedGenerator"})
    DefineHandle(ops, name, "() -> (handle: resource)");
  DefineHandle(ops, "AnonymousMemoryCache", "() -> (handle: resource, deleter: variant)");
  const auto scalars = [](ShapeContext& c) {
    for (int i = 0; i < c.num_inputs(); ++i) RETURN_IF_ERROR(c.RequireRank(i, 0, "each input"));
    return ScalarOutputs(c);
  };
  DefineHandle(ops, "AnonymousRandomSeedGenerator",
               "(seed: int64, seed2: int64) -> (handle: resource, deleter: variant)")
      .Shapes(scalars);
  DefineHandle(
      ops, "AnonymousSeedGenerator",
      "(seed: int64, seed2: int64, reshuffle: bool) -> (handle: resource, deleter: variant)")
      .Shapes(scalars);
  for (const char* name : {"DeleteMemoryCache", "DeleteRandomSeedGenerator", "DeleteSeedGenerator"})
    DefineDeleter(ops, name);
}

// Taking an element calls the dataset's functions, which may write anything.
void DefineConsumers(OpRegistry& ops) {
  const auto writer = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Stateful(Effect::kWrites).WithUnknownRanks();
  };
  writer("MakeIterator", "(dataset: variant, iterator: resource) -> ()");
  for (const char* name : {"IteratorGetNext", "IteratorGetNextSync"}) {
    writer(name, "(iterator: resource) -> (components: list output_types)")
        .Attrs({kShapes})
        .Shapes(DeclaredShapes);
  }
  writer("IteratorGetNextAsOptional", "(iterator: resource) -> (optional: variant)")
      .Attrs({kTypes, kShapes})
      .Shapes(ScalarOutputs);
  writer("DatasetToSingleElement", "(dataset: variant) -> (components: list output_types)")
      .Attrs({kShapes, "metadata: string = ''"})
      .Shapes(DeclaredShapes);
  writer("ReduceDataset",
         "(input_dataset: variant, initial_state: list Tstate, other_arguments: list Targuments) "
         "-> (components: list output_types)")
      .Attrs({"f: func", kShapes, "use_inter_op_parallelism: bool = true", "metadata: string = ''"})
      .Shapes(DeclaredShapes);
  writer("InitializeTableFromDataset", "(table_handle: resource, dataset: variant) -> ()");

  constexpr std::string_view kCardinality = "(input_dataset: variant) -> (cardinality: int64)";
  ops.Define("DatasetCardinality", kCardinality)
      .Attrs({"cardinality_options: string = ''"})
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
  ops.Define("ExperimentalDatasetCardinality", kCardinality)
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
}

}  // namespace

void DefineIteratorOps(OpRegistry& ops) {
  DefineIteratorHandles(ops);
  DefineDatasetState(ops);
  DefineConsumers(ops);
}

}  // namespace runnel
