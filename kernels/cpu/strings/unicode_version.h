#ifndef RUNNEL_KERNELS_CPU_STRINGS_UNICODE_VERSION_H_
#define RUNNEL_KERNELS_CPU_STRINGS_UNICODE_VERSION_H_

#include <cstdint>

namespace runnel {

// The ICU that Runnel links knows more characters than those that TensorFlow and TensorFlow Text
// were built with. A model must get the answers that it was trained on, so the ops treat a later
// character as unassigned. The values are major versions of Unicode.
enum class UnicodeVersion : uint8_t { kOfTextLibrary = 12, kOfTensorFlow = 13 };

// Whether `code` became a character after `version`.
bool IsNewerThan(UnicodeVersion version, int32_t code);

// The number that ICU gives to a character's script, or -1 if `code` is out of range.
int32_t ScriptOf(UnicodeVersion version, int32_t code);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_UNICODE_VERSION_H_
