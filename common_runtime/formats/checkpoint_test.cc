#include "common_runtime/formats/checkpoint.h"

#include <filesystem>

#include "common_runtime/formats/checkpoint_slice.h"
#include "common_runtime/formats/checkpoint_writer.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/sorted_table.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"

namespace runnel {
namespace {

class CheckpointTest : public ::testing::Test {
 protected:
  std::string Read(const std::string& name, std::string_view slice = "") {
    const absl::StatusOr<Checkpoint> checkpoint = Checkpoint::Open(prefix_);
    const absl::StatusOr<Tensor> tensor =
        checkpoint.ok() ? checkpoint->Read(name, slice) : checkpoint.status();
    return tensor.ok() ? PrintTensor(*tensor) : OutcomeText(tensor);
  }

  // Writes one shard, for Merge to join with the others.
  void AddShard(const std::string& name, std::string_view tensor, std::string_view slice = "") {
    WriteCheckpoint(parts_.emplace_back(prefix_ + std::to_string(parts_.size())), name, tensor,
                    slice);
  }
  absl::Status Merge() { return MergeCheckpoints(parts_, prefix_); }

  std::vector<std::string> parts_;
  const std::string prefix_ = NewFolder() + "/variables";
};

TEST_F(CheckpointTest, ReadsShardsWhetherOrNotTheIndexIsCompressed) {
  const std::map<std::string, std::string> tensors = {
      {"layer/bias", "float32[2]{1,2}"},
      {"layer/empty", "int32[0,3]{}"},
      {"layer/kernel", "float16[1,2]{3,4}"},
      {"step", "int64[]{9}"},
      {"trained", "bool[2]{true,false}"},
      {"words", "string[2]{" + std::string(200, 'a') + ",b}"}};
  for (const auto& [name, text] : tensors) AddShard(name, text);
  ASSERT_OK(Merge());
  EXPECT_FALSE(Exists(IndexPath(parts_[0])));
  const auto index = Checkpoint::Open(prefix_).value().index();
  for (const Compression compression : {Compression::kNone, Compression::kSnappy}) {
    WriteTestFile(IndexPath(prefix_), SerializeSortedTable(index, compression));
    for (const auto& [name, text] : tensors) EXPECT_EQ(Read(name), PrintTensor(ParseTensor(text)));
  }
}

TEST_F(CheckpointTest, JoinsAndCutsSlices) {
  AddShard("parts", "int32[2,1]{1,4}", "2 3 -:0,1");
  AddShard("parts", "int32[2,2]{2,3,5,6}", "2 3 -:1,2");
  AddShard("whole", "int32[2,3]{1,2,3,4,5,6}");
  ASSERT_OK(Merge());
  for (const char* name : {"parts", "whole"}) {
    EXPECT_EQ(Read(name), "int32[2,3]{1 2 3 4 5 6}");
    EXPECT_EQ(Read(name, "2 3 1,1:0,2"), "int32[1,2]{4 5}");
    EXPECT_EQ(Read(name, "2 3 -:2,1"), "int32[2,1]{3 6}");
    EXPECT_ERROR(Read(name, "3 2 -:-"), InvalidArgument, "not a slice of the saved shape [2,3]");
    EXPECT_ERROR(Read(name, "2 3 -:2,2"), InvalidArgument, "outside axis 1");
  }
}

TEST_F(CheckpointTest, RefusesToSaveWhatCouldNotBeRead) {
  CheckpointWriter writer;
  const Tensor pair = ParseTensor("int32[2]{1,2}");
  EXPECT_OK(writer.Add("w", pair, "4 0,2"));
  EXPECT_ERROR(writer.Add("w", pair, "5 2,2"), InvalidArgument, "slices that disagree");
  EXPECT_ERROR(writer.Add("w", pair, "4 2,1"), InvalidArgument, "is [1], not [2]");
  EXPECT_ERROR(writer.Add("", pair), InvalidArgument, "must have a name");
  AddShard("w", "int32[]{1}");
  AddShard("w", "int32[]{2}");
  EXPECT_ERROR(Merge(), InvalidArgument, "'w' is saved twice");
  EXPECT_TRUE(Exists(ShardPath(parts_[0], 0, 1)));
}

// The writer shares SliceKey with the reader, so the bytes are spelled out here.
TEST_F(CheckpointTest, NamesASliceAsTheFormatDoes) {
  EXPECT_EQ(SliceKey("w", {{}, {1, 100}}), std::string("\0w\0\1\1\2\x80\x7f\x81\xc0\x64", 11));
}

TEST_F(CheckpointTest, RefusesSlicesThatLeaveAGap) {
  WriteCheckpoint(prefix_, "w", "int32[2]{1}", "4 0,2");
  EXPECT_ERROR(Read("w"), DataLoss, "do not cover it");
}

TEST_F(CheckpointTest, NoticesEveryDamagedByteOfTheData) {
  for (const char* text : {"float32[3]{1,2,3}", "string[2]{ab,c}"}) {
    WriteCheckpoint(prefix_, "w", text);
    const std::string path = prefix_ + ".data-00000-of-00001", intact = ReadFile(path).value();
    for (size_t i = 0; i < intact.size(); ++i) {
      std::string damaged = intact;
      damaged[i] ^= 1;
      WriteTestFile(path, damaged);
      EXPECT_ERROR(Read("w"), DataLoss, path) << i;
    }
    WriteTestFile(path, intact.substr(1));
    EXPECT_ERROR(Read("w"), DataLoss, "copy or download it again");
  }
}

TEST_F(CheckpointTest, NamesWhatIsMissing) {
  EXPECT_ERROR(Read("w"), NotFound, "variables.index");
  AddShard("v", "int32[]{1}");
  AddShard("w", "int32[]{1}");
  ASSERT_OK(Merge());
  EXPECT_ERROR(Read("other"), NotFound, "lacks tensor 'other'");
  std::filesystem::remove(prefix_ + ".data-00001-of-00002");
  EXPECT_ERROR(Read("w"), NotFound, "data-00001-of-00002");
}

TEST(SortedTableTest, DamageIsAnErrorOrHarmless) {
  const std::map<std::string, std::string> entries = {
      {"", "header"}, {"aa", std::string(4100, 'x')}, {"aab", ""}, {"b", "last"}};
  for (const Compression compression : {Compression::kNone, Compression::kSnappy}) {
    const std::string intact = SerializeSortedTable(entries, compression);
    ASSERT_EQ(ParseSortedTable(intact).value(), entries);
    for (size_t i = 0; i < intact.size(); ++i) {
      EXPECT_ERROR(ParseSortedTable(intact.substr(0, i)), DataLoss, "");
      std::string damaged = intact;
      damaged[i] ^= 0x41;
      const auto table = ParseSortedTable(damaged);
      EXPECT_TRUE(table.ok() ? *table == entries : absl::IsDataLoss(table.status())) << i;
    }
  }
}

}  // namespace

}  // namespace runnel
