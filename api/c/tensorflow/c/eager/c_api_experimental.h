/* The part of the eager API that TensorFlow calls experimental. */
#ifndef TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_
#define TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/eager/c_api.h"
#include "tensorflow/c/eager/monitoring.h"

RUNNEL_BEGIN_C_API

/* Contexts */

/* Tells the callback of Runnel_SetLogCallback about each op that the context runs. */
void TFE_ContextSetLogDevicePlacement(TFE_Context* context, unsigned char enable,
                                      TF_Status* status);
/* These four choose among TensorFlow's ways to run an op, and have no effect. */
void TFE_ContextOptionsSetTfrt(TFE_ContextOptions* options, bool enable);
void TFE_ContextSetSoftDevicePlacement(TFE_Context* context, unsigned char enable,
                                       TF_Status* status);
void TFE_ContextSetRunEagerOpAsFunction(TFE_Context* context, unsigned char enable,
                                        TF_Status* status);
void TFE_ContextSetJitCompileRewrite(TFE_Context* context, unsigned char enable, TF_Status* status);
/* As in TensorFlow, these two are the same switch as TFE_ContextEnableRunMetadata. */
void TFE_ContextEnableGraphCollection(TFE_Context* context);
void TFE_ContextDisableGraphCollection(TFE_Context* context);
/* It is 0, as for any context that is not part of a cluster. */
uint64_t TFE_GetContextId(TFE_Context* context);
/* The job, replica and task that the names of the devices start with. */
void TFE_HostAddressSpace(TFE_Context* context, TF_Buffer* text);
/* Lists `count` CPU devices, all of which stand for the same processors. */
void TFE_SetLogicalCpuDevices(TFE_Context* context, int count, const char* prefix,
                              TF_Status* status);
/* It gives nothing, as in a release of TensorFlow. */
void TFE_GetExecutedOpNames(TFE_Context* context, TF_Buffer* text, TF_Status* status);
/* A copy, which the caller deletes. */
TF_Function* TFE_ContextGetFunction(TFE_Context* context, const char* name, TF_Status* status);
void TFE_ContextGetFunctionDef(TFE_Context* context, const char* name, TF_Buffer* function_def,
                               TF_Status* status);
/* The message is empty, since no function has stack traces. */
void TFE_ContextGetGraphDebugInfo(TFE_Context* context, const char* name, TF_Buffer* debug_info,
                                  TF_Status* status);

/* Executors. An op has finished when TFE_Execute returns, so there is never anything to wait for.
 */

typedef struct TFE_Executor TFE_Executor;

TFE_Executor* TFE_NewExecutor(bool is_async, bool enable_streaming, int max_in_flight);
void TFE_DeleteExecutor(TFE_Executor* executor);
bool TFE_ExecutorIsAsync(TFE_Executor* executor);
void TFE_ExecutorWaitForAllPendingNodes(TFE_Executor* executor, TF_Status* status);
void TFE_ExecutorClearError(TFE_Executor* executor);
void TFE_ContextSetExecutorForThread(TFE_Context* context, TFE_Executor* executor);
/* A new one, which the caller deletes. */
TFE_Executor* TFE_ContextGetExecutorForThread(TFE_Context* context);
void TFE_ContextAsyncWait(TFE_Context* context, TF_Status* status);

/* Handles */

TF_Tensor* TFE_AllocateHostTensor(TFE_Context* context, TF_DataType dtype, const int64_t* dims,
                                  int num_dims, TF_Status* status);
TFE_TensorHandle* TFE_NewTensorHandleFromTensor(TFE_Context* context, TF_Tensor* tensor,
                                                TF_Status* status);
/* Uses `data` where it is, which must be on the CPU. It calls `deallocator` even if it fails. */
TFE_TensorHandle* TFE_NewTensorHandleFromDeviceMemory(
    TFE_Context* context, const char* device, TF_DataType dtype, const int64_t* dims, int num_dims,
    void* data, size_t length, void (*deallocator)(void* data, size_t length, void* argument),
    void* argument, TF_Status* status);
/* The handles must agree in dtype and shape. They are all on one device, where the first stands for
 * them all. */
TFE_TensorHandle* TFE_CreatePackedTensorHandle(TFE_Context* context, TFE_TensorHandle** handles,
                                               int* count, TF_Status* status);
/* For a custom device's handle, this is the pointer that it was made with. */
void* TFE_TensorHandleDevicePointer(TFE_TensorHandle* handle, TF_Status* status);
size_t TFE_TensorHandleDeviceMemorySize(TFE_TensorHandle* handle, TF_Status* status);
const char* TFE_TensorHandleDeviceType(TFE_TensorHandle* handle, TF_Status* status);
int TFE_TensorHandleDeviceID(TFE_TensorHandle* handle, TF_Status* status);
void TFE_TensorHandleGetStatus(TFE_TensorHandle* handle, TF_Status* status);

/* Ops */

typedef struct TFE_OpAttrs TFE_OpAttrs;

/* Makes `op` as TFE_NewOp would give it. `device` may be null. */
void TFE_OpReset(TFE_Op* op, const char* name, const char* device, TF_Status* status);
/* Takes a binary AttrValue. */
void TFE_OpSetAttrValueProto(const TFE_Op* op, const char* name, const void* message, size_t length,
                             TF_Status* status);
/* The result lives as long as the op. */
const TFE_OpAttrs* TFE_OpGetAttrs(const TFE_Op* op);
/* Adds those that `op` does not have yet. */
void TFE_OpAddAttrs(TFE_Op* op, const TFE_OpAttrs* attrs);
/* Gives a NameAttrList with the op's name and attributes. */
void TFE_OpAttrsSerialize(const TFE_OpAttrs* attrs, TF_Buffer* message, TF_Status* status);

/* Cancellation. Many threads may share a manager. */

typedef struct TFE_CancellationManager TFE_CancellationManager;
typedef int64_t TFE_CancellationToken;
typedef struct TFE_CancelCallback {
  void (*callback)(void* context);
  void* context;
} TFE_CancelCallback;

TFE_CancellationManager* TFE_NewCancellationManager(void);
/* It calls the callbacks that are left. */
void TFE_DeleteCancellationManager(TFE_CancellationManager* manager);
/* The op ends with TF_CANCELLED once the manager cancels. */
void TFE_OpSetCancellationManager(TFE_Op* op, TFE_CancellationManager* manager, TF_Status* status);
/* The manager is cancelling while this calls the callbacks, and cancelled afterwards. */
void TFE_CancellationManagerStartCancel(TFE_CancellationManager* manager);
bool TFE_CancellationManagerIsCancelling(TFE_CancellationManager* manager);
bool TFE_CancellationManagerIsCancelled(TFE_CancellationManager* manager);
TFE_CancellationToken TFE_CancellationManagerGetToken(TFE_CancellationManager* manager);
/* These three give false once cancelling has begun. The second then waits for the callbacks, so a
 * callback must use the third. */
bool TFE_CancellationManagerRegisterCallback(TFE_CancellationManager* manager,
                                             TFE_CancellationToken token,
                                             const TFE_CancelCallback* callback, const char* name);
bool TFE_CancellationManagerDeregisterCallback(TFE_CancellationManager* manager,
                                               TFE_CancellationToken token);
bool TFE_CancellationManagerTryDeregisterCallback(TFE_CancellationManager* manager,
                                                  TFE_CancellationToken token);

/* Custom devices, which are the host's own callbacks. An op goes to one if it names that device, or
 * if it has an input there. */

#define TFE_CUSTOM_DEVICE_VERSION 4
#ifdef __cplusplus
#define RUNNEL_DEFAULT(value) = value
#else
#define RUNNEL_DEFAULT(value)
#endif

/* Each callback gets the `device_info` of the registration. The last two may be null. */
typedef struct TFE_CustomDevice {
  int version RUNNEL_DEFAULT(TFE_CUSTOM_DEVICE_VERSION);
  TFE_TensorHandle* (*copy_tensor_to_device)(TFE_Context* context, TFE_TensorHandle* handle,
                                             TF_Status* status, void* device_info);
  TFE_TensorHandle* (*copy_tensor_from_device)(TFE_Context* context, TFE_TensorHandle* handle,
                                               const char* target, TF_Status* status,
                                               void* device_info);
  void (*execute)(const TFE_Op* op, int* num_outputs, TFE_TensorHandle** outputs, TF_Status* status,
                  void* device_info);
  void (*delete_device)(void* device_info);
  TFE_TensorHandle* (*pack)(TFE_Context* context, TFE_TensorHandle** handles, int count,
                            TF_Status* status, void* device_info)RUNNEL_DEFAULT(nullptr);
  /* Whether an op that only has inputs on the device runs there. */
  bool (*shall_pin_to_this_device)(const TFE_Op* op, TF_Status* status) RUNNEL_DEFAULT(nullptr);
} TFE_CustomDevice;

/* Each callback gets the `data` of the handle. Runnel never calls the last. */
typedef struct TFE_CustomDeviceTensorHandleMethods {
  int version RUNNEL_DEFAULT(TFE_CUSTOM_DEVICE_VERSION);
  int (*num_dims)(void* data, TF_Status* status);
  int64_t (*dim)(void* data, int axis, TF_Status* status);
  void (*deallocator)(void* data);
  TF_Buffer* (*summarize)(void* data, TF_Status* status)RUNNEL_DEFAULT(nullptr);
} TFE_CustomDeviceTensorHandle;

#undef RUNNEL_DEFAULT

/* `name` is like "/job:localhost/replica:0/task:0/device:CUSTOM:0". These two take over
 * `device_info` and `data`, even if they fail. */
void TFE_RegisterCustomDevice(TFE_Context* context, TFE_CustomDevice device, const char* name,
                              void* device_info, TF_Status* status);
TFE_TensorHandle* TFE_NewCustomDeviceTensorHandle(TFE_Context* context, const char* device,
                                                  TF_DataType dtype, void* data,
                                                  TFE_CustomDeviceTensorHandle methods,
                                                  TF_Status* status);
bool TFE_IsCustomDevice(TFE_Context* context, const char* name);

/* The rest are for clusters, and are here so that bindings link. Each gives TF_UNIMPLEMENTED. */

void TFE_ContextSetServerDefWithTimeout(TFE_Context*, int, const void*, size_t, int64_t, TF_Status*,
                                        bool);
void TFE_ContextSetServerDefWithTimeoutAndRetries(TFE_Context*, int, const void*, size_t, int64_t,
                                                  int, TF_Status*, bool);
void TFE_ContextUpdateServerDef(TFE_Context*, int, const void*, size_t, TF_Status*);
void TFE_ContextUpdateServerDefWithTimeout(TFE_Context*, int, const void*, size_t, int64_t,
                                           TF_Status*);
void TFE_InitializeLocalOnlyContext(TFE_Context*, int, const void*, size_t, TF_Status*);
bool TFE_ContextCheckAlive(TFE_Context*, const char*, TF_Status*);
void TFE_InsertConfigKeyValue(TFE_Context*, const char*, const char*, TF_Status*);
void TFE_GetConfigKeyValue(TFE_Context*, const char*, int64_t, TF_Buffer*, TF_Status*);
void TFE_DeleteConfigKeyValue(TFE_Context*, const char*, TF_Status*);
void TFE_ReportErrorToCluster(TFE_Context*, int, const char*, TF_Status*);
#ifdef __cplusplus
void TFE_GetTaskStates(TFE_Context*, const TF_Buffer&, void*, TF_Status*);
#endif
void TFE_WaitAtBarrier(TFE_Context*, const char*, int64_t, TF_Status*);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_ */
