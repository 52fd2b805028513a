/* Runnel's implementation of TensorFlow's C API: graphs, functions and sessions.
 *
 * A function that takes a TF_Status sets it, to TF_OK or to the reason for a failure. Deleting null
 * does nothing. A TF_Buffer that a function fills must be empty, and gets a binary message of the
 * kind that its name gives. Many threads may use one graph or session at once. */
#ifndef TENSORFLOW_C_C_API_H_
#define TENSORFLOW_C_C_API_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/c_api_macros.h"
#include "tensorflow/c/tf_attrtype.h"
#include "tensorflow/c/tf_buffer.h"
#include "tensorflow/c/tf_datatype.h"
#include "tensorflow/c/tf_status.h"
#include "tensorflow/c/tf_tensor.h"
#include "tensorflow/c/tf_tstring.h"

RUNNEL_BEGIN_C_API

/* The version of TensorFlow whose behaviour the library has. */
const char* TF_Version(void);

/* Gives `to` the type, the shape and the elements of a binary TensorProto. */
void TF_TensorFromProto(const TF_Buffer* from, TF_Tensor* to, TF_Status* status);

/* From now on `listener` gets what each tf.print prints, unless that goes to a file. It is called
 * from any thread but one at a time, and must not call the library. */
void TF_RegisterLogListener(void (*listener)(const char* message));

/* Graphs */

typedef struct TF_Graph TF_Graph;
/* Lives as long as its graph, or any session on that graph, does. */
typedef struct TF_Operation TF_Operation;

typedef struct TF_Input {
  TF_Operation* oper;
  int index;
} TF_Input;

typedef struct TF_Output {
  TF_Operation* oper;
  int index;
} TF_Output;

TF_Graph* TF_NewGraph(void);
/* Sessions on the graph go on working. */
void TF_DeleteGraph(TF_Graph* graph);
/* Null if there is none. */
TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name);
/* Start `*position` at 0. Returns null after the last operation. */
TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position);
/* What is known of a tensor before any run. An unknown rank or dimension is -1. */
int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status);
void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims,
                            TF_Status* status);
/* Adds to what is known. A `num_dims` of -1 adds nothing. */
void TF_GraphSetTensorShape(TF_Graph* graph, TF_Output output, const int64_t* dims, int num_dims,
                            TF_Status* status);
/* Returns 1, and a new tensor in `result`, if no feed or state can change the output. */
unsigned char TF_TryEvaluateConstant(TF_Graph* graph, TF_Output output, TF_Tensor** result,
                                     TF_Status* status);
void TF_GraphToGraphDef(TF_Graph* graph, TF_Buffer* graph_def, TF_Status* status);
void TF_GraphVersions(TF_Graph* graph, TF_Buffer* version_def, TF_Status* status);

/* Reading an operation. A function that fills an array writes at most `limit` entries. */

const char* TF_OperationName(TF_Operation* operation);
const char* TF_OperationOpType(TF_Operation* operation);
const char* TF_OperationDevice(TF_Operation* operation);
int TF_OperationNumInputs(TF_Operation* operation);
int TF_OperationNumOutputs(TF_Operation* operation);
TF_DataType TF_OperationInputType(TF_Input input);
TF_DataType TF_OperationOutputType(TF_Output output);
/* How many tensors an argument in the op's signature stands for. */
int TF_OperationInputListLength(TF_Operation* operation, const char* argument, TF_Status* status);
int TF_OperationOutputListLength(TF_Operation* operation, const char* argument, TF_Status* status);
TF_Output TF_OperationInput(TF_Input input);
void TF_OperationAllInputs(TF_Operation* operation, TF_Output* inputs, int limit);
int TF_OperationOutputNumConsumers(TF_Output output);
int TF_OperationNumControlInputs(TF_Operation* operation);
int TF_OperationNumControlOutputs(TF_Operation* operation);
/* These three return how many there are, even beyond `limit`. */
int TF_OperationOutputConsumers(TF_Output output, TF_Input* consumers, int limit);
int TF_OperationGetControlInputs(TF_Operation* operation, TF_Operation** sources, int limit);
int TF_OperationGetControlOutputs(TF_Operation* operation, TF_Operation** consumers, int limit);
void TF_OperationToNodeDef(TF_Operation* operation, TF_Buffer* node_def, TF_Status* status);

/* Reading attributes. One that is absent, or of another kind, gives TF_INVALID_ARGUMENT. */

typedef struct TF_AttrMetadata {
  unsigned char is_list;
  int64_t list_size; /* -1 unless it is a list. */
  TF_AttrType type;
  int64_t total_size; /* The bytes of all its strings, or the ranks of all its shapes; else -1. */
} TF_AttrMetadata;

int TF_OperationGetNumAttrs(TF_Operation* operation);
/* -1 past the last. */
int TF_OperationGetAttrNameLength(TF_Operation* operation, int index);
/* Writes no terminator. */
void TF_OperationGetAttrName(TF_Operation* operation, int index, char* name, TF_Status* status);
TF_AttrMetadata TF_OperationGetAttrMetadata(TF_Operation* operation, const char* name,
                                            TF_Status* status);
void TF_OperationGetAttrInt(TF_Operation* operation, const char* name, int64_t* value,
                            TF_Status* status);
void TF_OperationGetAttrFloat(TF_Operation* operation, const char* name, float* value,
                              TF_Status* status);
void TF_OperationGetAttrBool(TF_Operation* operation, const char* name, unsigned char* value,
                             TF_Status* status);
void TF_OperationGetAttrType(TF_Operation* operation, const char* name, TF_DataType* value,
                             TF_Status* status);
void TF_OperationGetAttrString(TF_Operation* operation, const char* name, void* value, size_t limit,
                               TF_Status* status);
void TF_OperationGetAttrShape(TF_Operation* operation, const char* name, int64_t* dims, int limit,
                              TF_Status* status);
void TF_OperationGetAttrIntList(TF_Operation* operation, const char* name, int64_t* values,
                                int limit, TF_Status* status);
void TF_OperationGetAttrFloatList(TF_Operation* operation, const char* name, float* values,
                                  int limit, TF_Status* status);
void TF_OperationGetAttrBoolList(TF_Operation* operation, const char* name, unsigned char* values,
                                 int limit, TF_Status* status);
void TF_OperationGetAttrTypeList(TF_Operation* operation, const char* name, TF_DataType* values,
                                 int limit, TF_Status* status);
/* The entries of these two point into `storage`, which needs the metadata's `total_size`. */
void TF_OperationGetAttrStringList(TF_Operation* operation, const char* name, void** values,
                                   size_t* lengths, int limit, void* storage, size_t storage_size,
                                   TF_Status* status);
void TF_OperationGetAttrShapeList(TF_Operation* operation, const char* name, int64_t** dims,
                                  int* num_dims, int limit, int64_t* storage, int storage_size,
                                  TF_Status* status);
void TF_OperationGetAttrValueProto(TF_Operation* operation, const char* name, TF_Buffer* attr_value,
                                   TF_Status* status);
void TF_OperationGetAttrTensorShapeProto(TF_Operation* operation, const char* name,
                                         TF_Buffer* value, TF_Status* status);
/* The caller deletes what these three give. */
void TF_OperationGetAttrTensorShapeProtoList(TF_Operation* operation, const char* name,
                                             TF_Buffer** values, int limit, TF_Status* status);
void TF_OperationGetAttrTensor(TF_Operation* operation, const char* name, TF_Tensor** value,
                               TF_Status* status);
void TF_OperationGetAttrTensorList(TF_Operation* operation, const char* name, TF_Tensor** values,
                                   int limit, TF_Status* status);

/* Adding an operation */

typedef struct TF_OperationDescription TF_OperationDescription;

TF_OperationDescription* TF_NewOperation(TF_Graph* graph, const char* op, const char* name);
/* Adds the operation, or reports any mistake in it. Either way, it frees the description. */
TF_Operation* TF_FinishOperation(TF_OperationDescription* description, TF_Status* status);
/* The same as the two above. */
TF_OperationDescription* TF_NewOperationLocked(TF_Graph* graph, const char* op, const char* name);
TF_Operation* TF_FinishOperationLocked(TF_OperationDescription* description, TF_Status* status);

/* Make one call for each argument of the op, in order. They imply its type and length attributes.
 */
void TF_AddInput(TF_OperationDescription* description, TF_Output input);
void TF_AddInputList(TF_OperationDescription* description, const TF_Output* inputs, int count);
void TF_AddControlInput(TF_OperationDescription* description, TF_Operation* source);
/* These two are recorded for export. Runnel places operations itself. */
void TF_SetDevice(TF_OperationDescription* description, const char* device);
void TF_ColocateWith(TF_OperationDescription* description, TF_Operation* other);

/* Values are copied. A `num_dims` of -1 is an unknown rank. */
void TF_SetAttrInt(TF_OperationDescription* description, const char* name, int64_t value);
void TF_SetAttrFloat(TF_OperationDescription* description, const char* name, float value);
void TF_SetAttrBool(TF_OperationDescription* description, const char* name, unsigned char value);
void TF_SetAttrType(TF_OperationDescription* description, const char* name, TF_DataType value);
void TF_SetAttrString(TF_OperationDescription* description, const char* name, const void* value,
                      size_t length);
void TF_SetAttrShape(TF_OperationDescription* description, const char* name, const int64_t* dims,
                     int num_dims);
void TF_SetAttrTensor(TF_OperationDescription* description, const char* name, TF_Tensor* value,
                      TF_Status* status);
void TF_SetAttrFuncName(TF_OperationDescription* description, const char* name,
                        const char* function, size_t length);
/* Takes the value of an attribute of the function that the operation will be part of. */
void TF_SetAttrPlaceholder(TF_OperationDescription* description, const char* name,
                           const char* placeholder);
void TF_SetAttrIntList(TF_OperationDescription* description, const char* name,
                       const int64_t* values, int count);
void TF_SetAttrFloatList(TF_OperationDescription* description, const char* name,
                         const float* values, int count);
void TF_SetAttrBoolList(TF_OperationDescription* description, const char* name,
                        const unsigned char* values, int count);
void TF_SetAttrTypeList(TF_OperationDescription* description, const char* name,
                        const TF_DataType* values, int count);
void TF_SetAttrStringList(TF_OperationDescription* description, const char* name,
                          const void* const* values, const size_t* lengths, int count);
void TF_SetAttrShapeList(TF_OperationDescription* description, const char* name,
                         const int64_t* const* dims, const int* num_dims, int count);
void TF_SetAttrTensorList(TF_OperationDescription* description, const char* name,
                          TF_Tensor* const* values, int count, TF_Status* status);
void TF_SetAttrValueProto(TF_OperationDescription* description, const char* name,
                          const void* message, size_t length, TF_Status* status);
void TF_SetAttrTensorShapeProto(TF_OperationDescription* description, const char* name,
                                const void* message, size_t length, TF_Status* status);
void TF_SetAttrTensorShapeProtoList(TF_OperationDescription* description, const char* name,
                                    const void* const* messages, const size_t* lengths, int count,
                                    TF_Status* status);

/* Adding a loop */

/* Build the condition and the body in their graphs, then set `cond_output`, `body_outputs` and
 * `name`. */
typedef struct TF_WhileParams {
  const int ninputs;
  TF_Graph* const cond_graph;
  const TF_Output* const cond_inputs;
  TF_Output cond_output;
  TF_Graph* const body_graph;
  const TF_Output* const body_inputs;
  TF_Output* const body_outputs;
  const char* name;
} TF_WhileParams;

TF_WhileParams TF_NewWhile(TF_Graph* graph, TF_Output* inputs, int num_inputs, TF_Status* status);
/* Adds one While operation, with a suffix if the name is taken, and gives its outputs. Each of
 * these two frees what `loop` points to.
 */
void TF_FinishWhile(const TF_WhileParams* loop, TF_Status* status, TF_Output* outputs);
void TF_AbortWhile(const TF_WhileParams* loop);

/* Importing. Names in the options are those of the GraphDef, without any prefix. */

typedef struct TF_ImportGraphDefOptions TF_ImportGraphDefOptions;
typedef struct TF_ImportGraphDefResults TF_ImportGraphDefResults;

TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions(void);
void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options);
void TF_ImportGraphDefOptionsSetPrefix(TF_ImportGraphDefOptions* options, const char* prefix);
void TF_ImportGraphDefOptionsSetDefaultDevice(TF_ImportGraphDefOptions* options,
                                              const char* device);
/* With these, a name or prefix that the graph already has gets a suffix, and is no error. */
void TF_ImportGraphDefOptionsSetUniquifyNames(TF_ImportGraphDefOptions* options,
                                              unsigned char enable);
void TF_ImportGraphDefOptionsSetUniquifyPrefix(TF_ImportGraphDefOptions* options,
                                               unsigned char enable);
/* Imported operations use `replacement`, which is already in the graph, in place of that source. */
void TF_ImportGraphDefOptionsAddInputMapping(TF_ImportGraphDefOptions* options, const char* name,
                                             int index, TF_Output replacement);
void TF_ImportGraphDefOptionsRemapControlDependency(TF_ImportGraphDefOptions* options,
                                                    const char* name, TF_Operation* replacement);
/* All that is imported runs after `source`. */
void TF_ImportGraphDefOptionsAddControlDependency(TF_ImportGraphDefOptions* options,
                                                  TF_Operation* source);
void TF_ImportGraphDefOptionsAddReturnOutput(TF_ImportGraphDefOptions* options, const char* name,
                                             int index);
void TF_ImportGraphDefOptionsAddReturnOperation(TF_ImportGraphDefOptions* options,
                                                const char* name);
int TF_ImportGraphDefOptionsNumReturnOutputs(const TF_ImportGraphDefOptions* options);
int TF_ImportGraphDefOptionsNumReturnOperations(const TF_ImportGraphDefOptions* options);

/* Each adds all the nodes and functions of a binary GraphDef, or none. */
void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                            const TF_ImportGraphDefOptions* options, TF_Status* status);
void TF_GraphImportGraphDefWithReturnOutputs(TF_Graph* graph, const TF_Buffer* graph_def,
                                             const TF_ImportGraphDefOptions* options,
                                             TF_Output* outputs, int num_outputs,
                                             TF_Status* status);
TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResults(TF_Graph* graph,
                                                            const TF_Buffer* graph_def,
                                                            const TF_ImportGraphDefOptions* options,
                                                            TF_Status* status);

/* The arrays belong to `results`. */
void TF_ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results, int* count,
                                           TF_Output** outputs);
void TF_ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results, int* count,
                                              TF_Operation*** operations);
void TF_ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results,
                                                        int* count, const char*** names,
                                                        int** indices);
void TF_DeleteImportGraphDefResults(TF_ImportGraphDefResults* results);

/* Functions */

typedef struct TF_Function TF_Function;
typedef struct TF_FunctionOptions TF_FunctionOptions;

/* A `num_operations` of -1 takes all but those of `inputs`. The arrays of names may be null.
 * `options` and `description` are not used. */
TF_Function* TF_GraphToFunction(const TF_Graph* graph, const char* name, unsigned char append_hash,
                                int num_operations, const TF_Operation* const* operations,
                                int num_inputs, const TF_Output* inputs, int num_outputs,
                                const TF_Output* outputs, const char* const* output_names,
                                const TF_FunctionOptions* options, const char* description,
                                TF_Status* status);
TF_Function* TF_GraphToFunctionWithControlOutputs(
    const TF_Graph* graph, const char* name, unsigned char append_hash, int num_operations,
    const TF_Operation* const* operations, int num_inputs, const TF_Output* inputs, int num_outputs,
    const TF_Output* outputs, const char* const* output_names, int num_control_outputs,
    const TF_Operation* const* control_outputs, const char* const* control_output_names,
    const TF_FunctionOptions* options, const char* description, TF_Status* status);
TF_Function* TF_FunctionImportFunctionDef(const void* message, size_t length, TF_Status* status);
void TF_DeleteFunction(TF_Function* function);
const char* TF_FunctionName(TF_Function* function);
void TF_FunctionToFunctionDef(TF_Function* function, TF_Buffer* function_def, TF_Status* status);
void TF_FunctionSetAttrValueProto(TF_Function* function, const char* name, const void* message,
                                  size_t length, TF_Status* status);
void TF_FunctionGetAttrValueProto(TF_Function* function, const char* name, TF_Buffer* attr_value,
                                  TF_Status* status);
/* The graph can then use the function's name as an op. `gradient`, unless null, is added too, and
 * TF_AddGradients then calls it. It takes the function's inputs and the gradients of its outputs,
 * and gives those of its inputs. */
void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status);
int TF_GraphNumFunctions(TF_Graph* graph);
/* Returns how many new functions it gave, which the caller deletes. */
int TF_GraphGetFunctions(TF_Graph* graph, TF_Function** functions, int limit, TF_Status* status);

/* Gradients */

/* Adds the operations for the gradient of the sum of `ys` with respect to each of `xs`, and puts
 * their outputs in `gradients`. `dys`, unless null, has a weight for each element of `ys`. A
 * gradient that a StopGradient cuts off has a null operation. The names start with `prefix`, which
 * must be new; null gives "gradients", or "gradients_1" and so on. */
void TF_AddGradientsWithPrefix(TF_Graph* graph, const char* prefix, TF_Output* ys, int num_ys,
                               TF_Output* xs, int num_xs, TF_Output* dys, TF_Status* status,
                               TF_Output* gradients);
void TF_AddGradients(TF_Graph* graph, TF_Output* ys, int num_ys, TF_Output* xs, int num_xs,
                     TF_Output* dys, TF_Status* status, TF_Output* gradients);

/* Changing an operation. Later runs of all the graph's sessions see the change. No other thread may
 * use that operation meanwhile. */

/* Makes `source` the tensor that `input` takes. */
void TF_UpdateEdge(TF_Graph* graph, TF_Output source, TF_Input input, TF_Status* status);
/* Gives a While one more input, for which its attributes must allow before it runs. */
void TF_AddWhileInputHack(TF_Graph* graph, TF_Output source, TF_Operation* loop, TF_Status* status);
void TF_AddOperationControlInput(TF_Graph* graph, TF_Operation* operation, TF_Operation* source);
void TF_RemoveAllControlInputs(TF_Graph* graph, TF_Operation* operation);
void TF_SetAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Buffer* attr_value,
                TF_Status* status);
void TF_ClearAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Status* status);
void TF_SetRequestedDevice(TF_Graph* graph, TF_Operation* operation, const char* device);
/* A full type is a hint for TensorFlow's placement, which Runnel does not need or keep. */
void TF_SetFullType(TF_Graph* graph, TF_Operation* operation, const TF_Buffer* full_type);

/* What a variable or a list holds, as a binary HandleData. The buffer is new, and is empty if
 * nothing is known. */
TF_Buffer* TF_GetHandleShapeAndType(TF_Graph* graph, TF_Output output);
void TF_SetHandleShapeAndType(TF_Graph* graph, TF_Output output, const void* message, size_t length,
                              TF_Status* status);
/* It has no effect: an op without a shape function always gives unknown shapes. */
void TF_SetRequireShapeInferenceFns(TF_Graph* graph, bool require);

/* Sessions */

typedef struct TF_SessionOptions TF_SessionOptions;
typedef struct TF_Session TF_Session;

TF_SessionOptions* TF_NewSessionOptions(void);
/* A session with a remote target fails to open. */
void TF_SetTarget(TF_SessionOptions* options, const char* target);
/* Takes a binary ConfigProto, of which the intra-op thread count and the timeout have effect. */
void TF_SetConfig(TF_SessionOptions* options, const void* config, size_t length, TF_Status* status);
void TF_DeleteSessionOptions(TF_SessionOptions* options);

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status);
/* Imports the graph with those tags into `graph`, and opens a session with its variables restored.
 * `meta_graph_def`, unless null, must be an empty buffer, and gets the binary MetaGraphDef. */
TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                         const TF_Buffer* run_options, const char* folder,
                                         const char* const* tags, int num_tags, TF_Graph* graph,
                                         TF_Buffer* meta_graph_def, TF_Status* status);
/* Feeds `input_values` to `inputs`, runs `targets`, and puts new tensors for `outputs` into
 * `output_values`, or nulls on failure. `run_options`, unless null, is a binary RunOptions, of
 * which the timeout and the trace level have effect. A traced run uses no compiled code, and gives
 * `run_metadata`, unless null, a RunMetadata with the time of each step. */
void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                   TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                   int num_targets, TF_Buffer* run_metadata, TF_Status* status);
/* A partial run is one run in several steps. The setup lists all its inputs, outputs and targets,
 * and gives a new handle. Each step feeds and fetches some of them, and no operation runs twice. A
 * target of the setup runs as soon as it can. The run ends when all is fed and fetched. */
void TF_SessionPRunSetup(TF_Session* session, const TF_Output* inputs, int num_inputs,
                         const TF_Output* outputs, int num_outputs,
                         const TF_Operation* const* targets, int num_targets, const char** handle,
                         TF_Status* status);
void TF_SessionPRun(TF_Session* session, const char* handle, const TF_Output* inputs,
                    TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                    TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                    int num_targets, TF_Status* status);
void TF_DeletePRunHandle(const char* handle);
/* It has nothing to do, since a session always sees its whole graph. */
void TF_ExtendSession(TF_Session* session, TF_Status* status);
/* Closes every session of the process, as TensorFlow's does for a local target. */
void TF_Reset(const TF_SessionOptions* options, const char** containers, int num_containers,
              TF_Status* status);
/* The runs that are in progress end with TF_CANCELLED, and so do later ones. It does not wait. */
void TF_CloseSession(TF_Session* session, TF_Status* status);
/* No run may be in progress. */
void TF_DeleteSession(TF_Session* session, TF_Status* status);

/* TensorFlow's older kind of session, which holds its own graph and takes tensors by name. */
typedef struct TF_DeprecatedSession TF_DeprecatedSession;

TF_DeprecatedSession* TF_NewDeprecatedSession(const TF_SessionOptions* options, TF_Status* status);
/* Adds the nodes of a binary GraphDef, whose inputs may be among those that were added before. */
void TF_ExtendGraph(TF_DeprecatedSession* session, const void* graph_def, size_t length,
                    TF_Status* status);
/* These are as the functions of a TF_Session. */
void TF_Run(TF_DeprecatedSession* session, const TF_Buffer* run_options, const char** input_names,
            TF_Tensor** inputs, int num_inputs, const char** output_names, TF_Tensor** outputs,
            int num_outputs, const char** target_names, int num_targets, TF_Buffer* run_metadata,
            TF_Status* status);
void TF_PRunSetup(TF_DeprecatedSession* session, const char** input_names, int num_inputs,
                  const char** output_names, int num_outputs, const char** target_names,
                  int num_targets, const char** handle, TF_Status* status);
void TF_PRun(TF_DeprecatedSession* session, const char* handle, const char** input_names,
             TF_Tensor** inputs, int num_inputs, const char** output_names, TF_Tensor** outputs,
             int num_outputs, const char** target_names, int num_targets, TF_Status* status);
void TF_CloseDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status);
void TF_DeleteDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status);

/* Devices */

typedef struct TF_DeviceList TF_DeviceList;

TF_DeviceList* TF_SessionListDevices(TF_Session* session, TF_Status* status);
TF_DeviceList* TF_DeprecatedSessionListDevices(TF_DeprecatedSession* session, TF_Status* status);
void TF_DeleteDeviceList(TF_DeviceList* devices);
int TF_DeviceListCount(const TF_DeviceList* devices);
const char* TF_DeviceListName(const TF_DeviceList* devices, int index, TF_Status* status);
/* "CPU" or "GPU". */
const char* TF_DeviceListType(const TF_DeviceList* devices, int index, TF_Status* status);
/* The host's memory, and 0 for a GPU. */
int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* devices, int index, TF_Status* status);
uint64_t TF_DeviceListIncarnation(const TF_DeviceList* devices, int index, TF_Status* status);

/* The ops that Runnel has */

/* The signature of an op, or of one of the graph's functions. */
void TF_GraphGetOpDef(TF_Graph* graph, const char* op, TF_Buffer* op_def, TF_Status* status);
/* A new buffer with an OpList. */
TF_Buffer* TF_GetAllOpList(void);
/* New buffers with a KernelList, which has one entry for each op: its CPU kernel, with the dtypes
 * that its attributes admit. */
TF_Buffer* TF_GetAllRegisteredKernels(TF_Status* status);
TF_Buffer* TF_GetRegisteredKernelsForOp(const char* op, TF_Status* status);

/* For generators of bindings: the ApiDef of each op in a binary OpList. One thread at a time may
 * amend a map. */
typedef struct TF_ApiDefMap TF_ApiDefMap;

TF_ApiDefMap* TF_NewApiDefMap(TF_Buffer* op_list, TF_Status* status);
void TF_DeleteApiDefMap(TF_ApiDefMap* map);
/* Lays an ApiDefs, as text, over what the map has. */
void TF_ApiDefMapPut(TF_ApiDefMap* map, const char* text, size_t length, TF_Status* status);
/* A new buffer with an ApiDef. */
TF_Buffer* TF_ApiDefMapGet(TF_ApiDefMap* map, const char* op, size_t length, TF_Status* status);

/* The rest are here so that bindings link. Each that has a status gives TF_UNIMPLEMENTED. */

typedef struct TF_Library TF_Library;
typedef struct TF_Server TF_Server;

TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResultsNoSerialization(
    TF_Graph*, const TF_Buffer*, const TF_ImportGraphDefOptions*, TF_Status*);
TF_Library* TF_LoadLibrary(const char*, TF_Status*);
TF_Buffer TF_GetOpList(TF_Library*);
void TF_DeleteLibraryHandle(TF_Library*);
void TF_RegisterFilesystemPlugin(const char*, TF_Status*);
TF_Server* TF_NewServer(const void*, size_t, TF_Status*);
void TF_ServerStart(TF_Server*, TF_Status*);
void TF_ServerStop(TF_Server*, TF_Status*);
void TF_ServerJoin(TF_Server*, TF_Status*);
const char* TF_ServerTarget(TF_Server*);
void TF_DeleteServer(TF_Server*);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_C_API_H_ */
