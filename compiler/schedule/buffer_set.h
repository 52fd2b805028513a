#ifndef RUNNEL_COMPILER_SCHEDULE_BUFFER_SET_H_
#define RUNNEL_COMPILER_SCHEDULE_BUFFER_SET_H_

#include <bit>
#include <cstdint>
#include <vector>

namespace runnel::schedule {

// A set of buffers, as bits. Thousands may be live at once, and each interferes with all others.
class BufferSet {
 public:
  bool contains(int buffer) const {
    return buffer / kBits < std::ssize(words_) && (words_[buffer / kBits] & BitOf(buffer)) != 0;
  }

  void insert(int buffer) {
    if (buffer / kBits >= std::ssize(words_)) words_.resize(buffer / kBits + 1);
    words_[buffer / kBits] |= BitOf(buffer);
  }

  void erase(int buffer) {
    if (contains(buffer)) words_[buffer / kBits] &= ~BitOf(buffer);
  }

  void merge(const BufferSet& other) {
    if (other.words_.size() > words_.size()) words_.resize(other.words_.size());
    for (size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (int i = 0; i < std::ssize(words_); ++i) {
      for (uint64_t left = words_[i]; left != 0; left &= left - 1)
        visit(i * kBits + std::countr_zero(left));
    }
  }

 private:
  static constexpr int kBits = 64;
  static uint64_t BitOf(int buffer) { return uint64_t{1} << buffer % kBits; }

  std::vector<uint64_t> words_;
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_BUFFER_SET_H_
