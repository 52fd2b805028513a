#include "kernels/gpu/runtime/commands.h"

#include <cstddef>

namespace runnel::gpu {
namespace {

struct Header {
  int64_t type;
  Grid grid;
};

constexpr size_t kHeaderWords = sizeof(Header) / sizeof(int64_t);

}  // namespace

void CommandList::Append(const Command& command, size_t bytes) {
  const Header header = {command.type, command.grid};
  const size_t start = starts_.emplace_back(words_.size());
  words_.resize(start + kHeaderWords + bytes / sizeof(int64_t));
  std::memcpy(&words_[start], &header, sizeof(header));
  std::memcpy(&words_[start + kHeaderWords], command.arguments, bytes);
}

void CommandList::CloseGuard(int index) {
  words_[starts_[index] + kHeaderWords + offsetof(Guard, length) / sizeof(int64_t)] =
      size() - index - 1;
}

int CommandList::Find(bool (*is_wanted)(const Command&), int begin, int end) const {
  while (begin < end && !is_wanted((*this)[begin])) ++begin;
  return begin;
}

void CommandList::Clear() {
  words_.clear();
  starts_.clear();
}

Command CommandList::operator[](int index) const {
  Header header;
  std::memcpy(static_cast<void*>(&header), &words_[starts_[index]], sizeof(header));
  return {header.type, header.grid, &words_[starts_[index] + kHeaderWords]};
}

}  // namespace runnel::gpu
