#include "kernels/cpu/data/family.h"

#include "framework/execution/kernel_registry.h"
#include "framework/tensor/tensor.h"

namespace runnel {
namespace {

// Gives empty strings, which are summaries of nothing, and handles that lead to nothing.
absl::Status DoNothing(KernelContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) {
    if (c.output_dtype(i) == DataType::kResource) {
      *c.output(i).data<ObjectRef>() = std::make_shared<Object>();
    } else {
      Clear(c.output(i));
    }
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterDataFamily(KernelRegistry& kernels) {
  RegisterSourceDatasets(kernels);
  RegisterFileDatasets(kernels);
  RegisterSequenceDatasets(kernels);
  RegisterRandomDatasets(kernels);
  RegisterBatchDatasets(kernels);
  RegisterMapDatasets(kernels);
  RegisterNestedDatasets(kernels);
  RegisterIteratorKernels(kernels);
  RegisterQueueKernels(kernels);
  RegisterReaderKernels(kernels);

  // A dataset that is given one of these has a cache or seeds of its own.
  for (const char* op : {"AnonymousMemoryCache", "DummyMemoryCache", "DummySeedGenerator"})
    kernels.Add(op, DoNothing);
  for (const char* op : {"AudioSummary", "AudioSummaryV2", "HistogramSummary", "ImageSummary",
                         "MergeSummary", "ScalarSummary", "TensorSummary", "TensorSummaryV2"})
    kernels.Add(op, DoNothing);
  for (const char* op : {"CloseSummaryWriter", "CreateSummaryDbWriter", "CreateSummaryFileWriter",
                         "FlushSummaryWriter", "ImportEvent", "SummaryWriter", "WriteAudioSummary",
                         "WriteGraphSummary", "WriteHistogramSummary", "WriteImageSummary",
                         "WriteRawProtoSummary", "WriteScalarSummary", "WriteSummary"})
    kernels.Add(op, DoNothing);
}

}  // namespace runnel
