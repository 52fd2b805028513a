#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/proto/scann.pb.h"
#include "kernels/cpu/retrieval/scann_index.h"
#include "testing/each_isa.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/message_bytes.h"
#include "testing/scann_parts.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using Vectors = std::vector<std::vector<float>>;
using Outcome = absl::StatusOr<std::vector<Tensor>>;

constexpr int kNeighbors = 5, kLeavesToSearch = 2;

std::string Config(bool is_dot, std::string_view rest, std::string_view tree = "") {
  const std::string measure = absl::StrCat(
      "{ distance_measure: '", is_dot ? "DotProductDistance" : "SquaredL2Distance", "' }");
  return absl::StrCat("num_neighbors: ", kNeighbors, " distance_measure ", measure, rest,
                      " partitioning { query_tokenization_distance_override ", measure, tree,
                      " query_spilling { spilling_type: FIXED_NUMBER_OF_CENTERS ",
                      "max_spill_centers: ", kLeavesToSearch, " } }");
}

// `effort` is the numbers of neighbors, candidates and leaves.
Outcome Search(const ScannIndex::Parts& parts, const Tensor& queries,
               const ScannIndex::Effort& effort = {}) {
  std::string text;
  for (int i = 0; i < ScannIndex::kParts; ++i)
    absl::StrAppend(&text, "p", i, " = Arg ", parts[i].dtype(), "\n");
  absl::StrAppend(&text, "q = Arg float32\nn = Const int32[]{", effort.neighbors,
                  "}\nc = Const int32[]{", effort.candidates, "}\nl = Const int32[]{",
                  effort.leaves, "}\nno = Const bool[]{false}\n",
                  "index = Scann>TensorsToScann(p8, p0, p1, p2, p3, p4, p5, p6, p7)\n",
                  queries.rank() == 1 ? "y = Scann>ScannSearch(index, q, n, c, l)"
                                      : "y = Scann>ScannSearchBatched(index, q, n, c, l, no)",
                  "\nreturn y, y:1");
  std::vector<Tensor> inputs(parts.begin(), parts.end());
  inputs.push_back(queries);
  return TestModel(text).Run(inputs);
}

Tensor Queries(int64_t count, int64_t dimensions, std::mt19937& random) {
  Tensor queries = Tensor::Allocate(DataType::kFloat32, {count, dimensions}).value();
  for (float& x : queries.flat<float>()) x = static_cast<float>(random() % 21) - 10;
  return queries;
}

float Distance(bool is_dot, const float* query, const std::vector<float>& point) {
  float sum = 0;
  for (size_t i = 0; i < point.size(); ++i)
    sum += is_dot ? -query[i] * point[i] : (query[i] - point[i]) * (query[i] - point[i]);
  return sum;
}

std::vector<Neighbor> ByDistance(bool is_dot, const float* query, const Vectors& points) {
  std::vector<Neighbor> all;
  for (const std::vector<float>& point : points)
    all.push_back({Distance(is_dot, query, point), static_cast<int32_t>(all.size())});
  std::sort(all.begin(), all.end());
  return all;
}

// Expects each query's true neighbors among the points of its nearest leaves.
void ExpectExact(bool is_dot, const RandomScannIndex& index, const Tensor& queries) {
  const Outcome found = Search(index.parts, queries);
  ASSERT_OK(found);
  ASSERT_EQ((*found)[0].shape(), (Shape{queries.dim(0), kNeighbors}));
  for (int64_t i = 0; i < queries.dim(0); ++i) {
    const float* const query = queries.data<float>() + i * queries.dim(1);
    std::vector<Neighbor> want = ByDistance(is_dot, query, index.points),
                          leaves = ByDistance(is_dot, query, index.centers);
    std::erase_if(want, [&](Neighbor point) {
      return !leaves.empty() &&
             std::none_of(leaves.begin(), leaves.begin() + kLeavesToSearch, [&](Neighbor leaf) {
               return leaf.index == index.parts[ScannIndex::kLeafOfPoint].IntAt(point.index);
             });
    });
    for (int j = 0; j < kNeighbors; ++j) {
      EXPECT_EQ((*found)[0].IntAt(i * kNeighbors + j), want[j].index);
      EXPECT_EQ((*found)[1].data<float>()[i * kNeighbors + j],
                (is_dot ? -1 : 1) * want[j].distance);
    }
  }
}

TEST(ScannTest, EachWayToScoreFindsTheNeighborsInTheNearestLeaves) {
  struct Way {
    const char* config;
    int codes;
    bool residual = false;
  };
  std::mt19937 random(1);
  ForEachIsa([&] {
    for (const Way way : std::initializer_list<Way>{
             {"", 0},
             {" brute_force { fixed_point { enabled: true } }", 0},
             {" hash { asymmetric_hash { lookup_type: FLOAT } }", 200},
             {" hash { asymmetric_hash { use_residual_quantization: true } }", 16, true},
             {" hash { asymmetric_hash { lookup_type: INT8 } }"
              " exact_reordering { approx_num_neighbors: 30 fixed_point { enabled: true } }",
              256},
             {" hash { asymmetric_hash { lookup_type: INT8_LUT16 } }"
              " exact_reordering { approx_num_neighbors: 30 }",
              16}}) {
      for (const bool is_dot : {true, false}) {
        for (const int64_t leaves : {0, 19}) {
          if (way.residual && (!is_dot || leaves == 0)) continue;
          SCOPED_TRACE(absl::StrCat(way.config, " dot ", is_dot, " leaves ", leaves));
          const int64_t dimensions = 1 + 2 * (1 + random() % 20);
          const RandomScannIndex index(Config(is_dot, way.config),
                                       {.dimensions = dimensions,
                                        .leaves = leaves,
                                        .codes = way.codes,
                                        .residual = way.residual},
                                       random);
          for (const int64_t count : {1, 18})
            ExpectExact(is_dot, index, Queries(count, dimensions, random));
        }
      }
    }
  });
}

// More than 256 blocks overflow a sum of 16 bits.
TEST(ScannTest, PackedCodesGiveTheDistancesOfPlainOnes) {
  std::mt19937 random(2);
  for (const int64_t dimensions : {5, 1100}) {
    const RandomScannIndex packed(
        Config(false, " hash { asymmetric_hash { lookup_type: INT8_LUT16 } }"),
        {.points = 150, .dimensions = dimensions, .leaves = 3, .codes = 16}, random);
    // One more center, which repeats another, changes no distance and rules out packing.
    proto::ScannCodebook codebook;
    ASSERT_TRUE(
        codebook.ParseFromString(packed.parts[ScannIndex::kCodebook].scalar<std::string>()));
    for (auto& block : *codebook.mutable_blocks()) *block.add_centers() = block.centers(0);
    ScannIndex::Parts plain = packed.parts;
    plain[ScannIndex::kCodebook] = Tensor::Of<std::string>({1}, {codebook.SerializeAsString()});
    const Tensor queries = Queries(3, dimensions, random);
    const Outcome want = Search(plain, queries, {.neighbors = 20});
    ASSERT_OK(want);
    ForEachIsa([&] {
      EXPECT_EQ(Difference(Search(packed.parts, queries, {.neighbors = 20}), want, 1e-6), "");
    });
  }
}

// The points (0, 0), (1, 0) and (0, 4), of which the last has a leaf of its own.
ScannIndex::Parts ThreePoints(std::string_view config, std::string_view partitioner) {
  const auto message = [](const std::string& bytes) {
    return Tensor::Of<std::string>({1}, {bytes});
  };
  return {message(MessageBytes<proto::ScannConfig>(config)),
          message(MessageBytes<proto::ScannPartitioner>(partitioner)),
          ParseTensor("int32[3]{0,0,1}"),
          ParseTensor("string[]"),
          ParseTensor("uint8[]"),
          ParseTensor("int8[]"),
          ParseTensor("float32[]"),
          ParseTensor("float32[]"),
          ParseTensor("float32[3,2]{0,0,1,0,0,4}")};
}

constexpr std::string_view kTwoLeaves =
    "leaves: 2 kmeans { tree { root { centers { floats: [0, 0] } centers { floats: [0, 4] } } } }";

std::string Text(const Outcome& found) {
  if (!found.ok()) return found.status().ToString();
  return absl::StrCat(PrintTensor((*found)[0]), " ", PrintTensor((*found)[1]));
}

TEST(ScannTest, PadsABatchToItsLongestResult) {
  for (const char* centers : {"FLOAT", "FIXED_POINT_INT8"}) {
    const ScannIndex::Parts parts = ThreePoints(
        absl::StrCat("partitioning { query_tokenization_type: ", centers, " }"), kTwoLeaves);
    EXPECT_EQ(Text(Search(parts, ParseTensor("float32[3,2]{1,0,0,3,nan,0}"))),
              "int32[3,2]{1 0 2 0 0 0} float32[3,2]{0 1 1 nan nan nan}");
    EXPECT_EQ(Text(Search(parts, ParseTensor("float32[2]{0,3}"), {.neighbors = 2, .leaves = 9})),
              "int32[2]{2 0} float32[2]{1 9}");
  }
}

TEST(ScannTest, ProjectsAQueryToFindItsLeaves) {
  const std::string leaves =
      "leaves: 2 kmeans { tree { root { centers { floats: 0 } centers { floats: 4 } } } }";
  const Tensor query = ParseTensor("float32[2]{0,3}");
  EXPECT_EQ(Text(Search(ThreePoints("partitioning { projection { projection_type: PCA } }",
                                    leaves + " rotation { rows { floats: [0, 1] } }"),
                        query)),
            "int32[1]{2} float32[1]{1}");
  EXPECT_EQ(
      Text(Search(ThreePoints("partitioning { projection { projection_type: TRUNCATE } }", leaves),
                  query)),
      "int32[2]{0 1} float32[2]{9 10}");
  EXPECT_ERROR(Search(ThreePoints("num_neighbors: 1", leaves), query), InvalidArgument,
               "do not suit 2 dimensions");
}

TEST(ScannTest, RefusesBadQueriesAndDamagedIndexes) {
  const ScannIndex::Parts sound = ThreePoints("num_neighbors: 1", kTwoLeaves);
  const Tensor query = ParseTensor("float32[2]");
  EXPECT_ERROR(Search(sound, ParseTensor("float32[3]")), InvalidArgument, "has 3 dimensions");
  EXPECT_ERROR(Search(sound, ParseTensor("float32[2]{inf}")), Internal, "NaN or infinity");
  EXPECT_ERROR(Search(sound, query, {.neighbors = 0}), InvalidArgument, "must be positive");
  EXPECT_ERROR(
      Search(ThreePoints("distance_measure { distance_measure: 'L1' }", kTwoLeaves), query),
      Unimplemented, "no distance 'L1'");
  const auto with = [&](ScannIndex::Part part, std::string_view tensor) {
    ScannIndex::Parts parts = sound;
    parts[part] = ParseTensor(tensor);
    return Search(parts, query);
  };
  EXPECT_ERROR(with(ScannIndex::kLeafOfPoint, "int32[3]{0,2}"), InvalidArgument, "one of 2 leaves");
  EXPECT_ERROR(with(ScannIndex::kPoints, "float32[]"), InvalidArgument, "lacks its points");
  EXPECT_ERROR(with(ScannIndex::kInt8Points, "int8[3,2]"), InvalidArgument, "do not suit");
  EXPECT_ERROR(with(ScannIndex::kCodes, "uint8[3,1]"), InvalidArgument, "0 blocks");
  EXPECT_ERROR(with(ScannIndex::kConfig, "string[1]{junk}"), InvalidArgument, "scann_config");
}

TEST(ScannTest, AGraphBuildsAnIndexThatCanBeSavedAndRestored) {
  TestModel model(R"(x = Arg float32
                     config = Arg string
                     q = Arg float32
                     any = Const int32[]{-1}
                     built = Scann>ScannCreateSearcher(x, config, any)
                     t = Scann>ScannToTensors(built)
                     restored = Scann>TensorsToScann(t:8, t, t:1, t:2, t:3, t:4, t:5, t:6, t:7)
                     y = Scann>ScannSearch(restored, q, any, any, any)
                     return y, y:1)");
  const Tensor config = Tensor::Scalar(std::string(R"(
      num_neighbors: 2 distance_measure { distance_measure: "DotProductDistance" }
      partitioning { num_children: 2 avq: nan } exact_reordering { fixed_point { enabled: True } })"));
  EXPECT_EQ(Text(model.Run({ParseTensor("float32[3,2]{0,0,1,0,0,4}"), config,
                            ParseTensor("float32[2]{3,1}")})),
            "int32[2]{2 1} float32[2]{4 3}");
}

}  // namespace
}  // namespace runnel
