#include "testing/forest_files.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "framework/proto/forest.pb.h"
#include "testing/message_bytes.h"

namespace runnel {

namespace {

constexpr std::string_view kColumns = R"(
  columns { type: 4 categorical { count: 3 items { key: "yes" value { index: 2 } }
                                           items { key: "no" value { index: 1 } } } }
  columns { type: 4 categorical { count: 4 is_integerized: true } }
  columns { type: 1 name: "x" numerical { mean: 1 } }
  columns { type: 1 name: "y" numerical { mean: -1 } }
  columns { type: 9 name: "binned" discretized { boundaries: [0, 1] } }
  columns { type: 7 name: "flag" boolean { true_count: 2 false_count: 1 } }
  columns { type: 4 name: "few" categorical { count: 5 most_frequent: 2 } }
  columns { type: 4 name: "many" categorical { count: 100 } }
  columns { type: 4 name: "identifier" categorical { count: 1000000000 } }
  columns { type: 5 name: "words" categorical { count: 50 } })";

std::string RandomCondition(bool tests_column_8, std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto number = [&] { return 0.5 * (below(9) - 4); };
  const int column = 2 + below(8);
  std::string test;
  if (column == 8 && tests_column_8) {
    test = absl::StrCat("in_list { elements: [999999999, ", below(100), ", 7] }");
  } else if (column == 8) {
    const double first = number(), second = number(), threshold = number();
    test =
        absl::StrCat("oblique { columns: [3, 2] weights: [", first, ", ", second,
                     "] threshold: ", threshold, below(2) == 0 ? " replacements: [2, 0]" : "", "}");
  } else if (below(8) == 0) {
    test = "is_missing {}";
  } else if (column <= 3) {
    test = absl::StrCat("higher { threshold: ", number(), " }");
  } else if (column == 4) {
    test = absl::StrCat("discretized_higher { bin: ", 1 + below(2), " }");
  } else if (column == 5) {
    test = "is_true {}";
  } else if (below(2) == 0) {
    const int first = below(5), second = below(50);
    test = absl::StrCat("in_list { elements: [", first, ", ", second, "] }");
  } else {
    for (int bytes = 1 + below(14); bytes > 0; --bytes)
      absl::StrAppendFormat(&test, "\\%03o", below(256));
    test = absl::StrCat("in_bitmap { bitmap: '", test, "' }");
  }
  return absl::StrCat("condition { column: ", column, " if_missing: ", below(2), " test { ", test,
                      " } }");
}

void AddRandomTree(int max_depth, bool tests_column_8, std::mt19937& random,
                   std::vector<std::string>& nodes) {
  if (max_depth == 0 || random() % 8 == 0) {
    const int value = static_cast<int>(random() % 64);
    nodes.push_back(absl::StrFormat(
        "regressor { value: %d } anomaly { examples: %d } classifier { top_class: %d "
        "distribution { counts: [0, 1, %d, %d] sum: 64 } }",
        value - 32, value, 1 + value % 3, value, 63 - value));
    return;
  }
  nodes.push_back(RandomCondition(tests_column_8, random));
  for (int child = 0; child < 2; ++child)
    AddRandomTree(max_depth - 1, tests_column_8, random, nodes);
}

}  // namespace

ForestFiles MakeForestFiles(const ForestText& text) {
  const std::string header = text.header + " shards: 1 node_format: 'BLOB_SEQUENCE'";
  std::string nodes("BS\0\0\0\0\0\0", 8);
  for (const std::string& node : text.nodes) {
    const std::string record = MessageBytes<proto::ForestNode>(node);
    for (int shift = 0; shift < 32; shift += 8) nodes += static_cast<char>(record.size() >> shift);
    nodes += record;
  }
  return {{"header.pb",
           MessageBytes<proto::ForestModel>(absl::StrCat(
               "name: '", text.kind, "' input_columns: [2, 3, 4, 5, 6, 7, 8, 9] ", text.model))},
          {"data_spec.pb", MessageBytes<proto::ForestColumns>(kColumns)},
          {absl::AsciiStrToLower(text.kind) + "_header.pb",
           text.kind == "RANDOM_FOREST"      ? MessageBytes<proto::RandomForestHeader>(header)
           : text.kind == "ISOLATION_FOREST" ? MessageBytes<proto::IsolationForestHeader>(header)
                                             : MessageBytes<proto::BoostedTreesHeader>(header)},
          {"nodes-00000-of-00001", nodes}};
}

std::vector<std::string> RandomTrees(int trees, int max_depth, bool tests_column_8,
                                     std::mt19937& random) {
  std::vector<std::string> nodes;
  for (int tree = 0; tree < trees; ++tree) AddRandomTree(max_depth, tests_column_8, random, nodes);
  return nodes;
}

}  // namespace runnel
