/* The outcome of a call. */
#ifndef TENSORFLOW_C_TF_STATUS_H_
#define TENSORFLOW_C_TF_STATUS_H_

#include "tensorflow/c/c_api_macros.h"

RUNNEL_BEGIN_C_API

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

TF_Status* TF_NewStatus(void);
void TF_DeleteStatus(TF_Status* status);
void TF_SetStatus(TF_Status* status, TF_Code code, const char* message);
/* `error_number` is an errno, whose description follows `context` in the message. */
void TF_SetStatusFromIOError(TF_Status* status, int error_number, const char* context);
/* A status other than TF_OK keeps the last value for each key, until it is next set. */
void TF_SetPayload(TF_Status* status, const char* key, const char* value);
typedef void (*TF_PayloadVisitor)(const char* key, const char* value, void* argument);
void TF_ForEachPayload(const TF_Status* status, TF_PayloadVisitor visitor, void* argument);
TF_Code TF_GetCode(const TF_Status* status);
/* Valid until the status next changes. */
const char* TF_Message(const TF_Status* status);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_TF_STATUS_H_ */
