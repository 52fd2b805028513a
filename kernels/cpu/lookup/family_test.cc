#include <map>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Fills a table with the keys `a` and the values `b`, and looks up `c`.
std::string FillAndFind(const std::string& version, const std::vector<std::string>& inputs) {
  return Compute(absl::StrCat("table = HashTable", version, " key_dtype=string value_dtype=int64\n",
                              "fill = InitializeTable", version, "(table, a, b)\n",
                              "absent = Const int64[]{-1}\n", "out = LookupTableFind", version,
                              "(table, c, absent, ^fill)"),
                 inputs);
}

TEST(HashTableTest, WorksThroughReferencesAndHandles) {
  for (const char* version : {"", "V2"}) {
    EXPECT_EQ(FillAndFind(version, {"string[2]{x,y}", "int64[2]{5,6}", "string[1,3]{y,z,x}"}),
              "int64[1,3]{6 -1 5}");
  }
}

TEST(HashTableTest, RejectsTwoValuesForOneKey) {
  EXPECT_ERROR(FillAndFind("V2", {"string[2]{x,x}", "int64[2]{5,6}", "string[]{x}"}),
               FailedPrecondition, "key \"x\" has both the values 5 and 6");
}

TEST(HashTableTest, MustBeInitialized) {
  EXPECT_ERROR(Compute(R"(table = HashTableV2 key_dtype=int64 value_dtype=int64
                          out = LookupTableFindV2(table, a, a))",
                       {"int64[]{1}"}),
               FailedPrecondition, "not initialized");
}

std::string FindInFile(const std::string& contents, const std::string& attrs, bool allowed = true) {
  const std::string folder = NewFolder();
  TestModel model(R"(path = Arg string[]
                     table = HashTableV2 key_dtype=string value_dtype=int64
                     fill = InitializeTableFromTextFileV2(table, path) )" +
                      attrs + R"(
                     keys = Const string[2]{x,y}
                     absent = Const int64[]{-1}
                     found = LookupTableFindV2(table, keys, absent, ^fill)
                     return found)",
                  {.files = {.model_folder = allowed ? folder : ""}});
  return model.Call({"string[]{" + WriteTestFile(folder + "/words", contents) + "}"});
}

TEST(VocabularyTest, ReadsLinesAndColumns) {
  EXPECT_EQ(FindInFile("y\r\nx", "key_index=-2 value_index=-1 offset=2"), "int64[2]{3 2}");
  EXPECT_EQ(FindInFile("7\tx\n8\ty\n", "key_index=1 value_index=0 vocab_size=1"), "int64[2]{7 -1}");
  EXPECT_ERROR(FindInFile("x\t1\ny\n", "key_index=0 value_index=1"), InvalidArgument,
               "line 2: it has no column 1");
}

TEST(VocabularyTest, StaysInsideTheModelsFolder) {
  EXPECT_ERROR(FindInFile("x", "key_index=-2 value_index=-1", false), PermissionDenied, "words");
}

// Each run makes one change, passes the table through its checkpoint form, and looks up a key.
TEST(MutableTablePropertyTest, AgreesWithAMap) {
  for (const char* kind : {"MutableHashTableV2 key_dtype=int64",
                           "MutableDenseHashTableV2(empty, deleted) initial_num_buckets=4"}) {
    TestModel model(absl::StrCat(R"(
      key = Arg int64[1]
      value = Arg int64[1]
      doomed = Arg int64[?]
      wanted = Arg int64[1]
      empty = Const int64[]{-1}
      deleted = Const int64[]{-2}
      table = )",
                                 kind, R"( value_dtype=int64
      insert = LookupTableInsertV2(table, key, value)
      remove = LookupTableRemoveV2(table, doomed, ^insert)
      saved = LookupTableExportV2(table, ^remove) Tkeys=int64 Tvalues=int64
      restore = LookupTableImportV2(table, saved, saved:1)
      found = LookupTableFindV2(table, wanted, empty, ^restore)
      size = LookupTableSizeV2(table, ^restore)
      return found, size)"));
    const auto vector = [](int64_t x) { return absl::StrCat("int64[1]{", x, "}"); };
    std::map<int64_t, int64_t> map;
    std::mt19937 random(1);
    std::uniform_int_distribution<int64_t> any_key(0, 30);
    for (int64_t value = 0; value < 300; ++value) {
      const int64_t key = any_key(random), doomed = any_key(random), wanted = any_key(random);
      map[key] = value;
      map.erase(doomed);
      ASSERT_EQ(model.Call({vector(key), vector(value), vector(doomed), vector(wanted)}),
                absl::StrCat(vector(map.contains(wanted) ? map[wanted] : -1), " int64[]{",
                             map.size(), "}"))
          << kind;
    }
  }
}

}  // namespace

}  // namespace runnel
