#include "framework/platform/relocation.h"

#include <elf.h>

#include <cstring>

#include "framework/base/errors.h"

namespace runnel {
namespace {

absl::Status CheckReach(int64_t distance, int bits) {
  const int64_t limit = int64_t{1} << (bits - 1);
  if (distance >= -limit && distance < limit) return absl::OkStatus();
  return Internal("it is out of the code's reach");
}

// Replaces `count` bits of the 32 at `place`, from `first` up.
void SetBits(char* place, int first, int count, int64_t value) {
  const auto mask = static_cast<uint32_t>(((uint64_t{1} << count) - 1) << first);
  uint32_t word = 0;
  std::memcpy(&word, place, sizeof(word));
  word = (word & ~mask) | (static_cast<uint32_t>(value) << first & mask);
  std::memcpy(place, &word, sizeof(word));
}

// The field holds the distance to `target`, in units of 2^`shift` bytes.
absl::Status SetDistance(char* place, int64_t target, int bits, int shift = 0) {
  const int64_t distance = (target - reinterpret_cast<int64_t>(place)) >> shift;
  SetBits(place, 0, bits, distance);
  return CheckReach(distance, bits);
}

// Arm finds an address in two steps. ADRP goes to its page, which here is always 4 KiB.
absl::Status SetPage(char* place, int64_t target) {
  const int64_t pages = (target >> 12) - (reinterpret_cast<int64_t>(place) >> 12);
  SetBits(place, 29, 2, pages);
  SetBits(place, 5, 19, pages >> 2);
  return CheckReach(pages, 21);
}

// The second step adds the offset in the page, which a load or a store counts in its own size.
absl::Status SetOffsetInPage(char* place, int64_t target, int access_bytes) {
  if (target % access_bytes != 0) return Internal("it is not aligned to %d bytes", access_bytes);
  SetBits(place, 10, 12, (target & 0xFFF) / access_bytes);
  return absl::OkStatus();
}

}  // namespace

absl::Status Relocation::Apply(char* place) const {
  const int64_t symbol = static_cast<int64_t>(stub->address) + addend,
                callee = is_nearby ? symbol : reinterpret_cast<int64_t>(stub) + addend,
                entry = reinterpret_cast<int64_t>(&stub->address) + addend;
  switch (type) {
    case R_X86_64_64:
    case R_AARCH64_ABS64:
      std::memcpy(place, &symbol, sizeof(symbol));
      return absl::OkStatus();
    case R_X86_64_PC32:
    case R_AARCH64_PREL32:
      return SetDistance(place, symbol, 32);
    case R_X86_64_PLT32:
      return SetDistance(place, callee, 32);
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX:
      return SetDistance(place, entry, 32);
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26:
      return SetDistance(place, callee, 26, /*shift=*/2);
    case R_AARCH64_ADR_PREL_PG_HI21:
      return SetPage(place, symbol);
    case R_AARCH64_ADR_GOT_PAGE:
      return SetPage(place, entry);
    case R_AARCH64_LD64_GOT_LO12_NC:
      return SetOffsetInPage(place, entry, 8);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC:
      return SetOffsetInPage(place, symbol, 1);
    case R_AARCH64_LDST16_ABS_LO12_NC:
      return SetOffsetInPage(place, symbol, 2);
    case R_AARCH64_LDST32_ABS_LO12_NC:
      return SetOffsetInPage(place, symbol, 4);
    case R_AARCH64_LDST64_ABS_LO12_NC:
      return SetOffsetInPage(place, symbol, 8);
    case R_AARCH64_LDST128_ABS_LO12_NC:
      return SetOffsetInPage(place, symbol, 16);
    default:
      return Internal("its relocation is of the unknown type %d", type);
  }
}

}  // namespace runnel
