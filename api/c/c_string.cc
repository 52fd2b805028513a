// TF_TString's layout is part of the ABI, since clients fill it with helpers compiled into their
// own binaries. The low two bits of its first byte give the type, and the bits above them the size.
// What each type holds:
//   small   one byte of size, then the text, terminated
//   large   words: the size, the capacity, and a pointer from malloc
//   offset  half words: the size, and the distance from the struct to the text
//   view    words: the size, and a pointer that the string does not own

#include <cstdlib>
#include <cstring>

#include "tensorflow/c/c_api.h"

namespace {

constexpr size_t kSmallCapacity = sizeof(TF_TString) - 2;

char* PointerIn(uint64_t word) { return reinterpret_cast<char*>(word); }

}  // namespace

void TF_StringInit(TF_TString* string) { *string = {}; }

void TF_StringDealloc(TF_TString* string) {
  if (TF_StringGetType(string) == TF_TSTR_LARGE) std::free(PointerIn(string->words[2]));
  TF_StringInit(string);
}

size_t TF_StringGetSize(const TF_TString* string) {
  const uint64_t word = string->words[0];
  return (TF_StringGetType(string) == TF_TSTR_SMALL    ? word & 0xff
          : TF_StringGetType(string) == TF_TSTR_OFFSET ? word & 0xffffffff
                                                       : word) >>
         2;
}

const char* TF_StringGetDataPointer(const TF_TString* string) {
  const char* const start = reinterpret_cast<const char*>(string);
  switch (TF_StringGetType(string)) {
    case TF_TSTR_SMALL:
      return start + 1;
    case TF_TSTR_OFFSET:
      return start + (string->words[0] >> 32);
    case TF_TSTR_LARGE:
      return PointerIn(string->words[2]);
    case TF_TSTR_VIEW:
      break;
  }
  return PointerIn(string->words[1]);
}

TF_TString_Type TF_StringGetType(const TF_TString* string) {
  return static_cast<TF_TString_Type>(string->words[0] & 3);
}

size_t TF_StringGetCapacity(const TF_TString* string) {
  return TF_StringGetType(string) == TF_TSTR_SMALL   ? kSmallCapacity
         : TF_StringGetType(string) == TF_TSTR_LARGE ? string->words[1]
                                                     : 0;
}

void TF_StringAssignView(TF_TString* string, const char* bytes, size_t size) {
  TF_StringDealloc(string);
  *string = {{size << 2 | TF_TSTR_VIEW, reinterpret_cast<uint64_t>(bytes)}};
}

void TF_StringCopy(TF_TString* string, const char* bytes, size_t size) {
  // Built apart, since `bytes` may lie within the old string.
  TF_TString copy = {{size << 2}};
  char* text = reinterpret_cast<char*>(&copy) + 1;
  if (size > kSmallCapacity) {
    text = static_cast<char*>(std::malloc(size + 1));
    copy = {{size << 2 | TF_TSTR_LARGE, size, reinterpret_cast<uint64_t>(text)}};
  }
  if (text != nullptr) {
    if (size > 0) std::memcpy(text, bytes, size);
    text[size] = '\0';
  }
  TF_StringDealloc(string);
  if (text != nullptr) *string = copy;
}
