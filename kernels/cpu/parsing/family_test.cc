#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

Tensor Strings(const std::vector<std::string>& texts) {
  return Tensor::Borrow(DataType::kString, {std::ssize(texts)}, texts.data()).Copy().value();
}

std::string Call(const std::string& graph, const std::vector<std::string>& texts) {
  const auto results = TestModel(graph).Run({Strings(texts)});
  if (!results.ok()) return results.status().ToString();
  return absl::StrJoin(*results, " ",
                       [](std::string* out, const Tensor& tensor) { *out += PrintTensor(tensor); });
}

// An example whose one feature is x.
std::string Json(const std::string& values, const std::string& kind = "int64") {
  return absl::StrCat(R"({"features": {"feature": {"x": {")", kind, R"(List": {"value": [)", values,
                      "]}}}}}");
}

// A graph that gives `results` of the node `parsed`.
std::string Parser(const std::string& node, const std::string& results) {
  return absl::StrCat(R"(json = Arg string[?]
                         examples = DecodeJSONExample(json)
                         none = Const string[0]{}
                         x = Const string[1]{x}
                         nine = Const int64[]{9}
                         required = Const int64[0]{}
                         parsed = )",
                      node, "\nreturn ", results);
}

std::string DenseParser(const std::string& fallback, const std::string& shape) {
  return Parser(absl::StrCat("ParseExampleV2(examples, none, none, x, none, ", fallback,
                             ") num_sparse=0 sparse_types=[] ragged_value_types=[] "
                             "ragged_split_types=[] dense_shapes=",
                             shape),
                "parsed");
}

TEST(ParseExampleTest, FillsInDefaultsAndPads) {
  EXPECT_EQ(Call(DenseParser("nine", "[[]]"), {Json("1"), "{}"}), "int64[2]{1 9}");
  EXPECT_EQ(Call(DenseParser("nine", "[[?]]"), {Json("1"), Json("2,-3")}), "int64[2,2]{1 9 2 -3}");
}

TEST(ParseExampleTest, NamesTheFeatureAndTheExampleAtFault) {
  const std::string graph = DenseParser("required", "[[2]]");
  EXPECT_ERROR(Call(graph, {Json("1,2"), "{}"}), InvalidArgument,
               "feature 'x': it is required, but example 1 lacks it");
  EXPECT_ERROR(Call(graph, {Json("1")}), InvalidArgument, "example 0 has 1 values");
  EXPECT_ERROR(Call(graph, {Json("1,2", "float")}), InvalidArgument,
               "must be int64, but is float32");
  EXPECT_ERROR(Call(graph, {"{"}), InvalidArgument, "not a tf.Example");
}

TEST(ParseExamplePropertyTest, SparseFeaturesHoldWhatPaddedOnesDo) {
  const std::string scattered = Parser(
      "ParseExampleV2(examples, none, x, none, none) num_sparse=1 sparse_types=[int64] "
      "ragged_value_types=[] ragged_split_types=[] dense_shapes=[]\n"
      "dense = SparseToDense(parsed, parsed:2, parsed:1, nine)",
      "dense");
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<std::string> batch(1 + random() % 4);
    for (std::string& example : batch) {
      std::vector<int32_t> values(random() % 4);
      for (int32_t& value : values) value = static_cast<int32_t>(random());
      example = Json(absl::StrJoin(values, ","));
    }
    const std::string padded = Call(DenseParser("nine", "[[?]]"), batch);
    ASSERT_TRUE(padded.starts_with("int64")) << padded;
    EXPECT_EQ(Call(scattered, batch), padded);
  }
}

TEST(ParseSequenceExampleTest, ReadsStepsAndRejectsEveryTruncation) {
  const std::string graph =
      R"(
    examples = Arg string[?]
    none = Const string[0]{}
    x = Const string[1]{x}
    no_flags = Const bool[0]{}
    parsed = ParseSequenceExampleV2(examples, none, none, none, none, none, none, x, no_flags) )"
      R"(feature_list_ragged_value_types=[int64] feature_list_ragged_split_types=[int32]
    return parsed, parsed:1, parsed:2)";
  const auto field = [](int number, const std::string& bytes) {
    return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
  };
  const auto step = [&](const std::string& varints) {
    return field(1, field(3, field(1, varints)));
  };
  const std::string example =
      field(2, field(1, field(1, "x") + field(2, step("\1\2") + step("\3"))));
  EXPECT_EQ(Call(graph, {example, ""}), "int64[3]{1 2 3} int32[3]{0 2 2} int32[3]{0 2 3}");
  for (size_t size = 1; size < example.size(); ++size)
    EXPECT_ERROR(Call(graph, {example.substr(0, size)}), InvalidArgument, "not a serialized");
}

TEST(DecodeCsvTest, UnquotesAndFillsInDefaults) {
  const std::string graph = R"(
    records = Arg string[?]
    required = Const string[0]{}
    nine = Const int32[1]{9}
    fields = DecodeCSV(records, required, nine)
    return fields, fields:1)";
  EXPECT_EQ(Call(graph, {R"("a,""b",1)", "c,"}), R"(string[2]{"a,\"b" "c"} int32[2]{1 9})");
  EXPECT_ERROR(Call(graph, {"a,1", ",1"}), InvalidArgument, "record 1: field 0: it is required");
  EXPECT_ERROR(Call(graph, {"a,1,2"}), InvalidArgument, "more than 2 fields");
}

TEST(DecodeRawTest, FollowsTheByteOrder) {
  EXPECT_EQ(CallOp("DecodeRaw", {"string[]{AB}"}, "out_type=int16"), "int16[1]{16961}");
  EXPECT_EQ(CallOp("DecodeRaw", {"string[]{AB}"}, "out_type=int16 little_endian=false"),
            "int16[1]{16706}");
  EXPECT_EQ(CallOp("DecodePaddedRaw", {"string[2]{A,ABC}", "int32[]{2}"}, "out_type=uint8"),
            "uint8[2,2]{65 0 65 66}");
  EXPECT_ERROR(CallOp("DecodeRaw", {"string[2]{A,AB}"}, "out_type=uint8"), InvalidArgument,
               "equally long");
}

TEST(ParseTensorTest, UndoesSerializeTensorForTheSameDtype) {
  const std::string round_trip = "bytes = SerializeTensor(a)\n out = ParseTensor(bytes) out_type=";
  EXPECT_EQ(Compute(round_trip + "float16", {"float16[2,1]{1,2}"}), "float16[2,1]{1 2}");
  EXPECT_ERROR(Compute(round_trip + "int64", {"int32[]{1}"}), InvalidArgument,
               "is int32, not int64");
}

}  // namespace

}  // namespace runnel
