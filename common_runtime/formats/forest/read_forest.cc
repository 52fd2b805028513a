#include "common_runtime/formats/forest/read_forest.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common_runtime/formats/compression.h"
#include "common_runtime/formats/forest/columns.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/forest.pb.h"

namespace runnel {

namespace {

using Link = Forest::Link;
using ReadFunction = absl::FunctionRef<absl::StatusOr<std::string>(const std::string&)>;

enum Task : uint8_t {
  kClassification = 1,
  kRegression = 2,
  kCategoricalUplift = 4,
  kNumericalUplift = 5,
};

enum Loss : uint8_t {
  kBinomial = 1,
  kMultinomial = 3,
  kBinaryFocal = 6,
  kPoisson = 7,
  kLastKnownLoss = 10,
};

// The mean depth at which a random tree isolates one of so many examples.
float ExpectedDepth(int64_t examples) {
  if (examples <= 2) return examples == 2 ? 1 : 0;
  const auto n = static_cast<float>(examples);
  return 2 * (std::log(n - 1) + std::numbers::egamma_v<float>)-2 * (n - 1) / n;
}

// Visits the records of a "blob sequence": a header of 8 bytes, and then records that each follow
// their length. From version 1 on, all after the header may be compressed.
absl::Status ForEachRecord(std::string_view file,
                           absl::FunctionRef<absl::Status(std::string_view)> visit) {
  constexpr size_t kHeaderBytes = 8, kLengthBytes = 4;
  if (file.size() < kHeaderBytes || !file.starts_with("BS"))
    return InvalidArgument("it is not a sequence of nodes");
  const auto byte = [](std::string_view bytes, int i) { return static_cast<uint8_t>(bytes[i]); };
  const int version = byte(file, 2) | byte(file, 3) << 8,
            compression = version == 0 ? 0 : byte(file, 4);
  if (version > 1 || compression > 1)
    return Unimplemented("its version %d or compression %d is unknown", version, compression);
  std::string_view rest = file.substr(kHeaderBytes);
  std::string inflated;
  if (compression == 1) {
    ASSIGN_OR_RETURN(inflated, InflateGzip(rest));
    rest = inflated;
  }
  while (!rest.empty()) {
    if (rest.size() < kLengthBytes) return InvalidArgument("it is cut short");
    size_t length = 0;
    for (int i = kLengthBytes - 1; i >= 0; --i) length = length << 8 | byte(rest, i);
    rest.remove_prefix(kLengthBytes);
    if (length > rest.size()) return InvalidArgument("it is cut short");
    RETURN_IF_ERROR(visit(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  return absl::OkStatus();
}

class Reader {
 public:
  Reader(const std::string& prefix, ReadFunction read) : prefix_(prefix), read_(read) {}

  absl::StatusOr<Forest> Read() && {
    RETURN_IF_ERROR(ReadHeader("header.pb", model_));
    RETURN_IF_ERROR(ReadHeader("data_spec.pb", spec_));
    ForestColumns columns(spec_, forest_);
    for (const int32_t column : model_.input_columns())
      RETURN_IF_ERROR(About("header.pb", columns.AddFeature(column)));
    forest_.labels = {""};
    if (model_.task() == kClassification) {
      absl::StatusOr<std::vector<std::string>> names = columns.ClassNames(model_.label_column());
      RETURN_IF_ERROR(About("header.pb", names.status()));
      forest_.labels = *std::move(names);
    }
    RETURN_IF_ERROR(ReadModel(columns));
    return std::move(forest_);
  }

 private:
  // Adds the values of a leaf at some depth of the last tree.
  using LeafFunction = absl::FunctionRef<absl::Status(const proto::ForestNode&, int32_t)>;

  // A split whose positive subtree has not begun.
  struct OpenSplit {
    int32_t node, depth;
  };

  absl::Status About(std::string_view file, const absl::Status& status) const {
    return WithContext(status, absl::StrCat("forest file '", prefix_, file,
                                            "' cannot be used; copy or export the model again"));
  }

  absl::Status ReadHeader(std::string_view file, google::protobuf::MessageLite& message) const {
    ASSIGN_OR_RETURN(const std::string bytes, read_(absl::StrCat(prefix_, file)));
    return About(file, ParseBinary(bytes, "it", message));
  }

  absl::Status ReadModel(ForestColumns& columns) {
    if (model_.name() == "GRADIENT_BOOSTED_TREES") return ReadBoostedTrees(columns);
    if (model_.name() == "RANDOM_FOREST") return ReadRandomForest(columns);
    if (model_.name() == "ISOLATION_FOREST") return ReadIsolationForest(columns);
    return About("header.pb", InvalidArgument("its model '%s' is not a known kind of forest",
                                              absl::CHexEscape(model_.name())));
  }

  absl::Status AddLeaf(int32_t target, float value) {
    forest_.leaf_targets.push_back(target);
    forest_.leaf_values.push_back(value);
    return absl::OkStatus();
  }

  absl::Status AddValueLeaf(const proto::ForestNode& leaf, int32_t target, float divisor) {
    if (!leaf.has_regressor()) return InvalidArgument("a leaf has no value");
    return AddLeaf(target, leaf.regressor().value() / divisor);
  }

  absl::Status ChooseLink(const proto::BoostedTreesHeader& header) {
    const int32_t loss = header.loss();
    if (loss < 1 || loss > kLastKnownLoss) return Unimplemented("its loss %d is unknown", loss);
    const bool is_binary = loss == kBinomial || loss == kBinaryFocal;
    const int64_t classes = std::ssize(forest_.labels), scores = is_binary ? 1 : classes;
    if ((is_binary || loss == kMultinomial) != (model_.task() == kClassification) ||
        (is_binary && classes != 2) || header.trees_per_iteration() != scores ||
        header.initial_predictions_size() != scores) {
      return InvalidArgument("its loss %d and %d trees an iteration do not suit %d outputs", loss,
                             header.trees_per_iteration(), classes);
    }
    forest_.initial_scores.assign(header.initial_predictions().begin(),
                                  header.initial_predictions().end());
    if (header.outputs_logits()) {
      if (is_binary) forest_.labels = {"logit"};
    } else if (loss == kPoisson) {
      forest_.link = Link::kExp;
    } else if (model_.task() == kClassification) {
      forest_.link = is_binary ? Link::kSigmoid : Link::kSoftmax;
    }
    return absl::OkStatus();
  }

  absl::Status ReadBoostedTrees(ForestColumns& columns) {
    constexpr std::string_view kFile = "gradient_boosted_trees_header.pb";
    proto::BoostedTreesHeader header;
    RETURN_IF_ERROR(ReadHeader(kFile, header));
    RETURN_IF_ERROR(About(kFile, ChooseLink(header)));
    return ReadTrees(kFile, header, columns, [&](const proto::ForestNode& leaf, int32_t /*depth*/) {
      const size_t score = (forest_.trees.size() - 1) % forest_.initial_scores.size();
      return AddValueLeaf(leaf, static_cast<int32_t>(score), 1);
    });
  }

  // With two classes, only the second has a score.
  absl::Status AddClassLeaf(const proto::ForestNode::Classifier& leaf,
                            const proto::RandomForestHeader& header) {
    const int64_t classes = std::ssize(forest_.labels);
    const int first_scored = forest_.link == Link::kComplement ? 2 : 1;
    if (header.winner_takes_all()) {
      if (leaf.top_class() < 0 || leaf.top_class() > classes)
        return InvalidArgument("a leaf votes for class %d of only %d", leaf.top_class(), classes);
      if (leaf.top_class() < first_scored) return AddLeaf(0, 0);
      return AddLeaf(leaf.top_class() - first_scored, 1 / static_cast<float>(header.trees()));
    }
    const auto& counts = leaf.distribution().counts();
    if (counts.size() != classes + 1) return InvalidArgument("a leaf lacks a count for each class");
    const double total = leaf.distribution().sum() * static_cast<double>(header.trees());
    forest_.leaf_targets.push_back(0);
    for (int i = first_scored; i < counts.size(); ++i)
      forest_.leaf_values.push_back(static_cast<float>(counts[i] / total));
    return absl::OkStatus();
  }

  absl::Status AddUpliftLeaf(const proto::ForestNode::Uplift& leaf, float trees) {
    if (leaf.effects_size() != forest_.leaf_width)
      return InvalidArgument("a leaf lacks an effect for each treatment");
    forest_.leaf_targets.push_back(0);
    for (const float effect : leaf.effects()) forest_.leaf_values.push_back(effect / trees);
    return absl::OkStatus();
  }

  absl::Status ChooseOutputs(const proto::RandomForestHeader& header,
                             const ForestColumns& columns) {
    const int32_t task = model_.task();
    if (task == kCategoricalUplift || task == kNumericalUplift) {
      // The first treatment is the control, against which the others have their effects.
      ASSIGN_OR_RETURN(const auto treatments, columns.ClassNames(model_.treatment_column()));
      if (treatments.size() < 2) return InvalidArgument("it has no treatment but the control");
      forest_.labels.resize(treatments.size() - 1);
    } else if (task == kClassification) {
      forest_.link = forest_.labels.size() == 2 ? Link::kComplement : Link::kClamp;
    } else if (task != kRegression) {
      return Unimplemented("its task %d is unknown for a random forest", task);
    }
    forest_.initial_scores.resize(forest_.link == Link::kComplement ? 1 : forest_.labels.size());
    if (task != kClassification || !header.winner_takes_all())
      forest_.leaf_width = static_cast<int32_t>(forest_.initial_scores.size());
    return absl::OkStatus();
  }

  absl::Status ReadRandomForest(ForestColumns& columns) {
    constexpr std::string_view kFile = "random_forest_header.pb";
    proto::RandomForestHeader header;
    RETURN_IF_ERROR(ReadHeader(kFile, header));
    RETURN_IF_ERROR(About("header.pb", ChooseOutputs(header, columns)));
    const auto trees = static_cast<float>(header.trees());
    return ReadTrees(kFile, header, columns, [&](const proto::ForestNode& leaf, int32_t /*depth*/) {
      if (model_.task() == kClassification) return AddClassLeaf(leaf.classifier(), header);
      if (model_.task() == kRegression) return AddValueLeaf(leaf, 0, trees);
      return AddUpliftLeaf(leaf.uplift(), trees);
    });
  }

  absl::Status ReadIsolationForest(ForestColumns& columns) {
    constexpr std::string_view kFile = "isolation_forest_header.pb";
    proto::IsolationForestHeader header;
    RETURN_IF_ERROR(ReadHeader(kFile, header));
    forest_.labels = {""};
    forest_.initial_scores = {0};
    forest_.link = Link::kAnomaly;
    forest_.expected_depth = ExpectedDepth(header.examples_per_tree());
    return ReadTrees(kFile, header, columns, [&](const proto::ForestNode& leaf, int32_t depth) {
      return AddLeaf(0, (static_cast<float>(depth) + ExpectedDepth(leaf.anomaly().examples())) /
                            static_cast<float>(header.trees()));
    });
  }

  absl::Status AddNode(const proto::ForestNode& node, ForestColumns& columns,
                       LeafFunction add_leaf) {
    if (forest_.nodes.size() == std::numeric_limits<int32_t>::max())
      return ResourceExhausted("it has over 2^31 nodes");
    const auto index = static_cast<int32_t>(forest_.nodes.size()),
               leaves = static_cast<int32_t>(forest_.leaf_targets.size());
    int32_t depth = 0;
    if (open_.empty()) {
      forest_.trees.push_back({.root = index, .first_leaf = leaves});
    } else {
      depth = open_.back().depth + 1;
      if (open_.back().node != index - 1) {
        forest_.nodes[open_.back().node].positive = index;
        open_.pop_back();
      }
    }
    if (!node.has_condition()) {
      forest_.nodes.push_back({.positive = leaves});
      return add_leaf(node, depth);
    }
    ASSIGN_OR_RETURN(forest_.nodes.emplace_back(), columns.AddSplit(node.condition()));
    open_.push_back({index, depth});
    return absl::OkStatus();
  }

  template <typename Header>
  absl::Status ReadTrees(std::string_view header_file, const Header& header, ForestColumns& columns,
                         LeafFunction add_leaf) {
    if (header.node_format() != "BLOB_SEQUENCE" && header.node_format() != "BLOB_SEQUENCE_GZIP") {
      return About(header_file, InvalidArgument("its nodes are in the unknown format '%s'",
                                                absl::CHexEscape(header.node_format())));
    }
    proto::ForestNode node;
    const auto add = [&](std::string_view record) {
      RETURN_IF_ERROR(ParseBinary(record, "a record", node));
      return AddNode(node, columns, add_leaf);
    };
    std::string file(header_file);
    for (int32_t shard = 0; shard < header.shards(); ++shard) {
      file = absl::StrFormat("nodes-%05d-of-%05d", shard, header.shards());
      ASSIGN_OR_RETURN(const std::string bytes, read_(prefix_ + file));
      RETURN_IF_ERROR(About(file, ForEachRecord(bytes, add)));
    }
    const int64_t whole = std::ssize(forest_.trees) - (open_.empty() ? 0 : 1);
    if (open_.empty() && whole == header.trees()) return absl::OkStatus();
    return About(file, InvalidArgument("the nodes make %d whole trees%s, but the header has %d",
                                       whole, open_.empty() ? "" : " and a part", header.trees()));
  }

  const std::string& prefix_;
  const ReadFunction read_;
  proto::ForestModel model_;
  proto::ForestColumns spec_;
  Forest forest_;
  std::vector<OpenSplit> open_;
};

}  // namespace

absl::StatusOr<Forest> ReadForest(const std::string& prefix, ReadFunction read) {
  return Reader(prefix, read).Read();
}

}  // namespace runnel
