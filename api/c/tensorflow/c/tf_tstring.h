/* The elements of a TF_STRING tensor. */
#ifndef TENSORFLOW_C_TF_TSTRING_H_
#define TENSORFLOW_C_TF_TSTRING_H_

#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/c_api_macros.h"
#include "tensorflow/c/tf_tensor.h"

RUNNEL_BEGIN_C_API

/* Use it through the functions below. */
typedef struct TF_TString {
  uint64_t words[3];
} TF_TString;

/* Where the bytes are: in the struct, on the heap, at a distance from the struct, or on loan. */
typedef enum TF_TString_Type {
  TF_TSTR_SMALL = 0,
  TF_TSTR_LARGE = 1,
  TF_TSTR_OFFSET = 2,
  TF_TSTR_VIEW = 3
} TF_TString_Type;

/* Makes uninitialized memory an empty string. */
void TF_StringInit(TF_TString* string);
void TF_StringCopy(TF_TString* string, const char* bytes, size_t size);
const char* TF_StringGetDataPointer(const TF_TString* string);
size_t TF_StringGetSize(const TF_TString* string);
/* Frees the string's bytes, and leaves it empty. */
void TF_StringDealloc(TF_TString* string);
/* Copies nothing, so the bytes must outlast the string. */
void TF_StringAssignView(TF_TString* string, const char* bytes, size_t size);
TF_TString_Type TF_StringGetType(const TF_TString* string);
/* The bytes that the string owns room for. */
size_t TF_StringGetCapacity(const TF_TString* string);

/* Other names for the same. */
static inline void TF_TString_Init(TF_TString* string) { TF_StringInit(string); }
static inline void TF_TString_Dealloc(TF_TString* string) { TF_StringDealloc(string); }
static inline void TF_TString_Copy(TF_TString* string, const char* bytes, size_t size) {
  TF_StringCopy(string, bytes, size);
}
static inline void TF_TString_AssignView(TF_TString* string, const char* bytes, size_t size) {
  TF_StringAssignView(string, bytes, size);
}
static inline const char* TF_TString_GetDataPointer(const TF_TString* string) {
  return TF_StringGetDataPointer(string);
}
static inline size_t TF_TString_GetSize(const TF_TString* string) {
  return TF_StringGetSize(string);
}
static inline size_t TF_TString_GetCapacity(const TF_TString* string) {
  return TF_StringGetCapacity(string);
}
static inline TF_TString_Type TF_TString_GetType(const TF_TString* string) {
  return TF_StringGetType(string);
}

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_TF_TSTRING_H_ */
