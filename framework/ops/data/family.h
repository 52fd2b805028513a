#ifndef RUNNEL_FRAMEWORK_OPS_DATA_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_DATA_FAMILY_H_

namespace runnel {

class OpRegistry;

// Datasets and their iterators, TensorFlow 1's queues and readers, and summaries.
void DefineDataFamily(OpRegistry& ops);

// DefineDataFamily calls the functions below.
void DefineDatasetOps(OpRegistry& ops);
void DefineIteratorOps(OpRegistry& ops);
void DefineQueueOps(OpRegistry& ops);
void DefineSummaryOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_DATA_FAMILY_H_
