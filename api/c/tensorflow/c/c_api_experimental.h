/* The few functions of this header that bindings use. */
#ifndef TENSORFLOW_C_C_API_EXPERIMENTAL_H_
#define TENSORFLOW_C_C_API_EXPERIMENTAL_H_

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

RUNNEL_BEGIN_C_API

/* These are here so that bindings link. Loading gives TF_UNIMPLEMENTED. */
TF_Library* TF_LoadPluggableDeviceLibrary(const char*, TF_Status*);
void TF_DeletePluggableDeviceLibraryHandle(TF_Library*);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_C_API_EXPERIMENTAL_H_ */
