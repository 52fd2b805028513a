// Each function defines some of the core ops, which every build has.

#ifndef RUNNEL_FRAMEWORK_OPS_CORE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_CORE_OPS_H_

namespace runnel {

class OpRegistry;

// Calls, functional control flow, and TensorFlow 1's dataflow control flow.
void DefineControlFlowOps(OpRegistry& ops);

// The internal ops that TensorFlow's optimizer makes, such as _FusedConv2D, which reach a file when
// an optimized graph is saved. Each is taken apart, so that Runnel's own passes can fuse it again.
void DefineFusedOps(OpRegistry& ops);

// Ops that join tensors along an axis, or split one. Their plan is a CopyPlan.
void DefineJoinOps(OpRegistry& ops);

// TensorLists, optionals and TensorArrays. Their elements' shapes are part of their values, so
// most of these ops leave the checks to their one kernel, which serves every device.
void DefineListOps(OpRegistry& ops);

// Ops that pad or crop. Their plan is a CopyPlan.
void DefinePadOps(OpRegistry& ops);

// Ops that permute, reverse or repeat the elements of one tensor. Their plan is a CopyPlan.
void DefineRearrangeOps(OpRegistry& ops);

// Ops whose output is their first input under another shape.
void DefineReshapeOps(OpRegistry& ops);

void DefineFileOps(OpRegistry& ops);

// Their plan is an AxisPlan around the channels.
void DefineBatchNormOps(OpRegistry& ops);

// Cast and Bitcast.
void DefineCastOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_CORE_OPS_H_
