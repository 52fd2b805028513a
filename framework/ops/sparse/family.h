#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineSparseFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Ops that move the entries of sparse tensors, whatever their values.
void DefineSparseLayoutOps(OpRegistry& ops);

// Ops that take the last axis of a sparse tensor for a set or a sequence.
void DefineSetOps(OpRegistry& ops);

// Ops that pack a sparse tensor into three strings or variants, and back. Loops over the rows of a
// sparse tensor carry it in that form.
void DefineSparseSerializationOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_FAMILY_H_
