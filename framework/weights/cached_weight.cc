#include "framework/weights/cached_weight.h"

#include <cstring>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "crc32c/crc32c.h"
#include "framework/weights/code_cache.h"

namespace runnel {
namespace {

// A Note records how a cache entry arranges a weight's elements. A panel width of zero means that
// they are not packed.
struct Note {
  uint64_t identity;
  Panels panels;
};

}  // namespace

CachedWeight::CachedWeight(std::shared_ptr<CodeCache> cache, const Tensor& plain)
    : cache_(std::move(cache)),
      key_(absl::StrCat("weight ", plain.Describe(), " ",
                        crc32c::Crc32c(plain.data<char>(), plain.byte_size()))) {}

std::optional<StoredElements> CachedWeight::Find(const StoredElements& own) {
  const std::optional<CodeCache::Entry> entry = cache_->Find(key_);
  Note note = {};
  if (!entry.has_value() || entry->note.size() != sizeof(note)) return std::nullopt;
  std::memcpy(&note, entry->note.data(), sizeof(note));
  StoredElements found = {entry->elements};
  if (note.panels.width > 0) found.panels = note.panels;
  if (!found.Equals(own)) return std::nullopt;
  identity_ = note.identity;
  return found;
}

std::optional<StoredElements> CachedWeight::Share(const StoredElements& own) {
  const auto find_alike = [&] {
    const std::optional<StoredElements> found = Find(own);
    return found.has_value() && found->panels == own.panels ? found : std::nullopt;
  };
  // Another process may have written the elements since this process first looked.
  if (std::optional<StoredElements> found = find_alike()) return found;
  std::random_device random;
  const Note note = {identity_.value_or(uint64_t{random()} << 32 | random()),
                     own.panels.value_or(Panels{})};
  cache_->Add(key_, {reinterpret_cast<const char*>(&note), sizeof(note)}, own.elements);
  return find_alike();
}

std::string CachedWeight::KeyOfForm(std::string_view name) const {
  return absl::StrCat(key_, " ", *identity_, " ", name);
}

std::optional<Tensor> CachedWeight::FindForm(std::string_view name) const {
  const std::optional<CodeCache::Entry> entry =
      is_shared() ? cache_->Find(KeyOfForm(name)) : std::nullopt;
  return entry.has_value() ? std::optional(entry->elements) : std::nullopt;
}

Tensor CachedWeight::ShareForm(std::string_view name, const Tensor& form) const {
  if (!is_shared()) return form;
  cache_->Add(KeyOfForm(name), "", form);
  return FindForm(name).value_or(form);
}

}  // namespace runnel
