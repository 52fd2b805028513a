#include "kernels/cpu/forests/keyed_trees.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "framework/tensor/shape.h"

namespace runnel {

namespace {

using Test = Forest::Test;

constexpr int32_t kNone = -1;
// The sign bit stays clear, so that a key with any bit set is greater than zero.
constexpr int32_t kBitsOfKey = 31;
// Beyond these, copying a table's row takes longer than testing the splits that are reached.
constexpr int64_t kMaxColumnsForEachTree = 8, kMaxTableKeys = 8 << 20;

int32_t KeyOf(float number) {
  // The sum makes both zeros one, and flushes a subnormal number just if a comparison would.
  const auto bits = std::bit_cast<int32_t>(number + 0.0F);
  return bits < 0 ? bits ^ std::numeric_limits<int32_t>::max() : bits;
}

bool TestsCategories(const Forest& forest, const Forest::Node& node) {
  return node.test != Test::kLeaf && node.test != Test::kOblique &&
         forest.features[node.feature].categories > 0;
}

// Calls `visit` with each category for which the split holds, the missing one included.
template <typename Visitor>
void ForEachCategory(const Forest& forest, const Forest::Node& node, Visitor visit) {
  const int64_t categories = forest.features[node.feature].categories;
  const auto offer = [&](int64_t category) {
    if (category < categories) visit(category);
  };
  if (node.if_missing) visit(Forest::kMissingCategory);
  const std::span<const uint32_t> set = forest.SetOf(node);
  for (int64_t i = 0; i < std::ssize(set); ++i) {
    if (node.test == Test::kInList) {
      offer(set[i]);
    } else {
      for (uint32_t bits = set[i]; bits != 0; bits &= bits - 1)
        offer(i * 32 + std::countr_zero(bits));
    }
  }
}

template <typename T>
size_t BytesOf(const std::vector<T>& values) {
  return values.capacity() * sizeof(T);
}

}  // namespace

std::vector<int32_t> KeyedTrees::AddTables() {
  std::vector<int64_t> uses(forest_.features.size());
  for (const Forest::Node& node : forest_.nodes) {
    if (TestsCategories(forest_, node)) ++uses[node.feature];
  }
  std::vector<int32_t> table_of(uses.size(), kNone);
  int64_t keys_left = kMaxTableKeys;
  for (int32_t feature = 0; feature < std::ssize(uses); ++feature) {
    if (uses[feature] == 0) continue;
    const int64_t rows = int64_t{forest_.features[feature].categories} + 1;
    const bool is_small = rows <= kBitsOfKey;
    const int64_t width = is_small ? 1 : CeilDiv(uses[feature], kBitsOfKey);
    if (width > kMaxColumnsForEachTree * std::ssize(forest_.trees) || rows * width > keys_left)
      continue;
    keys_left -= rows * width;
    table_of[feature] = static_cast<int32_t>(tables_.size());
    Table& table =
        tables_.emplace_back(Table{columns_, feature, static_cast<int32_t>(width), is_small});
    columns_ += table.width;
    table.rows.resize(rows * width);
    for (int row = 0; is_small && row < rows; ++row) table.rows[row] = 1 << row;
  }
  return table_of;
}

KeyedTrees::Split KeyedTrees::NumberSplit(const Forest::Node& node, int32_t& column) {
  using Keys = std::numeric_limits<int32_t>;
  if (column == kNone) {
    column = columns_++;
    numbers_.push_back({column, node.feature, node.if_missing ? Keys::max() : Keys::min()});
  }
  const bool holds_for_no_number = node.test == Test::kIsMissing || std::isnan(node.threshold);
  return {.column = column,
          .mask = ~0,
          .threshold = holds_for_no_number ? Keys::max() - 1 : KeyOf(node.threshold) - 1};
}

KeyedTrees::Split KeyedTrees::TableSplit(const Forest::Node& node, Table& table) const {
  if (table.has_bit_for_each_category) {
    int32_t mask = 0;
    ForEachCategory(forest_, node, [&](int64_t category) { mask |= table.rows[category + 1]; });
    return {.column = table.first_column, .mask = mask};
  }
  const int32_t key = table.splits / kBitsOfKey, mask = 1 << table.splits % kBitsOfKey;
  ++table.splits;
  ForEachCategory(forest_, node, [&](int64_t category) {
    table.rows[(category + 1) * table.width + key] |= mask;
  });
  return {.column = table.first_column + key, .mask = mask};
}

KeyedTrees::KeyedTrees(Forest forest) : forest_(std::move(forest)) {
  const std::vector<Forest::Node>& nodes = forest_.nodes;
  std::vector<int32_t> links(nodes.size());
  int32_t count = 0;
  for (size_t i = 0; i < nodes.size(); ++i)
    links[i] = nodes[i].test == Test::kLeaf ? ~nodes[i].positive : count++;
  splits_.reserve(count);

  const std::vector<int32_t> table_of = AddTables();
  // A feature has a column for each outcome that its splits give a missing value.
  std::vector<std::array<int32_t, 2>> number_columns(forest_.features.size(), {kNone, kNone});
  std::vector<Forest::Node> irregular;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Forest::Node& node = nodes[i];
    if (node.test == Test::kLeaf) continue;
    Split split;
    if (node.test != Test::kOblique && !TestsCategories(forest_, node)) {
      split = NumberSplit(node, number_columns[node.feature][node.if_missing]);
    } else if (node.test != Test::kOblique && table_of[node.feature] != kNone) {
      split = TableSplit(node, tables_[table_of[node.feature]]);
    } else {
      split = {.column = ~static_cast<int32_t>(irregular.size())};
      irregular.push_back(node);
      has_irregular_categories_ |= node.test != Test::kOblique;
    }
    split.children[0] = links[i + 1];
    split.children[1] = links[node.positive];
    splits_.push_back(split);
  }

  // A tree has one split fewer than leaves.
  for (int32_t i = 0; i < std::ssize(forest_.trees); ++i) {
    const bool is_last = i + 1 == std::ssize(forest_.trees);
    const int32_t root = links[forest_.trees[i].root],
                  end = is_last ? count : forest_.trees[i + 1].first_leaf - (i + 1);
    trees_.push_back({root, root < 0 ? root : end});
    path_length_ += std::log2(trees_.back().end - root + 1);
  }
  forest_.nodes = std::move(irregular);
}

size_t KeyedTrees::bytes() const {
  size_t bytes = BytesOf(splits_) + BytesOf(forest_.nodes) + BytesOf(forest_.terms) +
                 BytesOf(forest_.sets) + BytesOf(forest_.leaf_values) +
                 BytesOf(forest_.leaf_targets) + BytesOf(forest_.labels);
  for (const Table& table : tables_) bytes += BytesOf(table.rows);
  return bytes;
}

void KeyedTrees::Encode(const Examples& examples, int64_t first, int count, int32_t* keys,
                        int64_t example_stride, int64_t column_stride) const {
  for (const auto [column, feature_index, missing_key] : numbers_) {
    const Forest::Feature feature = forest_.features[feature_index];
    int32_t* const to = keys + column * column_stride;
    for (int i = 0; i < count; ++i) {
      const float number = examples.Number(feature, first + i);
      to[i * example_stride] = std::isnan(number) ? missing_key : KeyOf(number);
    }
  }
  std::vector<int32_t> united;
  for (const Table& table : tables_) {
    const Forest::Feature feature = forest_.features[table.feature];
    const int64_t width = table.width;
    const auto row_of = [&](int32_t item) {
      return &table.rows[(Examples::Category(feature, item) + 1) * width];
    };
    for (int i = 0; i < count; ++i) {
      const std::span<const int32_t> items = examples.Items(feature, first + i);
      if (items.size() != 1) {
        united.assign(width, 0);
        for (const int32_t item : items)
          std::transform(united.begin(), united.end(), row_of(item), united.begin(), std::bit_or());
      }
      const int32_t* const row = items.size() == 1 ? row_of(items[0]) : united.data();
      int32_t* const to = keys + i * example_stride + table.first_column * column_stride;
      for (int64_t key = 0; key < width; ++key) to[key * column_stride] = row[key];
    }
  }
}

}  // namespace runnel
