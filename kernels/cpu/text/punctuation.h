#ifndef RUNNEL_KERNELS_CPU_TEXT_PUNCTUATION_H_
#define RUNNEL_KERNELS_CPU_TEXT_PUNCTUATION_H_

#include <cstdint>
#include <string_view>

namespace runnel {

// What a word, or the text from some byte on, means to the rules that end a sentence.
struct Mark {
  bool is_terminal = false;  // A full stop, a question mark, an ellipsis or the like.
  bool is_ellipsis = false;
  bool is_closing = false;  // A closing bracket or a quotation mark.
  bool is_open_bracket = false;
  bool is_close_bracket = false;
  bool is_punctuation = false;
  bool is_acronym = false;  // One that ends in a full stop, which may be the sentence's too.
  bool is_emoticon = false;
  int64_t length = 1;  // How far to advance past it.
};

// For a character alone, which may be kMalformed.
Mark MarkOfCharacter(int32_t code);

// For the start of UTF-8 text, which may be empty.
Mark MarkOfPrefix(std::string_view text);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_PUNCTUATION_H_
