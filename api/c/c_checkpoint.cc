#include <algorithm>
#include <string_view>
#include <vector>

#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "common_runtime/formats/checkpoint.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api_experimental.h"

using runnel::Checkpoint;

struct TF_CheckpointReader {
  // Null if there is no such tensor.
  const Checkpoint::Listed* Find(std::string_view name) const {
    const auto found =
        std::ranges::lower_bound(tensors, name, std::less<>(), &Checkpoint::Listed::name);
    return found != tensors.end() && found->name == name ? &*found : nullptr;
  }

  Checkpoint checkpoint;
  std::vector<Checkpoint::Listed> tensors;
};

TF_CheckpointReader* TF_NewCheckpointReader(const char* prefix, TF_Status* status) {
  return runnel::ReportNew<TF_CheckpointReader>(
      status, [&]() -> absl::StatusOr<TF_CheckpointReader> {
        TF_CheckpointReader reader;
        ASSIGN_OR_RETURN(reader.checkpoint, Checkpoint::Open(prefix, {.is_unrestricted = true}));
        ASSIGN_OR_RETURN(reader.tensors, reader.checkpoint.List());
        return reader;
      });
}

void TF_DeleteCheckpointReader(TF_CheckpointReader* reader) { delete reader; }

int TF_CheckpointReaderSize(TF_CheckpointReader* reader) {
  return static_cast<int>(reader->tensors.size());
}

const char* TF_CheckpointReaderGetVariable(TF_CheckpointReader* reader, int index) {
  return index >= 0 && index < std::ssize(reader->tensors) ? reader->tensors[index].name.c_str()
                                                           : nullptr;
}

int TF_CheckpointReaderHasTensor(TF_CheckpointReader* reader, const char* name) {
  return reader->Find(name) != nullptr ? 1 : 0;
}

TF_DataType TF_CheckpointReaderGetVariableDataType(TF_CheckpointReader* reader, const char* name) {
  const Checkpoint::Listed* tensor = reader->Find(name);
  return static_cast<TF_DataType>(tensor == nullptr ? runnel::DataType::kInvalid : tensor->dtype);
}

int TF_CheckpointReaderGetVariableNumDims(TF_CheckpointReader* reader, const char* name) {
  const Checkpoint::Listed* tensor = reader->Find(name);
  return tensor == nullptr ? -1 : tensor->shape.rank();
}

void TF_CheckpointReaderGetVariableShape(TF_CheckpointReader* reader, const char* name,
                                         int64_t* dims, int num_dims, TF_Status* status) {
  runnel::Report(status, [&] {
    const Checkpoint::Listed* tensor = reader->Find(name);
    if (tensor == nullptr) return runnel::NotFound("the checkpoint has no tensor '%s'", name);
    if (num_dims != tensor->shape.rank())
      return runnel::InvalidArgument("num_dims is %d, but the shape is %v", num_dims,
                                     tensor->shape);
    std::ranges::copy(tensor->shape.dims(), dims);
    return absl::OkStatus();
  });
}

TF_Tensor* TF_CheckpointReaderGetTensor(TF_CheckpointReader* reader, const char* name,
                                        TF_Status* status) {
  return runnel::Report<TF_Tensor*>(status, nullptr, [&]() -> absl::StatusOr<TF_Tensor*> {
    ASSIGN_OR_RETURN(runnel::Tensor tensor, reader->checkpoint.Read(name));
    return runnel::NewCTensor(std::move(tensor));
  });
}
