#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/variant.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/unicode_version.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"
#include "unicode/bytestream.h"
#include "unicode/edits.h"
#include "unicode/normalizer2.h"
#include "unicode/stringoptions.h"

namespace runnel {
namespace {

// Where each part of a normalized string came from.
struct OffsetsMap final : Variant {
  std::shared_ptr<Variant> Clone() const override { return std::make_shared<OffsetsMap>(*this); }

  icu::Edits edits;
};

struct Form {
  const icu::Normalizer2* (*instance)(UErrorCode&);
  bool folds_case = false;
  // TensorFlow Text's ICU decomposes by way of UTF-16, which has no room for malformed bytes.
  bool replaces_malformed = false;
};

// Records the changes in `edits` unless that is null.
absl::Status Normalize(const Form& form, std::string_view text, std::string& result,
                       icu::Edits* edits) {
  if (edits == nullptr && IsAscii(text)) {
    result = text;
    if (form.folds_case) absl::AsciiStrToLower(&result);
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(CheckLengthForIcu(text));
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form.instance(error);
  icu::StringByteSink<std::string> sink(&result, static_cast<int32_t>(text.size()));
  const char* done = text.data();
  const auto normalize_up_to = [&](const char* end) {
    if (U_SUCCESS(error))
      normalizer->normalizeUTF8(U_EDITS_NO_RESET, std::string_view(done, end), sink, edits, error);
  };
  // Nothing combines with an unassigned character, so the text on either side is normalized alone.
  for (std::string_view rest = text; !rest.empty();) {
    const char* const start = rest.data();
    const int32_t code = TakeUtf8(rest);
    const bool is_replaced = code == kMalformed && form.replaces_malformed;
    if (!is_replaced && !IsNewerThan(UnicodeVersion::kOfTextLibrary, code)) continue;
    normalize_up_to(start);
    AppendCodePoint(Encoding::kUtf8, is_replaced ? kReplacementCharacter : code, result);
    done = rest.data();
    const auto length = static_cast<int32_t>(done - start);
    if (edits != nullptr)
      is_replaced ? edits->addReplace(length, U8_LENGTH(kReplacementCharacter))
                  : edits->addUnchanged(length);
  }
  normalize_up_to(text.data() + text.size());
  if (U_SUCCESS(error)) return absl::OkStatus();
  return Internal("ICU could not normalize a string: %s", u_errorName(error));
}

absl::Status NormalizeAll(const Form& form, KernelContext& c) {
  return ForEachString(c, c.input(0), /*nanoseconds_per_byte=*/2, [&](int64_t i) {
    std::shared_ptr<OffsetsMap> map;
    if (c.num_outputs() == 2)
      c.output(1).data<ObjectRef>()[i] = map = std::make_shared<OffsetsMap>();
    return Normalize(form, c.input(0).data<std::string>()[i], c.output(0).data<std::string>()[i],
                     map == nullptr ? nullptr : &map->edits);
  });
}

absl::Status FoldCase(KernelContext& c) {
  return NormalizeAll({icu::Normalizer2::getNFKCCasefoldInstance, /*folds_case=*/true}, c);
}

absl::Status ToNormalForm(KernelContext& c) {
  const std::string name = absl::AsciiStrToUpper(c.attr("normalization_form").text());
  const auto instance = name == "NFC"    ? icu::Normalizer2::getNFCInstance
                        : name == "NFD"  ? icu::Normalizer2::getNFDInstance
                        : name == "NFKC" ? icu::Normalizer2::getNFKCInstance
                        : name == "NFKD" ? icu::Normalizer2::getNFKDInstance
                                         : nullptr;
  if (instance == nullptr)
    return InvalidArgument("normalization_form '%s' must be NFC, NFD, NFKC or NFKD", name);
  return NormalizeAll({.instance = instance, .replaces_malformed = name.ends_with('D')}, c);
}

// As in TensorFlow Text, the maps go with the rows that are not empty.
absl::Status FindSourceOffsets(KernelContext& c) {
  ASSIGN_OR_RETURN(const Ints splits, CheckedSplits(c, 2, 1));
  int64_t rows = 0;
  for (size_t i = 1; i < splits.size(); ++i) rows += splits[i] > splits[i - 1] ? 1 : 0;
  if (rows != c.input(0).size())
    return InvalidArgument("%d rows have offsets, but there are %d maps", rows, c.input(0).size());
  const ObjectRef* maps = c.input(0).data<ObjectRef>();
  int64_t* out = c.output(0).data<int64_t>();
  for (int64_t row = 0; row + 1 < std::ssize(splits); ++row) {
    if (splits[row] == splits[row + 1]) continue;
    const auto* map = dynamic_cast<const OffsetsMap*>(maps++->get());
    if (map == nullptr)
      return InvalidArgument("offsets_map must come from NormalizeUTF8WithOffsetsMap");
    icu::Edits::Iterator changes = map->edits.getFineChangesIterator();
    UErrorCode error = U_ZERO_ERROR;
    for (const int64_t offset : RowOf<int64_t>(c.input(1), splits, row))
      *out++ = changes.sourceIndexFromDestinationIndex(static_cast<int32_t>(offset), error);
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterNormalizeKernels(KernelRegistry& kernels) {
  kernels.Add("CaseFoldUTF8", FoldCase);
  kernels.Add("NormalizeUTF8", ToNormalForm);
  kernels.Add("NormalizeUTF8WithOffsetsMap", ToNormalForm);
  kernels.Add("FindSourceOffsets", FindSourceOffsets);
}

}  // namespace runnel
