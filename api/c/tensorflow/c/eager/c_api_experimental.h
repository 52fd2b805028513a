/* The functions of this header that bindings use. */
#ifndef TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_
#define TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/eager/c_api.h"

RUNNEL_BEGIN_C_API

/* Makes `op` as TFE_NewOp would give it. `device` may be null. */
void TFE_OpReset(TFE_Op* op, const char* name, const char* device, TF_Status* status);
/* Tells the callback of Runnel_SetLogCallback about each op that the context runs. */
void TFE_ContextSetLogDevicePlacement(TFE_Context* context, unsigned char enable,
                                      TF_Status* status);
/* Takes a binary AttrValue. */
void TFE_OpSetAttrValueProto(const TFE_Op* op, const char* name, const void* message, size_t length,
                             TF_Status* status);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_EAGER_C_API_EXPERIMENTAL_H_ */
