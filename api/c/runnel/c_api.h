/* What Runnel adds to TensorFlow's C API, whose statuses, tensors and options it uses. */
#ifndef RUNNEL_C_API_H_
#define RUNNEL_C_API_H_

#include <stdbool.h>
#include <stdint.h>

#include "tensorflow/c/c_api.h"

RUNNEL_BEGIN_C_API

/* Settings, for TensorFlow's sessions and for the models below. Each wins over the environment
 * variable of its name, such as RUNNEL_THREADS. A bad value is reported on opening. */

void Runnel_SetThreads(TF_SessionOptions* options, int threads);
/* "auto", "off", "always" or "require". */
void Runnel_SetJit(TF_SessionOptions* options, const char* mode);
/* "auto", "cpu" or "gpu". */
void Runnel_SetDevice(TF_SessionOptions* options, const char* device);
void Runnel_SetDeterministic(TF_SessionOptions* options, bool enable);
void Runnel_SetOneDnn(TF_SessionOptions* options, bool enable);
void Runnel_SetOptimize(TF_SessionOptions* options, bool enable);
void Runnel_SetTf32(TF_SessionOptions* options, bool enable);
/* "exact", "bfloat16" or "int8": what float32 matmuls and convolutions may multiply in. */
void Runnel_SetPrecision(TF_SessionOptions* options, const char* precision);
/* Lets the graph read and write the files under `folder`. By default it may only read its own. */
void Runnel_SetAllowedFolder(TF_SessionOptions* options, const char* folder);
/* Keeps compiled code and packed weights in `folder`, for later processes. "" keeps none. */
void Runnel_SetCodeCache(TF_SessionOptions* options, const char* folder);
/* The most that a session's tensors and code may take, in MiB. 0 is all that the process may use.
 */
void Runnel_SetMaxMemoryMb(TF_SessionOptions* options, int64_t mebibytes);
/* The most functions, loops and branches that may be running inside each other. */
void Runnel_SetMaxCallDepth(TF_SessionOptions* options, int depth);
/* The most lists and optionals that may lie inside each other. */
void Runnel_SetMaxNesting(TF_SessionOptions* options, int depth);
/* For each run that has no timeout of its own, those of loading included. 0 is none. */
void Runnel_SetTimeoutMs(TF_SessionOptions* options, int64_t milliseconds);

/* Models. Many threads may run one at once. */

typedef struct RunnelModel RunnelModel;

typedef struct RunnelTensorSpec {
  const char* key;
  const char* tensor; /* Its name in the graph, such as "x:0". */
  TF_DataType dtype;
  int num_dims;        /* -1 for any rank. */
  const int64_t* dims; /* -1 for any size. */
} RunnelTensorSpec;

/* Belongs to its model. Inputs and outputs are in the order of their keys. */
typedef struct RunnelSignature {
  const char* name;
  int num_inputs;
  const RunnelTensorSpec* inputs;
  int num_outputs;
  const RunnelTensorSpec* outputs;
} RunnelSignature;

/* `path` is a SavedModel's folder, or a frozen GraphDef (text if it ends in .pbtxt). With null
 * `tags` it takes the only graph, or the one tagged "serve". `options` may be null. */
RunnelModel* Runnel_LoadModel(const char* path, const char* const* tags, int num_tags,
                              const TF_SessionOptions* options, TF_Status* status);
/* No run may be in progress. */
void Runnel_DeleteModel(RunnelModel* model);
/* Null past the last. */
const RunnelSignature* Runnel_SignatureAt(const RunnelModel* model, int index);
/* A null or empty name means the only signature, or else "serving_default", or else "default". */
const RunnelSignature* Runnel_FindSignature(const RunnelModel* model, const char* name,
                                            TF_Status* status);
/* The place of `key` among the inputs. If it has none, gives -1 and says what the signature takes.
 */
int Runnel_FindInput(const RunnelModel* model, const RunnelSignature* signature, const char* key,
                     TF_Status* status);

/* What stops a run from outside. All zeros, or a null pointer to it, means nothing. */
typedef struct RunnelLimits {
  int64_t timeout_ms;
  const bool* cancelled; /* A flag that starts false, for Runnel_Cancel. */
} RunnelLimits;

/* Sets the flag atomically, so any thread or signal handler may call it. The runs that have the
 * flag end with TF_CANCELLED. */
void Runnel_Cancel(bool* cancelled);

/* `inputs` has an entry for each of the signature's; one with a default may be null. `outputs` gets
 * a new tensor for each of the signature's, or nulls on failure. */
void Runnel_Run(const RunnelModel* model, const RunnelSignature* signature,
                TF_Tensor* const* inputs, TF_Tensor** outputs, const RunnelLimits* limits,
                TF_Status* status);
/* As Runnel_Run, but copies into tensors that the caller has made, say by TF_NewTensor with a null
 * deallocator, so that it does not copy. Each needs its output's type, and room enough; it takes
 * its output's shape. A null one is skipped. On failure, none changes. */
void Runnel_RunInto(const RunnelModel* model, const RunnelSignature* signature,
                    TF_Tensor* const* inputs, TF_Tensor* const* outputs, const RunnelLimits* limits,
                    TF_Status* status);
/* As Runnel_Run, but computes only the outputs for which `wanted` is true, and gives null for the
 * rest. Like TF_SessionRun, it takes any shapes that the graph does, whatever the signature says.
 */
void Runnel_RunSome(const RunnelModel* model, const RunnelSignature* signature,
                    TF_Tensor* const* inputs, const bool* wanted, TF_Tensor** outputs,
                    const RunnelLimits* limits, TF_Status* status);
/* `statuses` has one for each signature, which gets the reason why that cannot run whatever its
 * inputs, if there is one: an op that Runnel lacks, say, or a variable with no value. It runs
 * nothing. */
void Runnel_CheckSignatures(const RunnelModel* model, TF_Status* const* statuses);
/* Plans and compiles now for inputs of these shapes, and runs nothing. */
void Runnel_Prepare(const RunnelModel* model, const RunnelSignature* signature,
                    TF_Tensor* const* inputs, TF_Status* status);

/* Custom ops */

typedef struct RunnelOpCall {
  void* argument; /* As it was registered. */
  int num_inputs;
  const TF_Tensor* const* inputs;
  /* In the order of their declaration, each a scalar or vector: int is int64, float is float32, and
   * type is a TF_DataType as int32. */
  int num_attributes;
  const TF_Tensor* const* attributes;
  /* The kernel sets each to a new tensor, which Runnel deletes, also on failure. */
  int num_outputs;
  TF_Tensor** outputs;
} RunnelOpCall;

/* May be called from many threads at once. It must neither change nor keep what `call` points to,
 * but for `outputs`. It reports an error in `status`, which starts as TF_OK. */
typedef void (*RunnelKernel)(const RunnelOpCall* call, TF_Status* status);

/* Adds an op for the models, graphs and eager contexts that are made afterwards. If Runnel has an
 * op of that name, it succeeds, and Runnel's own runs.
 *
 * `signature` is like "(x: T, more: N * int32) -> (y: float32)", with the names that the op has in
 * TensorFlow. A name in upper case is an attribute that gives a type or a count.
 * Each of `attributes` is like "limit: float" or, with the default that exports leave out,
 * "limit: float = 1.5". The kinds are int, float, bool, string, type, list(int), list(float) and
 * list(string); the last two can default only to []. */
void Runnel_RegisterOp(const char* name, const char* signature, const char* const* attributes,
                       int num_attributes, RunnelKernel kernel, void* argument, TF_Status* status);

/* The log */

/* Runnel prints nothing. `callback` hears of loads, of compiles, and of a GPU that goes unused,
 * from any thread but one at a time. It must not call Runnel. Null turns it off. */
void Runnel_SetLogCallback(void (*callback)(const char* message, void* argument), void* argument);
/* For a host that cannot be called from any thread: in place of a callback, the last 1,024 messages
 * wait in a queue, with up to 16 KiB of each. */
void Runnel_QueueLog(void);
/* The oldest of those, for TF_DeleteBuffer, or null if there is none. */
TF_Buffer* Runnel_TakeLogMessage(void);

/* Traces */

/* Starts to record the loads, compiles and runs of all the process's models, sessions and threads.
 * It fails if a trace is being recorded already. */
void Runnel_StartTrace(TF_Status* status);
/* Ends the trace, and gives it as JSON for Perfetto or Chrome, in a buffer for TF_DeleteBuffer. */
TF_Buffer* Runnel_StopTrace(TF_Status* status);

RUNNEL_END_C_API

#endif /* RUNNEL_C_API_H_ */
