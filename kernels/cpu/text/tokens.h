#ifndef RUNNEL_KERNELS_CPU_TEXT_TOKENS_H_
#define RUNNEL_KERNELS_CPU_TEXT_TOKENS_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

// Rows of tokens. A tokenizer fills the columns that its op has, and leaves the others empty.
struct Tokens {
  int64_t size() const { return std::max(std::ssize(texts), std::ssize(ids)); }

  void Add(std::string_view text, int64_t start, int64_t end) {
    texts.emplace_back(text);
    starts.push_back(start);
    ends.push_back(end);
  }
  // Adds bytes [start, end) of `source`.
  void AddSlice(std::string_view source, int64_t start, int64_t end) {
    Add(source.substr(start, end - start), start, end);
  }
  // Drops the tokens after the first `count`.
  void Truncate(size_t count) {
    texts.resize(std::min(count, texts.size()));
    for (std::vector<int64_t>* column : {&ids, &starts, &ends})
      column->resize(std::min(count, column->size()));
  }
  // Makes room for `times` as many tokens as there are.
  void Reserve(size_t times) {
    texts.reserve(texts.size() * times);
    for (std::vector<int64_t>* column : {&ids, &starts, &ends})
      column->reserve(column->size() * times);
  }
  void EndRow() { splits.push_back(size()); }

  std::vector<std::string> texts;
  std::vector<int64_t> ids;
  std::vector<int64_t> starts;  // In bytes, from the start of the row's string.
  std::vector<int64_t> ends;
  std::vector<int64_t> splits = {0};
};

// What both kinds of SentencePiece op may do to a row of tokens, in this order.
struct SentenceOptions {
  bool add_bos = false;
  bool add_eos = false;
  bool reverse = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_TOKENS_H_
