// TF_TString's layout is part of the ABI, since clients fill it with helpers compiled into their
// own binaries. The low two bits of its first byte give the form, and the bits above them the size.

#include <cstdlib>
#include <cstring>

#include "tensorflow/c/c_api.h"

namespace {

enum Form : uint8_t {
  kSmall = 0,   // One byte of size, then the text, terminated.
  kLarge = 1,   // Words: the size, the capacity, and a pointer from malloc.
  kOffset = 2,  // Half words: the size, and the distance from the struct to the text.
  kView = 3,    // Words: the size, and a pointer that the string does not own.
};
constexpr size_t kSmallCapacity = sizeof(TF_TString) - 2;

Form FormOf(const TF_TString* string) { return static_cast<Form>(string->words[0] & 3); }

char* PointerIn(uint64_t word) { return reinterpret_cast<char*>(word); }

}  // namespace

void TF_StringInit(TF_TString* string) { *string = {}; }

void TF_StringDealloc(TF_TString* string) {
  if (FormOf(string) == kLarge) std::free(PointerIn(string->words[2]));
  TF_StringInit(string);
}

size_t TF_StringGetSize(const TF_TString* string) {
  const uint64_t word = string->words[0];
  return (FormOf(string) == kSmall    ? word & 0xff
          : FormOf(string) == kOffset ? word & 0xffffffff
                                      : word) >>
         2;
}

const char* TF_StringGetDataPointer(const TF_TString* string) {
  const char* const start = reinterpret_cast<const char*>(string);
  switch (FormOf(string)) {
    case kSmall:
      return start + 1;
    case kOffset:
      return start + (string->words[0] >> 32);
    case kLarge:
      return PointerIn(string->words[2]);
    case kView:
      break;
  }
  return PointerIn(string->words[1]);
}

TF_TString_Type TF_StringGetType(const TF_TString* string) {
  return static_cast<TF_TString_Type>(FormOf(string));
}

size_t TF_StringGetCapacity(const TF_TString* string) {
  return FormOf(string) == kSmall   ? kSmallCapacity
         : FormOf(string) == kLarge ? string->words[1]
                                    : 0;
}

void TF_StringAssignView(TF_TString* string, const char* bytes, size_t size) {
  TF_StringDealloc(string);
  *string = {{size << 2 | kView, reinterpret_cast<uint64_t>(bytes)}};
}

void TF_StringCopy(TF_TString* string, const char* bytes, size_t size) {
  // Built apart, since `bytes` may lie within the old string.
  TF_TString copy = {{size << 2}};
  char* text = reinterpret_cast<char*>(&copy) + 1;
  if (size > kSmallCapacity) {
    text = static_cast<char*>(std::malloc(size + 1));
    copy = {{size << 2 | kLarge, size, reinterpret_cast<uint64_t>(text)}};
  }
  if (text != nullptr) {
    if (size > 0) std::memcpy(text, bytes, size);
    text[size] = '\0';
  }
  TF_StringDealloc(string);
  if (text != nullptr) *string = copy;
}
