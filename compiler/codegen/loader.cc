#include "compiler/codegen/loader.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "compiler/codegen/program_emitter.h"
#include "compiler/codegen/system_functions.h"
#include "framework/base/errors.h"
#include "framework/memory/budget.h"
#include "framework/platform/relocation.h"
#include "framework/tensor/shape.h"

namespace runnel::codegen {
namespace {

// Reads an ELF file. Its offsets are not checked, because LLVM itself has made it.
class ObjectFile {
 public:
  explicit ObjectFile(const std::string& bytes) : bytes_(bytes) {
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(bytes.data());
    sections = {reinterpret_cast<const Elf64_Shdr*>(&bytes[header.e_shoff]), header.e_shnum};
    places.assign(sections.size(), kNotLoaded);
    for (const Elf64_Shdr& section : sections) {
      if (section.sh_type != SHT_SYMTAB) continue;
      symbols = Contents<Elf64_Sym>(section);
      names_ = Contents<char>(sections[section.sh_link]).data();
    }
  }

  template <typename T>
  std::span<const T> Contents(const Elf64_Shdr& section) const {
    return {reinterpret_cast<const T*>(&bytes_[section.sh_offset]), section.sh_size / sizeof(T)};
  }
  std::string_view NameOf(const Elf64_Sym& symbol) const { return names_ + symbol.st_name; }
  bool Defines(const Elf64_Sym& symbol) const {
    return symbol.st_shndx < places.size() && places[symbol.st_shndx] != kNotLoaded;
  }

  static constexpr int64_t kNotLoaded = -1;
  std::span<const Elf64_Shdr> sections;
  std::span<const Elf64_Sym> symbols;
  // These are offsets in the image: of each section, and of a stub for each symbol.
  std::vector<int64_t> places;
  int64_t stubs = 0;

 private:
  const std::string& bytes_;
  const char* names_ = nullptr;
};

struct Image {
  ~Image() {
    if (base != MAP_FAILED) munmap(base, size);
  }

  void* base = MAP_FAILED;
  int64_t size = 0;
  Charge charge;
};

class Linker {
 public:
  explicit Linker(std::span<const std::string> objects) : files_(objects.begin(), objects.end()) {}

  absl::StatusOr<LoadedCode> Link() {
    const auto image = std::make_shared<Image>();
    image->size = LayOut();
    if (!image->charge.Set(image->size)) return NoMemory("compiled code");
    image->base =
        mmap(nullptr, image->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (image->base == MAP_FAILED) return NoMemory("compiled code");
    base_ = static_cast<char*>(image->base);
    for (const ObjectFile& file : files_) RETURN_IF_ERROR(Load(file));
    // On Arm, the instruction cache does not see what was written as data.
    __builtin___clear_cache(base_, base_ + image->size);
    // The whole image can be read-only, because generated code has no global variables.
    if (mprotect(image->base, image->size, PROT_READ | PROT_EXEC) != 0)
      return absl::ErrnoToStatus(errno, "cannot make compiled code executable");
    if (!globals_.contains(kEntryName)) return Internal("the generated code has no entry");
    return LoadedCode{reinterpret_cast<RunnelEntry>(base_ + globals_[kEntryName]), image,
                      static_cast<size_t>(image->size)};
  }

 private:
  // Returns the size of the image.
  int64_t LayOut() {
    int64_t end = 0;
    const auto reserve = [&](uint64_t bytes, uint64_t alignment) {
      const int64_t start = RoundUp(end, std::max<int64_t>(static_cast<int64_t>(alignment), 1));
      end = start + static_cast<int64_t>(bytes);
      return start;
    };
    for (ObjectFile& file : files_) {
      for (size_t i = 0; i < file.sections.size(); ++i) {
        // This leaves out the tables for unwinding, since no exception passes through the code.
        const Elf64_Shdr& section = file.sections[i];
        if (section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_ALLOC) != 0)
          file.places[i] = reserve(section.sh_size, section.sh_addralign);
      }
      file.stubs = reserve(file.symbols.size() * sizeof(Stub), sizeof(Stub));
      for (const Elf64_Sym& symbol : file.symbols) {
        if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL && file.Defines(symbol))
          globals_[file.NameOf(symbol)] = file.places[symbol.st_shndx] + symbol.st_value;
      }
    }
    return end;
  }

  absl::Status Load(const ObjectFile& file) {
    for (size_t i = 0; i < file.sections.size(); ++i) {
      if (file.places[i] == ObjectFile::kNotLoaded) continue;
      std::ranges::copy(file.Contents<char>(file.sections[i]), base_ + file.places[i]);
    }
    for (const Elf64_Shdr& section : file.sections) {
      if (section.sh_type != SHT_RELA || file.places[section.sh_info] == ObjectFile::kNotLoaded)
        continue;
      for (const Elf64_Rela& relocation : file.Contents<Elf64_Rela>(section))
        RETURN_IF_ERROR(Relocate(file, relocation, base_ + file.places[section.sh_info]));
    }
    return absl::OkStatus();
  }

  // Returns null if nothing defines the symbol.
  const void* AddressOf(const ObjectFile& file, const Elf64_Sym& symbol) const {
    if (file.Defines(symbol)) return base_ + file.places[symbol.st_shndx] + symbol.st_value;
    const auto found = globals_.find(file.NameOf(symbol));
    return found != globals_.end() ? base_ + found->second : SystemFunction(file.NameOf(symbol));
  }

  absl::Status Relocate(const ObjectFile& file, const Elf64_Rela& relocation, char* section) const {
    const size_t index = ELF64_R_SYM(relocation.r_info);
    const Elf64_Sym& symbol = file.symbols[index];
    const auto address = reinterpret_cast<uint64_t>(AddressOf(file, symbol));
    if (address == 0) return Internal("the generated code needs '%s'", file.NameOf(symbol));
    const Stub* stub = new (base_ + file.stubs + index * sizeof(Stub)) Stub{.address = address};
    const Relocation found = {static_cast<uint32_t>(ELF64_R_TYPE(relocation.r_info)),
                              relocation.r_addend, stub, file.Defines(symbol)};
    const absl::Status status = found.Apply(section + relocation.r_offset);
    if (status.ok()) return status;
    return Internal("cannot link '%s' into the generated code: %s", file.NameOf(symbol),
                    status.message());
  }

  std::vector<ObjectFile> files_;
  // This maps each global symbol to its offset in the image.
  std::map<std::string_view, uint64_t> globals_;
  char* base_ = nullptr;
};

}  // namespace

absl::StatusOr<LoadedCode> LoadObjectFiles(std::span<const std::string> objects) {
  return Linker(objects).Link();
}

}  // namespace runnel::codegen
