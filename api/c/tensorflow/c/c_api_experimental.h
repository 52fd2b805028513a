/* The functions of this header that bindings use. */
#ifndef TENSORFLOW_C_C_API_EXPERIMENTAL_H_
#define TENSORFLOW_C_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

RUNNEL_BEGIN_C_API

/* New buffers with a ConfigProto and a RunOptions. */
TF_Buffer* TF_CreateConfig(unsigned char enable_xla, unsigned char allow_gpu_growth,
                           unsigned int cpu_devices);
TF_Buffer* TF_CreateRunOptions(unsigned char enable_full_trace);
/* It has no effect, since RUNNEL_JIT says when to compile. */
void TF_EnableXLACompilation(TF_SessionOptions* options, unsigned char enable);
/* The library needs no setting up, so this does nothing. */
void TF_InitMain(const char* usage, int* argc, char*** argv);

/* Checkpoints. Their tensors are listed in the order of their names. */

typedef struct TF_CheckpointReader TF_CheckpointReader;

/* `prefix` is the path of the index, without ".index". */
TF_CheckpointReader* TF_NewCheckpointReader(const char* prefix, TF_Status* status);
void TF_DeleteCheckpointReader(TF_CheckpointReader* reader);
int TF_CheckpointReaderSize(TF_CheckpointReader* reader);
/* Null past the last. */
const char* TF_CheckpointReaderGetVariable(TF_CheckpointReader* reader, int index);
int TF_CheckpointReaderHasTensor(TF_CheckpointReader* reader, const char* name);
/* For a name that the checkpoint lacks, these two give 0 and -1. */
TF_DataType TF_CheckpointReaderGetVariableDataType(TF_CheckpointReader* reader, const char* name);
int TF_CheckpointReaderGetVariableNumDims(TF_CheckpointReader* reader, const char* name);
void TF_CheckpointReaderGetVariableShape(TF_CheckpointReader* reader, const char* name,
                                         int64_t* dims, int num_dims, TF_Status* status);
TF_Tensor* TF_CheckpointReaderGetTensor(TF_CheckpointReader* reader, const char* name,
                                        TF_Status* status);

/* These are here so that bindings link. Loading gives TF_UNIMPLEMENTED. */
TF_Library* TF_LoadPluggableDeviceLibrary(const char*, TF_Status*);
void TF_DeletePluggableDeviceLibraryHandle(TF_Library*);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_C_API_EXPERIMENTAL_H_ */
