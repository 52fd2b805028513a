/* Runs single ops and functions, with no graph. Many threads may share a context or a handle.
 *
 * Every op has finished when TFE_Execute returns, and every handle is in host memory. */
#ifndef TENSORFLOW_C_EAGER_C_API_H_
#define TENSORFLOW_C_EAGER_C_API_H_

#include "tensorflow/c/c_api.h"

RUNNEL_BEGIN_C_API

/* Contexts, which hold functions and variables */

typedef struct TFE_ContextOptions TFE_ContextOptions;
typedef struct TFE_Context TFE_Context;

typedef enum TFE_ContextDevicePlacementPolicy {
  TFE_DEVICE_PLACEMENT_EXPLICIT = 0,
  TFE_DEVICE_PLACEMENT_WARN = 1,
  TFE_DEVICE_PLACEMENT_SILENT = 2,
  TFE_DEVICE_PLACEMENT_SILENT_FOR_INT32 = 3
} TFE_ContextDevicePlacementPolicy;

TFE_ContextOptions* TFE_NewContextOptions(void);
void TFE_DeleteContextOptions(TFE_ContextOptions* options);
/* As TF_SetConfig. */
void TFE_ContextOptionsSetConfig(TFE_ContextOptions* options, const void* config, size_t length,
                                 TF_Status* status);
/* These two change nothing in how ops run. */
void TFE_ContextOptionsSetAsync(TFE_ContextOptions* options, unsigned char enable);
void TFE_ContextOptionsSetDevicePlacementPolicy(TFE_ContextOptions* options,
                                                TFE_ContextDevicePlacementPolicy policy);

TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status);
/* Its handles stay valid. */
void TFE_DeleteContext(TFE_Context* context);
TF_DeviceList* TFE_ContextListDevices(TFE_Context* context, TF_Status* status);
/* Drops the plans and the code of what has run, and restarts seeded random ops. */
void TFE_ContextClearCaches(TFE_Context* context);
/* The policy is only recorded. A thread's own wins over that of the context's options. */
void TFE_ContextSetThreadLocalDevicePlacementPolicy(TFE_Context* context,
                                                    TFE_ContextDevicePlacementPolicy policy);
TFE_ContextDevicePlacementPolicy TFE_ContextGetDevicePlacementPolicy(TFE_Context* context);
/* These two have nothing to do, since a TensorArray goes with its last handle, not with a step. */
void TFE_ContextStartStep(TFE_Context* context);
void TFE_ContextEndStep(TFE_Context* context);
/* TFE_NewOp then takes the function's name. */
void TFE_ContextAddFunction(TFE_Context* context, TF_Function* function, TF_Status* status);
void TFE_ContextAddFunctionDef(TFE_Context* context, const char* message, size_t length,
                               TF_Status* status);
void TFE_ContextRemoveFunction(TFE_Context* context, const char* name, TF_Status* status);
unsigned char TFE_ContextHasFunction(TFE_Context* context, const char* name);

/* While this is on, the context times the steps of its ops. Exporting gives a RunMetadata with
 * those times, and forgets them. */
void TFE_ContextEnableRunMetadata(TFE_Context* context);
void TFE_ContextDisableRunMetadata(TFE_Context* context);
void TFE_ContextExportRunMetadata(TFE_Context* context, TF_Buffer* run_metadata, TF_Status* status);
/* It is here so that bindings link, and gives TF_UNIMPLEMENTED. */
void TFE_ContextSetServerDef(TFE_Context*, int, const void*, size_t, TF_Status*);

/* Handles. Converting or copying one shares its data. */

typedef struct TFE_TensorHandle TFE_TensorHandle;

TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status);
TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status);
TFE_TensorHandle* TFE_TensorHandleCopySharingTensor(TFE_TensorHandle* handle, TF_Status* status);
TFE_TensorHandle* TFE_TensorHandleCopyToDevice(TFE_TensorHandle* handle, TFE_Context* context,
                                               const char* device, TF_Status* status);
void TFE_DeleteTensorHandle(TFE_TensorHandle* handle);
TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle);
int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status);
int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int axis, TF_Status* status);
int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status);
const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status);
const char* TFE_TensorHandleBackingDeviceName(TFE_TensorHandle* handle, TF_Status* status);

/* The shape that a handle has in its device's memory, which is always its own. */
typedef struct TFE_TensorDebugInfo TFE_TensorDebugInfo;

TFE_TensorDebugInfo* TFE_TensorHandleTensorDebugInfo(TFE_TensorHandle* handle, TF_Status* status);
void TFE_DeleteTensorDebugInfo(TFE_TensorDebugInfo* info);
int TFE_TensorDebugInfoOnDeviceNumDims(TFE_TensorDebugInfo* info);
int64_t TFE_TensorDebugInfoOnDeviceDim(TFE_TensorDebugInfo* info, int axis);

/* Ops */

typedef struct TFE_Op TFE_Op;

/* `name` is an op's or a function's. */
TFE_Op* TFE_NewOp(TFE_Context* context, const char* name, TF_Status* status);
void TFE_DeleteOp(TFE_Op* op);
const char* TFE_OpGetName(const TFE_Op* op, TF_Status* status);
TFE_Context* TFE_OpGetContext(const TFE_Op* op, TF_Status* status);
/* Runnel places ops itself, so only a custom device has an effect. */
void TFE_OpSetDevice(TFE_Op* op, const char* device, TF_Status* status);
const char* TFE_OpGetDevice(const TFE_Op* op, TF_Status* status);

/* With one call for each argument of the op, they imply its type and length attributes. */
void TFE_OpAddInput(TFE_Op* op, TFE_TensorHandle* input, TF_Status* status);
void TFE_OpAddInputList(TFE_Op* op, TFE_TensorHandle** inputs, int count, TF_Status* status);
/* The inputs so far, whatever their arguments. The op keeps the handle. */
int TFE_OpGetFlatInputCount(const TFE_Op* op, TF_Status* status);
TFE_TensorHandle* TFE_OpGetFlatInput(const TFE_Op* op, int index, TF_Status* status);
/* How many tensors an argument in the op's signature stands for. */
int TFE_OpGetInputLength(TFE_Op* op, const char* argument, TF_Status* status);
int TFE_OpGetOutputLength(TFE_Op* op, const char* argument, TF_Status* status);

TF_AttrType TFE_OpGetAttrType(TFE_Op* op, const char* name, unsigned char* is_list,
                              TF_Status* status);
TF_AttrType TFE_OpNameGetAttrType(TFE_Context* context, const char* op_name, const char* name,
                                  unsigned char* is_list, TF_Status* status);
void TFE_OpSetAttrInt(TFE_Op* op, const char* name, int64_t value);
void TFE_OpSetAttrFloat(TFE_Op* op, const char* name, float value);
void TFE_OpSetAttrBool(TFE_Op* op, const char* name, unsigned char value);
void TFE_OpSetAttrType(TFE_Op* op, const char* name, TF_DataType value);
void TFE_OpSetAttrString(TFE_Op* op, const char* name, const void* value, size_t length);
void TFE_OpSetAttrShape(TFE_Op* op, const char* name, const int64_t* dims, int num_dims,
                        TF_Status* status);
void TFE_OpSetAttrTensor(TFE_Op* op, const char* name, TF_Tensor* value, TF_Status* status);
void TFE_OpSetAttrFunction(TFE_Op* op, const char* name, const TFE_Op* function);
void TFE_OpSetAttrFunctionName(TFE_Op* op, const char* name, const char* function, size_t length);
void TFE_OpSetAttrIntList(TFE_Op* op, const char* name, const int64_t* values, int count);
void TFE_OpSetAttrFloatList(TFE_Op* op, const char* name, const float* values, int count);
void TFE_OpSetAttrBoolList(TFE_Op* op, const char* name, const unsigned char* values, int count);
void TFE_OpSetAttrTypeList(TFE_Op* op, const char* name, const TF_DataType* values, int count);
void TFE_OpSetAttrStringList(TFE_Op* op, const char* name, const void* const* values,
                             const size_t* lengths, int count);
void TFE_OpSetAttrShapeList(TFE_Op* op, const char* name, const int64_t** dims, const int* num_dims,
                            int count, TF_Status* status);
void TFE_OpSetAttrFunctionList(TFE_Op* op, const char* name, const TFE_Op** functions, int count);

/* `*num_outputs` gives the room in `outputs`, and gets the number of new handles there. The op
 * keeps its attributes, and drops its inputs, so that it can be given others. */
void TFE_Execute(TFE_Op* op, TFE_TensorHandle** outputs, int* num_outputs, TF_Status* status);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_EAGER_C_API_H_ */
