#ifndef RUNNEL_TESTING_FOREST_FILES_H_
#define RUNNEL_TESTING_FOREST_FILES_H_

#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

// A forest's files, by name.
using ForestFiles = std::map<std::string, std::string>;

// The messages are text, in the terms of framework/proto/forest.proto. All forests have the columns
//   0  the classes no and yes          5  a boolean, which is usually true
//   1  the classes 1, 2 and 3          6  5 categories, of which 2 is the usual
//   2  a number, with a mean of 1      7  100 categories
//   3  a number, with a mean of -1     8  10^9 categories
//   4  a number in bins, cut at 0, 1   9  a set of 50 categories
// of which those from 2 on are the features.
struct ForestText {
  std::string_view kind;   // Such as RANDOM_FOREST.
  std::string_view model;  // The task and its column.
  std::string header;      // The kind's own, but for the format of the nodes.
  std::vector<std::string> nodes;
};

ForestFiles MakeForestFiles(const ForestText& text);

// The nodes of trees with splits of every kind, and with leaves that suit any forest of one score
// or of three classes. Thresholds and weights are multiples of a half, from -2 to 2.
std::vector<std::string> RandomTrees(int trees, int max_depth, bool tests_column_8,
                                     std::mt19937& random);

}  // namespace runnel

#endif  // RUNNEL_TESTING_FOREST_FILES_H_
