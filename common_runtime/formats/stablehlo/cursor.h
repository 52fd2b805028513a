#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_CURSOR_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_CURSOR_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "framework/base/errors.h"

namespace runnel::stablehlo {

// Reads the primitives of MLIR's bytecode from a stretch of a file. All the cursors of a file share
// one status. Once that holds an error, every read gives zero or nothing, so that loops end.
class Cursor {
 public:
  Cursor(std::string_view file, absl::Status& status)
      : file_(file.data()), rest_(file), status_(&status) {}

  bool ok() const { return status_->ok(); }
  bool has_more() const { return ok() && !rest_.empty(); }
  size_t offset() const { return rest_.data() - file_; }
  std::string_view rest() const { return rest_; }

  void Fail(std::string_view what) {
    if (!ok()) return;
    *status_ = InvalidArgument("the StableHLO module is damaged at byte %d: %s; export it again",
                               offset(), what);
  }
  void Refuse(const absl::Status& status) { status_->Update(status); }

  std::string_view Bytes(uint64_t size) {
    if (size > rest_.size()) Fail("a size reaches past the end of its section");
    const std::string_view bytes = rest_.substr(0, ok() ? size : 0);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }
  Cursor Part(uint64_t size) {
    Cursor part = *this;
    part.rest_ = Bytes(size);
    return part;
  }
  uint8_t Byte() {
    const std::string_view bytes = Bytes(1);
    return bytes.empty() ? 0 : bytes[0];
  }

  // The trailing zeros of the first byte count the bytes that follow it.
  uint64_t Varint() {
    const uint8_t first = Byte();
    const int more = std::countr_zero(first);
    const std::string_view bytes = Bytes(more);
    uint64_t high = 0;
    if (!bytes.empty()) std::memcpy(&high, bytes.data(), bytes.size());
    if (!ok()) return 0;
    return more == 8 ? high : (high << 8 | first) >> (more + 1);
  }
  int64_t SignedVarint() {
    const uint64_t zigzag = Varint();
    return static_cast<int64_t>(zigzag >> 1 ^ -(zigzag & 1));
  }
  std::pair<uint64_t, bool> VarintAndFlag() {
    const uint64_t both = Varint();
    return {both >> 1, (both & 1) != 0};
  }

  // Reads a count of items that take at least a byte each. Checking it against the bytes that
  // remain keeps a damaged file from causing a huge allocation.
  size_t Count() { return Bounded(Varint()); }
  size_t Bounded(uint64_t count) {
    if (count > rest_.size()) Fail("a count exceeds what its section can hold");
    return ok() ? count : 0;
  }

  // Returns the entry of `table` at `index`, or at the number that is read next. After an error the
  // entry is a blank one.
  template <typename T>
  const T& Entry(const std::vector<T>& table, uint64_t index) {
    static const T* const blank = new T();
    if (index >= table.size()) Fail("an index is past the end of its table");
    return ok() ? table[index] : *blank;
  }
  template <typename T>
  const T& Entry(const std::vector<T>& table) {
    return Entry(table, Varint());
  }

 private:
  const char* file_;
  std::string_view rest_;
  absl::Status* status_;
};

}  // namespace runnel::stablehlo

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_CURSOR_H_
