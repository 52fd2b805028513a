#ifndef RUNNEL_KERNELS_CPU_TEXT_WHITESPACE_H_
#define RUNNEL_KERNELS_CPU_TEXT_WHITESPACE_H_

#include <cstdint>
#include <string_view>

#include "kernels/cpu/strings/encodings.h"

namespace runnel {

// Calls `visit(start, end)` for each run of bytes between whitespace, which `bitmap` defines with a
// bit for each code point. As in TensorFlow Text, a word keeps all but the last byte of a wide
// space that follows it.
template <typename Visitor>
void ForEachWord(std::string_view text, std::string_view bitmap, Visitor visit) {
  int64_t start = -1;
  for (std::string_view rest = text; !rest.empty();) {
    const int64_t position = rest.data() - text.data();
    const int32_t code = TakeUtf8(rest);
    if (code < 0 || code / 8 >= std::ssize(bitmap) || (bitmap[code / 8] >> code % 8 & 1) == 0) {
      if (start < 0) start = position;
    } else if (start >= 0) {
      visit(start, rest.data() - text.data() - 1);
      start = -1;
    }
  }
  if (start >= 0) visit(start, std::ssize(text));
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_WHITESPACE_H_
