#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/data/family.h"
#include "framework/ops/data/queue_steps.h"
#include "framework/ops/named_resources.h"

namespace runnel {
namespace {

constexpr std::string_view kContainer = "container: string = ''";
constexpr std::string_view kSharedName = "shared_name: string = ''";

void RequestAndAwait(Composer& c) {
  const Node& node = c.node();
  const Edge ticket = c.Add(absl::StrCat(kQueueRequestPrefix, node.op), node.inputs, node.attrs);
  Node* await = c.AddNode(kQueueAwaitOp, {ticket}, {{"component_types", node.output_types}});
  std::vector<Edge> outputs;
  // A node with no components depends on the wait through `done`.
  for (int i = 0; i < std::max(node.num_outputs(), 1); ++i) outputs.push_back(await->output(i));
  c.SetOutputs(outputs);
}

void DefineBlockingOp(OpRegistry& ops, std::string_view name, std::string_view inputs,
                      std::string_view outputs, std::string_view attr) {
  const OpDef& op = ops.Define(name, absl::StrCat(inputs, " -> ", outputs))
                        .Attrs({attr})
                        .Stateful(Effect::kWrites)
                        .ComposedBy(RequestAndAwait);
  DefineReferenceForm(ops, op);
  ops.Define(absl::StrCat(kQueueRequestPrefix, name),
             absl::StrCat(inputs, " -> (ticket: resource)"))
      .Stateful(Effect::kWrites)
      .attrs = op.attrs;
}

OpDef& DefineHandle(OpRegistry& ops, std::string_view name, std::string_view output) {
  return ops.Define(name, absl::StrCat("() -> (", output, ": resource)"))
      .Attrs({kContainer, kSharedName})
      .Shapes(ScalarOutputs)
      .Stateful(Effect::kReads)
      .ComposedBy(NameResource);
}

void DefineQueues(OpRegistry& ops) {
  const auto queue = [&](std::string_view name) -> OpDef& {
    return DefineHandle(ops, name, "handle")
        .Attrs({"component_types: list(type)", "shapes: list(shape) = []", "capacity: int = -1"});
  };
  DefineReferenceForm(ops, queue("FIFOQueueV2"));
  DefineReferenceForm(ops, queue("PaddingFIFOQueueV2"));
  DefineReferenceForm(
      ops,
      queue("PriorityQueueV2").Attrs({"component_types: list(type) = []", "shapes: list(shape)"}));
  DefineReferenceForm(
      ops, queue("RandomShuffleQueueV2")
               .Attrs({"min_after_dequeue: int = 0", "seed: int = 0", "seed2: int = 0"}));

  constexpr std::string_view kTimeout = "timeout_ms: int = -1";
  constexpr std::string_view kComponents = "(components: list component_types)";
  for (const char* name : {"QueueEnqueueV2", "QueueEnqueueManyV2"})
    DefineBlockingOp(ops, name, "(handle: resource, components: list Tcomponents)", "()", kTimeout);
  DefineBlockingOp(ops, "QueueDequeueV2", "(handle: resource)", kComponents, kTimeout);
  for (const char* name : {"QueueDequeueManyV2", "QueueDequeueUpToV2"})
    DefineBlockingOp(ops, name, "(handle: resource, n: int32)", kComponents, kTimeout);
  DefineBlockingOp(ops, "QueueCloseV2", "(handle: resource)", "()",
                   "cancel_pending_enqueues: bool = false");
  ops.Define(kQueueAwaitOp, "(ticket: resource) -> (components: list component_types, done: bool)")
      .Stateful(Effect::kWrites);

  const auto query = [&](std::string_view name, std::string_view signature) {
    DefineReferenceForm(ops,
                        ops.Define(name, signature).Shapes(ScalarOutputs).Stateful(Effect::kReads));
  };
  query("QueueSizeV2", "(handle: resource) -> (size: int32)");
  query("QueueIsClosedV2", "(handle: resource) -> (is_closed: bool)");
}

// A reader takes the names of files from a queue, and gives their records.
void DefineReaders(OpRegistry& ops) {
  const auto reader = [&](std::string_view name,
                          std::initializer_list<std::string_view> attrs) -> OpDef& {
    OpDef& op = DefineHandle(ops, name, "reader_handle").Attrs(attrs);
    DefineReferenceForm(ops, op);
    return op;
  };
  reader("IdentityReaderV2", {});
  reader("WholeFileReaderV2", {});
  reader("TextLineReaderV2", {"skip_header_lines: int = 0"});
  reader("TFRecordReaderV2", {"compression_type: string = ''"});
  reader("FixedLengthRecordReaderV2", {"header_bytes: int = 0", "record_bytes: int",
                                       "footer_bytes: int = 0", "hop_bytes: int = 0"})
      .Attrs({"encoding: string = ''"});

  const auto use = [&](std::string_view name, std::string_view rest, Effect effect) -> OpDef& {
    OpDef& op = ops.Define(name, absl::StrCat("(reader_handle: resource", rest)).Stateful(effect);
    DefineReferenceForm(ops, op);
    return op;
  };
  use("ReaderReadV2", ", queue_handle: resource) -> (key: string, value: string)", Effect::kWrites)
      .Shapes(ScalarOutputs);
  use("ReaderReadUpToV2",
      ", queue_handle: resource, num_records: int64) -> (keys: string, values: string)",
      Effect::kWrites)
      .Shapes([](ShapeContext& c) { return c.RequireRank(2, 0, "num_records"); });
  use("ReaderResetV2", ") -> ()", Effect::kWrites);
  use("ReaderNumRecordsProducedV2", ") -> (records_produced: int64)", Effect::kReads)
      .Shapes(ScalarOutputs);
  use("ReaderNumWorkUnitsCompletedV2", ") -> (units_completed: int64)", Effect::kReads)
      .Shapes(ScalarOutputs);
}

}  // namespace

void DefineQueueOps(OpRegistry& ops) {
  DefineQueues(ops);
  DefineReaders(ops);
}

}  // namespace runnel
