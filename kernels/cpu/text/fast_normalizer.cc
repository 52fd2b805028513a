#include "kernels/cpu/text/fast_normalizer.h"

#include "framework/base/errors.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/text/flat_table.h"

namespace runnel {
namespace {

enum Field : uint8_t { kTrie = 1, kEntryOfZero, kReplacements };

// Below this bit, an entry has 24 bits of offset and 6 of length.
constexpr uint32_t kChanges = 1 << 30;

}  // namespace

absl::StatusOr<FastNormalizer> FastNormalizer::Open(std::string_view model) {
  ASSIGN_OR_RETURN(const FlatTable table, FlatTable::Root(model));
  FastNormalizer result;
  ASSIGN_OR_RETURN(const auto units, table.Vector<uint32_t>(kTrie));
  if (units.empty()) return DamagedModel("its trie");
  result.trie_ = DoubleArray(units);
  ASSIGN_OR_RETURN(result.entry_of_zero_, table.Scalar<uint32_t>(kEntryOfZero));
  ASSIGN_OR_RETURN(result.replacements_, table.Bytes(kReplacements));
  return result;
}

absl::Status FastNormalizer::Normalize(std::string_view text, std::string& result,
                                       std::vector<int64_t>* offsets) const {
  result.reserve(text.size());
  int64_t copied = 0;
  const auto copy_up_to = [&](int64_t end) {
    result += text.substr(copied, end - copied);
    for (int64_t i = copied; offsets != nullptr && i < end; ++i) offsets->push_back(i);
  };
  for (std::string_view rest = text; !rest.empty();) {
    const int64_t start = rest.data() - text.data();
    const int32_t code = TakeUtf8(rest);
    const int64_t end = rest.data() - text.data();
    uint32_t entry = code == 0 ? entry_of_zero_ : 0, node = DoubleArray::kRoot;
    if (code != 0 && trie_.Walk(node, {&text[start], rest.data()}))
      entry = trie_.ValueOf(node).value_or(0);
    if ((entry & kChanges) == 0) continue;
    const size_t length = entry & 0x3f, offset = length == 0 ? 0 : (entry & (kChanges - 1)) >> 6;
    if (offset + length > replacements_.size()) return DamagedModel("a replacement");
    copy_up_to(start);
    result += replacements_.substr(offset, length);
    if (offsets != nullptr) offsets->insert(offsets->end(), length, start);
    copied = end;
  }
  copy_up_to(std::ssize(text));
  if (offsets != nullptr) offsets->push_back(std::ssize(text));
  return absl::OkStatus();
}

}  // namespace runnel
