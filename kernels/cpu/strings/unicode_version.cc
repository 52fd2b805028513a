#include "kernels/cpu/strings/unicode_version.h"

#include "unicode/uchar.h"
#include "unicode/uscript.h"

namespace runnel {

bool IsNewerThan(UnicodeVersion version, int32_t code) {
  // The blocks before Arabic have been unchanged since Unicode 11.
  if (code < 0x600) return false;
  UVersionInfo age;
  u_charAge(code, age);
  return age[0] > static_cast<uint8_t>(version);
}

int32_t ScriptOf(UnicodeVersion version, int32_t code) {
  if (IsNewerThan(version, code)) return USCRIPT_UNKNOWN;
  // These are the only characters whose script has changed since.
  if (code == 0x16fe2 || code == 0x16fe3 ||
      (code == 0x589 && version == UnicodeVersion::kOfTextLibrary))
    return USCRIPT_COMMON;
  UErrorCode error = U_ZERO_ERROR;
  return uscript_getScript(code, &error);
}

}  // namespace runnel
