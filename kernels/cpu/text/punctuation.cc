#include "kernels/cpu/text/punctuation.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/unicode_version.h"
#include "unicode/uchar.h"

namespace runnel {
namespace {

// The emoticons that TensorFlow Text finds, in the order of their bytes.
constexpr std::string_view kEmoticons =
    "#-) (=^..^=) (=^.^=) (]:{ *) *-) -<@% -_- 0:) 0:-) 0;^) 3:-) 8'( 8-) :# :$ :& :'( :') "
    ":'-( :'-) :( :(:) :) :* :-# :-& :-( :-) :-)) :-))) :-)))) :-))))) :-* :-, :-. :-/ :-< "
    ":-D :-J :-O :-P :-S :-[ :-\\ :-c :-o :-p :-s :-| :-|| :/ :3 :< :> :@ :D :O :P :S :X) :[ "
    ":\\ :] :^) :^* :c :o :o) :p :s :{ :| :} ;( ;) ;* ;-) ;-*=( ;-P ;-] ;-p ;P ;] ;^) ;_; ;p "
    "<3 <\\3 ='( =) =/ =D =O =P =\\ =] =^_^= =o =p =| >.< >:( >:) >:-( >:-) >:/ >:O >:P >:[ "
    ">:\\ >;) >=( >_< >_>^ B) B-) D: D:< DX O.O O:-) O=) T_T X( X-( X-O X-o XD ^<_< ^_^ o.o "
    "o_o; u_u x_x |-O |;-) }:) }:-) }=) ~@~";

// The length of the longest emoticon that begins `text`, or 0.
size_t EmoticonLength(std::string_view text) {
  static const auto* const all = new std::vector<std::string_view>(absl::StrSplit(kEmoticons, ' '));
  size_t length = 0;
  for (const std::string_view emoticon :
       std::ranges::equal_range(*all, text.substr(0, 1), {},
                                [](std::string_view whole) { return whole.substr(0, 1); })) {
    if (text.starts_with(emoticon)) length = emoticon.size();
  }
  return length;
}

// The length of an acronym such as "U.S." that begins `text`, or 0.
size_t AcronymLength(std::string_view text) {
  size_t length = 0;
  while (length + 1 < text.size() && absl::ascii_isupper(text[length]) && text[length + 1] == '.')
    length += 2;
  return length > 2 ? length : 0;
}

}  // namespace

Mark MarkOfCharacter(int32_t code) {
  if (code < 0 || IsNewerThan(UnicodeVersion::kOfTextLibrary, code)) return {};
  const auto is_among = [&](std::u32string_view codes) {
    return std::ranges::count(codes, code) > 0;
  };
  const int32_t sentence = u_getIntPropertyValue(code, UCHAR_SENTENCE_BREAK);
  const int32_t line = u_getIntPropertyValue(code, UCHAR_LINE_BREAK);
  // Unicode gave the characters that are excluded here their roles after version 12.
  const bool ends_sentence =
      sentence == U_SB_ATERM ||
      (sentence == U_SB_STERM && !is_among(U"\u17D5\u2CF9\u2CFA\u2CFB\uFE12\uFE15\uFE16"));
  const bool is_close_bracket = (line == U_LB_CLOSE_PUNCTUATION && code != 0xfe10) ||
                                line == U_LB_CLOSE_PARENTHESIS || is_among(U">\uFD3F");
  return {.is_terminal = ends_sentence || is_among(U"\u037E\u055C\u055E\u17D4\u2026"),
          .is_ellipsis = code == U'\u2026',
          .is_closing = is_close_bracket || line == U_LB_QUOTATION || is_among(U"`\uFF02\uFF07"),
          .is_open_bracket = line == U_LB_OPEN_PUNCTUATION || is_among(U"<\uFD3E"),
          .is_close_bracket = is_close_bracket,
          .is_punctuation = u_ispunct(code) || u_hasBinaryProperty(code, UCHAR_DASH) ||
                            u_hasBinaryProperty(code, UCHAR_HYPHEN) || is_among(U"`<>~\u166D")};
}

Mark MarkOfPrefix(std::string_view text) {
  if (text.empty()) return {};
  std::string_view rest = text;
  Mark mark = MarkOfCharacter(TakeUtf8(rest));
  if (mark.is_terminal || mark.is_closing) mark.length = rest.data() - text.data();
  if (text.starts_with("...")) mark.is_ellipsis = true, mark.length = 3;
  if (text.starts_with("''")) mark.length = 2;
  if (const size_t length = AcronymLength(text)) mark.is_acronym = true, mark.length = length;
  if (const size_t length = EmoticonLength(text)) mark.is_emoticon = true, mark.length = length;
  return mark;
}

}  // namespace runnel
