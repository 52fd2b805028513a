#ifndef RUNNEL_KERNELS_CPU_FORESTS_KEYED_TREES_H_
#define RUNNEL_KERNELS_CPU_FORESTS_KEYED_TREES_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common_runtime/formats/forest/forest.h"
#include "kernels/cpu/forests/examples.h"

namespace runnel {

// A forest's splits in a form that needs no branch. An example is first encoded as a row of integer
// *keys*, after which a split of nearly any kind is `(keys[column] & mask) > threshold`:
//
// - A number's key orders as the number does. A missing one is the least or the greatest key.
// - A feature of few categories has a bit for each in one key, and the mask selects some.
// - One of more has a bit for each split that tests it, from a table with a row for each category.
//
// The other splits are *irregular*: the oblique ones, and those whose table would be too large.
class KeyedTrees {
 public:
  // A link to a split is its index, and one to a leaf is the complement of its number.
  struct Split {
    bool is_regular() const { return column >= 0; }

    int32_t column;  // For an irregular split, the complement of the index of its node.
    int32_t mask, threshold;
    int32_t children[2];  // The negative, then the positive.
  };

  struct Tree {
    int32_t root;
    int32_t end;  // Its splits are in preorder from the root to here.
  };

  // Of the forest's nodes, this keeps only the irregular splits.
  explicit KeyedTrees(Forest forest);

  const Forest& forest() const { return forest_; }
  const std::vector<Split>& splits() const { return splits_; }
  const std::vector<Tree>& trees() const { return trees_; }
  int32_t columns() const { return columns_; }
  // How many splits an example would meet in all the trees if they were balanced.
  double path_length() const { return path_length_; }
  // Whether any irregular split is not oblique.
  bool has_irregular_categories() const { return has_irregular_categories_; }
  size_t bytes() const;

  // Writes the keys of `count` examples from `first` on.
  void Encode(const Examples& examples, int64_t first, int count, int32_t* keys,
              int64_t example_stride, int64_t column_stride) const;

 private:
  struct NumberColumn {
    int32_t column, feature, missing_key;
  };

  // Row c + 1 has the keys of category c. Those of a set are the union of its items' rows.
  struct Table {
    int32_t first_column, feature, width;
    bool has_bit_for_each_category;
    int32_t splits = 0;  // That have been given a bit.
    std::vector<int32_t> rows = {};
  };

  // Returns the index of each feature's table, or -1.
  std::vector<int32_t> AddTables();
  Split NumberSplit(const Forest::Node& node, int32_t& column);
  Split TableSplit(const Forest::Node& node, Table& table) const;

  Forest forest_;
  std::vector<Split> splits_;
  std::vector<Tree> trees_;
  std::vector<NumberColumn> numbers_;
  std::vector<Table> tables_;
  int32_t columns_ = 0;
  double path_length_ = 0;
  bool has_irregular_categories_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FORESTS_KEYED_TREES_H_
