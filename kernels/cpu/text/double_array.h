#ifndef RUNNEL_KERNELS_CPU_TEXT_DOUBLE_ARRAY_H_
#define RUNNEL_KERNELS_CPU_TEXT_DOUBLE_ARRAY_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace runnel {

// Reads a trie in the double-array format of darts-clone, in which the tokenizers' models hold
// their vocabularies. A node is an index of a unit. Every read is bounded, so any array is safe.
class DoubleArray {
 public:
  static constexpr uint32_t kRoot = 0;

  DoubleArray() = default;
  explicit DoubleArray(std::span<const uint32_t> units) : units_(units) {}

  // Moves `node` along `bytes`, or else returns false and leaves it.
  bool Walk(uint32_t& node, std::string_view bytes) const {
    uint32_t next = node;
    for (const uint8_t byte : bytes) {
      next = BaseOf(next) ^ byte;
      if (LabelOf(next) != byte) return false;
    }
    node = next;
    return true;
  }

  // The value of the key that ends at `node`, if one does.
  std::optional<uint32_t> ValueOf(uint32_t node) const {
    if ((UnitOf(node) & 0x100) == 0) return std::nullopt;
    return UnitOf(BaseOf(node)) & ~kIsValue;
  }

  // Calls `visit(value, length)` for each key that begins `text`, from the shortest on.
  template <typename Visitor>
  void ForEachPrefix(std::string_view text, Visitor visit) const {
    uint32_t node = kRoot;
    for (size_t i = 0; i < text.size() && Walk(node, {&text[i], 1}); ++i) {
      if (const std::optional<uint32_t> value = ValueOf(node)) visit(*value, i + 1);
    }
  }

  // A node's children are at its base XOR their labels, and its value is at the base itself.
  uint32_t BaseOf(uint32_t node) const {
    const uint32_t unit = UnitOf(node);
    return node ^ (unit >> 10 << ((unit & 0x200) >> 6));
  }
  // The byte that leads to a node. For a unit that holds a value, this is more than any byte.
  uint32_t LabelOf(uint32_t node) const { return UnitOf(node) & (kIsValue | 0xff); }

 private:
  static constexpr uint32_t kIsValue = 0x80000000;

  uint32_t UnitOf(uint32_t node) const { return node < units_.size() ? units_[node] : kIsValue; }

  std::span<const uint32_t> units_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_DOUBLE_ARRAY_H_
