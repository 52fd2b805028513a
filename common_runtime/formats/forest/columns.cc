#include "common_runtime/formats/forest/columns.h"

#include <algorithm>
#include <limits>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

using Test = Forest::Test;
using FileTest = proto::ForestNode::Test;

enum ColumnType : uint8_t {
  kNumerical = 1,
  kCategorical = 4,
  kCategoricalSet = 5,
  kBoolean = 7,
  kDiscretized = 9,
};

constexpr int64_t kMaxIndex = std::numeric_limits<int32_t>::max();
constexpr int64_t kMaxClasses = 1 << 20;
// A list of categories below this becomes a bitmap, which is quicker to test.
constexpr int32_t kMaxBitmapCategory = 4096;

bool Suits(FileTest::KindCase test, int32_t type) {
  switch (test) {
    case FileTest::kHigher:
      return type == kNumerical;
    case FileTest::kDiscretizedHigher:
      return type == kDiscretized;
    case FileTest::kIsTrue:
      return type == kBoolean;
    case FileTest::kInList:
    case FileTest::kInBitmap:
      return type == kCategorical || type == kCategoricalSet;
    default:
      return test == FileTest::kIsMissing;
  }
}

}  // namespace

absl::StatusOr<const proto::ForestColumns::Column*> ForestColumns::Find(int32_t column) const {
  if (column >= 0 && column < spec_.columns_size()) return &spec_.columns(column);
  return InvalidArgument("it names column %d of only %d", column, spec_.columns_size());
}

absl::StatusOr<int32_t> ForestColumns::FeatureOf(int32_t column) const {
  RETURN_IF_ERROR(Find(column).status());
  if (feature_of_[column] != kNoFeature) return feature_of_[column];
  return InvalidArgument("a split tests column %d, which is not an input", column);
}

absl::Status ForestColumns::AddFeature(int32_t column) {
  ASSIGN_OR_RETURN(const auto* spec, Find(column));
  Forest::Feature feature = {};
  switch (spec->type()) {
    case kNumerical:
    case kDiscretized:
      feature.kind = Forest::kNumerical;
      feature.usual_number = static_cast<float>(spec->numerical().mean());
      break;
    case kBoolean:
      feature.kind = Forest::kBoolean;
      feature.usual_number = spec->boolean().true_count() >= spec->boolean().false_count() ? 1 : 0;
      break;
    case kCategorical:
    case kCategoricalSet: {
      const int64_t count = spec->categorical().count(),
                    usual = spec->categorical().most_frequent();
      if (count < 0 || count > kMaxIndex)
        return InvalidArgument("column %d has %d categories", column, count);
      feature.kind = spec->type() == kCategorical ? Forest::kCategorical : Forest::kCategoricalSet;
      feature.categories = std::max(static_cast<int32_t>(count), 1);
      feature.usual_category = usual > 0 && usual < count ? static_cast<int32_t>(usual) : 0;
      break;
    }
    default:
      return Unimplemented("feature '%s' is of type %d, which the SimpleML ops have no input for",
                           absl::CHexEscape(spec->name()), spec->type());
  }
  feature.position = forest_.features_of_kind[feature.kind]++;
  feature_of_[column] = static_cast<int32_t>(forest_.features.size());
  forest_.features.push_back(feature);
  return absl::OkStatus();
}

absl::StatusOr<Forest::Node> ForestColumns::AddOblique(
    const proto::ForestNode::Condition& condition) {
  const proto::ForestNode::Oblique& oblique = condition.test().oblique();
  const int count = oblique.columns_size();
  const bool replaces = !oblique.replacements().empty();
  if (oblique.weights_size() != count || (replaces && oblique.replacements_size() != count))
    return InvalidArgument("an oblique split lacks a weight or a replacement for each feature");
  if (std::ssize(forest_.terms) + count > kMaxIndex)
    return ResourceExhausted("its oblique splits have over 2^31 terms");
  const auto begin = static_cast<int32_t>(forest_.terms.size());
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const int32_t feature, FeatureOf(oblique.columns(i)));
    if (forest_.features[feature].kind != Forest::kNumerical)
      return InvalidArgument("an oblique split weighs column %d, which is not numerical",
                             oblique.columns(i));
    forest_.terms.push_back(
        {feature, oblique.weights(i),
         replaces ? oblique.replacements(i) : std::numeric_limits<float>::quiet_NaN()});
  }
  return Forest::Node{.test = Test::kOblique,
                      .if_missing = !replaces && condition.if_missing(),
                      .threshold = oblique.threshold(),
                      .begin = begin,
                      .end = begin + count};
}

absl::Status ForestColumns::AddCategories(const FileTest& test, Forest::Node& node) {
  std::vector<uint32_t>& sets = forest_.sets;
  const size_t begin = sets.size();
  node.test = Test::kInBitmap;
  if (test.has_in_bitmap()) {
    const std::string& bytes = test.in_bitmap().bitmap();
    sets.resize(begin + (bytes.size() + 3) / 4);
    for (size_t i = 0; i < bytes.size(); ++i)
      sets[begin + i / 4] |= uint32_t{static_cast<uint8_t>(bytes[i])} << (i % 4 * 8);
  } else if (const auto& list = test.in_list().elements(); !list.empty()) {
    const auto [least, most] = std::ranges::minmax(list);
    if (least < 0) return InvalidArgument("a split tests for category %d", least);
    if (most < kMaxBitmapCategory) {
      sets.resize(begin + most / 32 + 1);
      for (const int32_t category : list) sets[begin + category / 32] |= 1U << category % 32;
    } else {
      node.test = Test::kInList;
      sets.insert(sets.end(), list.begin(), list.end());
      std::ranges::sort(std::span(sets).subspan(begin));
    }
  }
  if (std::ssize(sets) > kMaxIndex) return ResourceExhausted("its sets take over 8 GiB");
  node.begin = static_cast<int32_t>(begin);
  node.end = static_cast<int32_t>(sets.size());
  return absl::OkStatus();
}

absl::StatusOr<Forest::Node> ForestColumns::AddSplit(
    const proto::ForestNode::Condition& condition) {
  const FileTest& test = condition.test();
  if (test.has_oblique()) return AddOblique(condition);
  Forest::Node node = {.test = Test::kAtLeast, .if_missing = condition.if_missing()};
  ASSIGN_OR_RETURN(node.feature, FeatureOf(condition.column()));
  const proto::ForestColumns::Column& column = spec_.columns(condition.column());
  if (!Suits(test.kind_case(), column.type())) {
    return InvalidArgument("a split has an unknown test, or one that does not suit feature '%s'",
                           absl::CHexEscape(column.name()));
  }
  if (test.has_is_missing()) {
    node.test = Test::kIsMissing;
    node.if_missing = true;
  } else if (test.has_higher()) {
    node.threshold = test.higher().threshold();
  } else if (test.has_is_true()) {
    node.threshold = 1;
  } else if (test.has_discretized_higher()) {
    // A value lies in a bin, or above it, exactly when it reaches that bin's lower boundary.
    const int32_t bin = test.discretized_higher().bin();
    const auto& boundaries = column.discretized().boundaries();
    if (bin < 1 || bin > boundaries.size())
      return InvalidArgument("a split tests for bin %d of only %d", bin, boundaries.size() + 1);
    node.threshold = boundaries[bin - 1];
  } else {
    RETURN_IF_ERROR(AddCategories(test, node));
  }
  return node;
}

absl::StatusOr<std::vector<std::string>> ForestColumns::ClassNames(int32_t column) const {
  ASSIGN_OR_RETURN(const auto* spec, Find(column));
  const proto::ForestColumns::Categorical& classes = spec->categorical();
  if (classes.count() < 2 || classes.count() > kMaxClasses) {
    return InvalidArgument("column %d has %d categories, but labels need from 2 to 2^20", column,
                           classes.count());
  }
  std::vector<std::string> names;
  for (int64_t i = 1; i < classes.count(); ++i)
    names.push_back(classes.is_integerized() ? absl::StrCat(i) : absl::StrCat("NA(", i, ")"));
  if (classes.is_integerized()) return names;
  for (const auto& item : classes.items()) {
    const int64_t index = item.value().index();
    if (index >= 1 && index < classes.count()) names[index - 1] = item.key();
  }
  return names;
}

}  // namespace runnel
