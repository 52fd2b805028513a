/* Runnel's implementation of the part of TensorFlow's C API that loads and runs a model.
 *
 * A function that takes a TF_Status sets it, to TF_OK or to the reason for a failure. Deleting null
 * does nothing. A session may be run from many threads at once. */
#ifndef TENSORFLOW_C_C_API_H_
#define TENSORFLOW_C_C_API_H_

#include <stddef.h>
#include <stdint.h>

#define TF_CAPI_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* The version of TensorFlow whose behaviour the library has. */
TF_CAPI_EXPORT const char* TF_Version(void);

/* Statuses */

typedef enum TF_Code {
  TF_OK = 0,
  TF_CANCELLED = 1,
  TF_UNKNOWN = 2,
  TF_INVALID_ARGUMENT = 3,
  TF_DEADLINE_EXCEEDED = 4,
  TF_NOT_FOUND = 5,
  TF_ALREADY_EXISTS = 6,
  TF_PERMISSION_DENIED = 7,
  TF_RESOURCE_EXHAUSTED = 8,
  TF_FAILED_PRECONDITION = 9,
  TF_ABORTED = 10,
  TF_OUT_OF_RANGE = 11,
  TF_UNIMPLEMENTED = 12,
  TF_INTERNAL = 13,
  TF_UNAVAILABLE = 14,
  TF_DATA_LOSS = 15,
  TF_UNAUTHENTICATED = 16
} TF_Code;

typedef struct TF_Status TF_Status;

TF_CAPI_EXPORT TF_Status* TF_NewStatus(void);
TF_CAPI_EXPORT void TF_DeleteStatus(TF_Status* status);
TF_CAPI_EXPORT void TF_SetStatus(TF_Status* status, TF_Code code, const char* message);
TF_CAPI_EXPORT TF_Code TF_GetCode(const TF_Status* status);
/* Valid until the status next changes. */
TF_CAPI_EXPORT const char* TF_Message(const TF_Status* status);

/* Buffers */

/* Deleting a buffer calls `data_deallocator`, unless it is null. */
typedef struct TF_Buffer {
  const void* data;
  size_t length;
  void (*data_deallocator)(void* data, size_t length);
} TF_Buffer;

TF_CAPI_EXPORT TF_Buffer* TF_NewBuffer(void);
/* Copies the bytes. */
TF_CAPI_EXPORT TF_Buffer* TF_NewBufferFromString(const void* bytes, size_t length);
TF_CAPI_EXPORT void TF_DeleteBuffer(TF_Buffer* buffer);

/* Strings */

/* An element of a TF_STRING tensor. Use it through the functions below. */
typedef struct TF_TString {
  uint64_t words[3];
} TF_TString;

/* Makes uninitialized memory an empty string. */
TF_CAPI_EXPORT void TF_StringInit(TF_TString* string);
TF_CAPI_EXPORT void TF_StringCopy(TF_TString* string, const char* bytes, size_t size);
TF_CAPI_EXPORT const char* TF_StringGetDataPointer(const TF_TString* string);
TF_CAPI_EXPORT size_t TF_StringGetSize(const TF_TString* string);
/* Frees the string's bytes, and leaves it empty. */
TF_CAPI_EXPORT void TF_StringDealloc(TF_TString* string);

/* Tensors */

typedef enum TF_DataType {
  TF_FLOAT = 1,
  TF_DOUBLE = 2,
  TF_INT32 = 3,
  TF_UINT8 = 4,
  TF_INT16 = 5,
  TF_INT8 = 6,
  TF_STRING = 7,
  TF_COMPLEX64 = 8,
  TF_COMPLEX = 8,
  TF_INT64 = 9,
  TF_BOOL = 10,
  TF_QINT8 = 11,
  TF_QUINT8 = 12,
  TF_QINT32 = 13,
  TF_BFLOAT16 = 14,
  TF_QINT16 = 15,
  TF_QUINT16 = 16,
  TF_UINT16 = 17,
  TF_COMPLEX128 = 18,
  TF_HALF = 19,
  TF_RESOURCE = 20,
  TF_VARIANT = 21,
  TF_UINT32 = 22,
  TF_UINT64 = 23,
  TF_DATA_TYPE_LIMIT = 255 /* Makes room for the references, which are 100 more than their dtype. */
} TF_DataType;

typedef struct TF_Tensor TF_Tensor;

/* The bytes of one element, or 0 if that varies. */
TF_CAPI_EXPORT size_t TF_DataTypeSize(TF_DataType dtype);

/* Wraps `data`, which may have any alignment and is never written. `deallocator`, unless null, is
 * called once the data is no longer needed. Returns null if `length` is too short for the shape. */
TF_CAPI_EXPORT TF_Tensor* TF_NewTensor(
    TF_DataType dtype, const int64_t* dims, int num_dims, void* data, size_t length,
    void (*deallocator)(void* data, size_t length, void* argument), void* deallocator_argument);
/* The data is aligned to 64 bytes. Strings start empty, and are freed with the tensor. */
TF_CAPI_EXPORT TF_Tensor* TF_AllocateTensor(TF_DataType dtype, const int64_t* dims, int num_dims,
                                            size_t length);
TF_CAPI_EXPORT void TF_DeleteTensor(TF_Tensor* tensor);
TF_CAPI_EXPORT TF_DataType TF_TensorType(const TF_Tensor* tensor);
TF_CAPI_EXPORT int TF_NumDims(const TF_Tensor* tensor);
TF_CAPI_EXPORT int64_t TF_Dim(const TF_Tensor* tensor, int axis);
TF_CAPI_EXPORT int64_t TF_TensorElementCount(const TF_Tensor* tensor);
TF_CAPI_EXPORT size_t TF_TensorByteSize(const TF_Tensor* tensor);
TF_CAPI_EXPORT void* TF_TensorData(const TF_Tensor* tensor);

/* Graphs */

typedef struct TF_Graph TF_Graph;
/* Lives as long as its graph, or any session on that graph, does. */
typedef struct TF_Operation TF_Operation;
typedef struct TF_ImportGraphDefOptions TF_ImportGraphDefOptions;

typedef struct TF_Input {
  TF_Operation* oper;
  int index;
} TF_Input;

typedef struct TF_Output {
  TF_Operation* oper;
  int index;
} TF_Output;

TF_CAPI_EXPORT TF_Graph* TF_NewGraph(void);
/* Sessions on the graph go on working. */
TF_CAPI_EXPORT void TF_DeleteGraph(TF_Graph* graph);
TF_CAPI_EXPORT TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions(void);
TF_CAPI_EXPORT void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options);
/* Adds the nodes and functions of a binary GraphDef. */
TF_CAPI_EXPORT void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                                           const TF_ImportGraphDefOptions* options,
                                           TF_Status* status);
/* Null if there is none. */
TF_CAPI_EXPORT TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name);
/* Start `*position` at 0. Returns null after the last operation. */
TF_CAPI_EXPORT TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position);
/* What is known of a tensor before any run. An unknown rank or dimension is -1. */
TF_CAPI_EXPORT int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status);
TF_CAPI_EXPORT void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims,
                                           int num_dims, TF_Status* status);

TF_CAPI_EXPORT const char* TF_OperationName(TF_Operation* operation);
TF_CAPI_EXPORT const char* TF_OperationOpType(TF_Operation* operation);
TF_CAPI_EXPORT const char* TF_OperationDevice(TF_Operation* operation);
TF_CAPI_EXPORT int TF_OperationNumInputs(TF_Operation* operation);
TF_CAPI_EXPORT int TF_OperationNumOutputs(TF_Operation* operation);
TF_CAPI_EXPORT TF_DataType TF_OperationInputType(TF_Input input);
TF_CAPI_EXPORT TF_DataType TF_OperationOutputType(TF_Output output);

/* Sessions */

typedef struct TF_SessionOptions TF_SessionOptions;
typedef struct TF_Session TF_Session;

TF_CAPI_EXPORT TF_SessionOptions* TF_NewSessionOptions(void);
/* Takes a binary ConfigProto, of which the intra-op thread count and the timeout have effect. */
TF_CAPI_EXPORT void TF_SetConfig(TF_SessionOptions* options, const void* config, size_t length,
                                 TF_Status* status);
TF_CAPI_EXPORT void TF_DeleteSessionOptions(TF_SessionOptions* options);

TF_CAPI_EXPORT TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options,
                                         TF_Status* status);
/* Imports the graph with those tags into `graph`, and opens a session with its variables restored.
 * `meta_graph_def`, unless null, must be an empty buffer, and gets the binary MetaGraphDef. */
TF_CAPI_EXPORT TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                                        const TF_Buffer* run_options,
                                                        const char* folder, const char* const* tags,
                                                        int num_tags, TF_Graph* graph,
                                                        TF_Buffer* meta_graph_def,
                                                        TF_Status* status);
/* Feeds `input_values` to `inputs`, runs `targets`, and puts new tensors for `outputs` into
 * `output_values`, or nulls on failure. `run_options`, unless null, is a binary RunOptions, of
 * which the timeout has effect. `run_metadata` is left as it is. */
TF_CAPI_EXPORT void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options,
                                  const TF_Output* inputs, TF_Tensor* const* input_values,
                                  int num_inputs, const TF_Output* outputs,
                                  TF_Tensor** output_values, int num_outputs,
                                  const TF_Operation* const* targets, int num_targets,
                                  TF_Buffer* run_metadata, TF_Status* status);
/* Later runs fail. */
TF_CAPI_EXPORT void TF_CloseSession(TF_Session* session, TF_Status* status);
/* No run may be in progress. */
TF_CAPI_EXPORT void TF_DeleteSession(TF_Session* session, TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif /* TENSORFLOW_C_C_API_H_ */
