/* What all the C headers share. */
#ifndef TENSORFLOW_C_C_API_MACROS_H_
#define TENSORFLOW_C_C_API_MACROS_H_

#define TF_CAPI_EXPORT __attribute__((visibility("default")))
#define TF_Bool unsigned char

#ifdef __cplusplus
#define RUNNEL_BEGIN_C_API _Pragma("GCC visibility push(default)") extern "C" {
#define RUNNEL_END_C_API \
  }                      \
  _Pragma("GCC visibility pop")
#else
#define RUNNEL_BEGIN_C_API _Pragma("GCC visibility push(default)")
#define RUNNEL_END_C_API _Pragma("GCC visibility pop")
#endif

#endif /* TENSORFLOW_C_C_API_MACROS_H_ */
