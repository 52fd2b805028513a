#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_FOREST_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_FOREST_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace runnel {

// A decision forest of any kind, reduced to one form: each tree leads an example to a leaf, the
// leaves add their values to its scores, and a link function turns those into the prediction.
struct Forest {
  // The inference ops take the features of each kind in a tensor of their own.
  enum Kind : uint8_t { kNumerical, kBoolean, kCategorical, kCategoricalSet, kKinds };
  static constexpr int32_t kMissingCategory = -1;

  struct Feature {
    Kind kind;
    // The position counts among the features of the same kind.
    int32_t position;
    int32_t categories = 0;  // Category 0 stands for all that training did not see.
    // The mean or the most frequent value in training. A boolean is the number 0 or 1.
    float usual_number = 0;
    int32_t usual_category = 0;
  };

  enum class Test : uint8_t {
    kLeaf,
    kIsMissing,
    kAtLeast,   // The feature is at least the threshold.
    kOblique,   // A weighted sum of `terms` is at least the threshold.
    kInBitmap,  // The feature, or any item of it, is in a bitmap in `sets`.
    // The feature, or any item of it, is in a sorted list in `sets`.
    kInList,
  };

  // Nodes are in preorder, so a split's negative child is the node after it.
  struct Node {
    Test test = Test::kLeaf;
    bool if_missing = false;  // The outcome of the test for a missing value.
    int32_t feature = 0;
    float threshold = 0;
    int32_t positive = 0;        // The index of the positive child, or a leaf's own number.
    int32_t begin = 0, end = 0;  // A range of `terms` or of `sets`.
  };

  struct Term {
    int32_t feature;
    float weight;
    // The replacement stands in for a missing value. If it is NaN too, the node's `if_missing`
    // decides.
    float replacement;
  };

  struct Tree {
    int32_t root;
    int32_t first_leaf;
  };

  enum class Link : uint8_t {
    kIdentity,
    kClamp,       // The scores are probabilities, but for rounding.
    kComplement,  // The one score is the probability of the second of two classes.
    kSigmoid,     // The one score is its logit.
    kSoftmax,
    kExp,
    kAnomaly,  // The score is a mean depth, to compare with `expected_depth`.
  };

  std::span<const Term> TermsOf(const Node& node) const {
    return {terms.data() + node.begin, terms.data() + node.end};
  }
  std::span<const uint32_t> SetOf(const Node& node) const {
    return {sets.data() + node.begin, sets.data() + node.end};
  }

  // The outcomes of a split for one value of its feature. A missing number is NaN.
  static bool Holds(const Node& node, float number);
  bool Holds(const Node& node, int32_t category) const;

  // Treats missing values as the fast engines of Yggdrasil Decision Forests do, which serve every
  // output but leaf indices. Those engines substitute a feature's usual value, whatever an oblique
  // split or a split below it says.
  void ImputeAsFastEngines();

  std::vector<Feature> features;
  std::array<int32_t, kKinds> features_of_kind = {};
  std::vector<Tree> trees;
  std::vector<Node> nodes;
  std::vector<Term> terms;
  std::vector<uint32_t> sets;

  // Leaves are numbered through all trees. Each has `leaf_width` values, which it adds to the
  // scores from its entry of `leaf_targets` on.
  int32_t leaf_width = 1;
  std::vector<float> leaf_values;
  std::vector<int32_t> leaf_targets;
  std::vector<float> initial_scores;
  Link link = Link::kIdentity;
  float expected_depth = 0;
  std::vector<std::string> labels;  // One for each column of a prediction.
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_FOREST_H_
