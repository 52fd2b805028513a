#include "framework/platform/relocation.h"

#include <elf.h>

#include "testing/expect.h"

namespace runnel {
namespace {

// The code is at the start of a page, and its stub 32 bytes on.
struct alignas(4096) Image {
  // Returns the status of patching `word` for a symbol at `distance` bytes from it.
  absl::Status Apply(uint32_t type, uint32_t word, int64_t distance, bool is_nearby = true) {
    code = word;
    stub.address = reinterpret_cast<uint64_t>(&code) + distance;
    return Relocation{type, 0, &stub, is_nearby}.Apply(reinterpret_cast<char*>(&code));
  }
  uint32_t Patched(uint32_t type, uint32_t word, int64_t distance, bool is_nearby = true) {
    EXPECT_OK(Apply(type, word, distance, is_nearby));
    return code;
  }

  uint32_t code = 0;
  alignas(32) Stub stub;
};

constexpr uint32_t kBranchAndLink = 0x94000000, kPageToX8 = 0x90000008, kLoadQ0 = 0x3DC00100,
                   kLoadX8 = 0xF9400108;

TEST(RelocationTest, CallsAFarFunctionThroughItsStub) {
  Image image;
  EXPECT_EQ(image.Patched(R_AARCH64_CALL26, kBranchAndLink, -8), 0x97FFFFFE);
  EXPECT_EQ(image.Patched(R_AARCH64_CALL26, kBranchAndLink, int64_t{1} << 40, false), 0x94000008);
  EXPECT_EQ(image.Patched(R_X86_64_PLT32, 0, -8), 0xFFFFFFF8);
  EXPECT_EQ(image.Patched(R_X86_64_PLT32, 0, int64_t{1} << 40, false), 32);
}

TEST(RelocationTest, SplitsAnArmAddressIntoPageAndOffset) {
  Image image;
  EXPECT_EQ(image.Patched(R_AARCH64_ADR_PREL_PG_HI21, kPageToX8, 0x5FF0), 0xB0000028);
  EXPECT_EQ(image.Patched(R_AARCH64_ADR_PREL_PG_HI21, kPageToX8, -16), 0xF0FFFFE8);
  EXPECT_EQ(image.Patched(R_AARCH64_LDST128_ABS_LO12_NC, kLoadQ0, 0x5FF0), 0x3DC3FD00);
  // The table's entry is the stub's address field, 40 bytes into the page.
  EXPECT_EQ(image.Patched(R_AARCH64_ADR_GOT_PAGE, kPageToX8, int64_t{1} << 40), kPageToX8);
  EXPECT_EQ(image.Patched(R_AARCH64_LD64_GOT_LO12_NC, kLoadX8, int64_t{1} << 40), 0xF9401508);
}

TEST(RelocationTest, RefusesWhatItCannotEncode) {
  Image image;
  EXPECT_ERROR(image.Apply(R_AARCH64_CALL26, 0, 1 << 27), Internal, "out of the code's reach");
  EXPECT_ERROR(image.Apply(R_X86_64_PC32, 0, int64_t{1} << 31), Internal,
               "out of the code's reach");
  EXPECT_ERROR(image.Apply(R_AARCH64_LDST128_ABS_LO12_NC, 0, 8), Internal, "not aligned to 16");
  EXPECT_ERROR(image.Apply(R_X86_64_TLSGD, 0, 0), Internal, "unknown type 19");
}

}  // namespace
}  // namespace runnel
