#include "framework/weights/build_id.h"

#include <elf.h>
#include <link.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "framework/tensor/shape.h"

namespace runnel {
namespace {

std::string_view FindAmongNotes(const char* note, const char* end) {
  while (note < end) {
    const auto* header = reinterpret_cast<const ElfW(Nhdr)*>(note);
    const char* const name = note + sizeof(*header);
    const char* const contents = name + RoundUp(header->n_namesz, 4);
    if (header->n_type == NT_GNU_BUILD_ID && std::string_view(name) == ELF_NOTE_GNU)
      return {contents, header->n_descsz};
    note = contents + RoundUp(header->n_descsz, 4);
  }
  return {};
}

int Visit(dl_phdr_info* object, size_t /*size*/, void* result) {
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const auto holds_this_code = [&](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD &&
           reinterpret_cast<uintptr_t>(&Visit) - object->dlpi_addr - segment.p_vaddr <
               segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_this_code)) return 0;
  auto& id = *static_cast<std::string_view*>(result);
  for (const ElfW(Phdr) & segment : segments) {
    const auto* notes = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    if (segment.p_type == PT_NOTE && id.empty())
      id = FindAmongNotes(notes, notes + segment.p_memsz);
  }
  return 1;
}

}  // namespace

std::string_view BuildId() {
  static const std::string_view id = [] {
    std::string_view found;
    dl_iterate_phdr(Visit, &found);
    return found;
  }();
  return id;
}

}  // namespace runnel
