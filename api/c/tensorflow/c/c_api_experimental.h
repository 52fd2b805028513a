/* The part of the C API that TensorFlow calls experimental. */
#ifndef TENSORFLOW_C_C_API_EXPERIMENTAL_H_
#define TENSORFLOW_C_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

RUNNEL_BEGIN_C_API

/* New buffers with a ConfigProto and a RunOptions. */
TF_Buffer* TF_CreateConfig(unsigned char enable_xla, unsigned char allow_gpu_growth,
                           unsigned int cpu_devices);
TF_Buffer* TF_CreateRunOptions(unsigned char enable_full_trace);
/* XLA's settings have no effect, since RUNNEL_JIT says when to compile. They can be read back, and
 * a setter with a result gives the value before. */
void TF_EnableXLACompilation(TF_SessionOptions* options, unsigned char enable);
unsigned char TF_SetXlaEnableLazyCompilation(unsigned char enable);
unsigned char TF_SetTfXlaCpuGlobalJit(unsigned char enable);
void TF_SetXlaAutoJitMode(const char* mode);
unsigned char TF_GetXlaAutoJitEnabled(void);
void TF_SetXlaMinClusterSize(int size);
void TF_SetXlaConstantFoldingDisabled(unsigned char disable);
unsigned char TF_GetXlaConstantFoldingDisabled(void);

void TF_MakeInternalErrorStatus(TF_Status* status, const char* message);
/* A TCP port that is free at the moment. Where TensorFlow would end the process, it gives -1. */
int TF_PickUnusedPortOrDie(void);
/* The library needs no setting up, so this does nothing. */
void TF_InitMain(const char* usage, int* argc, char*** argv);

/* Graphs and sessions */

/* Text for people, which the caller frees with free(). */
const char* TF_GraphDebugString(TF_Graph* graph, size_t* length);
char* TF_FunctionDebugString(TF_Function* function, size_t* length);
void TF_GraphRemoveFunction(TF_Graph* graph, const char* name, TF_Status* status);
/* It has no effect, since colocation has none. */
void TF_ImportGraphDefOptionsSetValidateColocationConstraints(TF_ImportGraphDefOptions* options,
                                                              unsigned char enable);
/* Feeds "arg_tensor_enqueue_ID", and runs "fifo_queue_enqueue_ID". */
void TF_EnqueueNamedTensor(TF_Session* session, int id, TF_Tensor* tensor, TF_Status* status);
/* Fetches "fifo_queue_dequeue_ID". */
TF_Tensor* TF_DequeueNamedTensor(TF_Session* session, int id, TF_Status* status);

/* Questions about ops */

int TF_OpIsStateful(const char* op, TF_Status* status);
/* The name of the attribute that gives the length of a list among the op's inputs. */
const char* TF_GetNumberAttrForOpListInput(const char* op, int argument, TF_Status* status);

typedef struct TF_AttrBuilder TF_AttrBuilder;

TF_AttrBuilder* TF_NewAttrBuilder(const char* op);
void TF_DeleteAttrBuilder(TF_AttrBuilder* builder);
void TF_AttrBuilderSetType(TF_AttrBuilder* builder, const char* name, TF_DataType value);
void TF_AttrBuilderSetTypeList(TF_AttrBuilder* builder, const char* name, const TF_DataType* values,
                               int count);
/* Fails unless the op admits those dtypes. What "CPU" can run "GPU" can too, with the CPU's help.
 */
void TF_AttrBuilderCheckCanRunOnDevice(TF_AttrBuilder* builder, const char* device_type,
                                       TF_Status* status);

/* An unknown rank or dimension is -1, and an unknown dtype 0. */
typedef struct TF_ShapeAndType {
  int num_dims;
  int64_t* dims;
  TF_DataType dtype;
} TF_ShapeAndType;

typedef struct TF_ShapeAndTypeList {
  int num_items;
  TF_ShapeAndType* items;
} TF_ShapeAndTypeList;

TF_ShapeAndTypeList* TF_NewShapeAndTypeList(int count);
void TF_ShapeAndTypeListSetShape(TF_ShapeAndTypeList* list, int index, const int64_t* dims,
                                 int num_dims);
void TF_ShapeAndTypeListSetUnknownShape(TF_ShapeAndTypeList* list, int index);
void TF_ShapeAndTypeListSetDtype(TF_ShapeAndTypeList* list, int index, TF_DataType dtype);
void TF_DeleteShapeAndTypeList(TF_ShapeAndTypeList* list);
void TF_DeleteShapeAndTypeListArray(TF_ShapeAndTypeList** lists, int count);
/* Gives a new list of the shapes of the op's outputs. `values`, unless null, has a tensor or null
 * for each input. `values_as_shapes`, unless null, has the integers of inputs that spell shapes. As
 * in TensorFlow, the two arguments for resources are not used. */
void TFE_InferShapes(TFE_Op* op, TF_ShapeAndTypeList* inputs, TF_Tensor** values,
                     TF_ShapeAndTypeList* values_as_shapes, TF_ShapeAndTypeList** input_resources,
                     TF_ShapeAndTypeList** outputs, TF_ShapeAndTypeList*** output_resources,
                     TF_Status* status);

/* It copies `data`. */
TFE_TensorHandle* TFE_NewTensorHandleFromScalar(TF_DataType dtype, void* data, size_t length,
                                                TF_Status* status);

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

/* These are here so that bindings link. Each that can fail gives TF_UNIMPLEMENTED. */
TF_Library* TF_LoadPluggableDeviceLibrary(const char*, TF_Status*);
void TF_DeletePluggableDeviceLibraryHandle(TF_Library*);
TF_Buffer* TFE_GetServerDef(const char*, TF_Status*);
void TFE_EnableCollectiveOps(TFE_Context*, const void*, size_t, TF_Status*);
void TFE_CollectiveOpsCheckPeerHealth(TFE_Context*, const char*, int64_t, TF_Status*);
void TFE_AbortCollectiveOps(TFE_Context*, TF_Status*);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_C_API_EXPERIMENTAL_H_ */
