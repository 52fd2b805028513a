#include <string>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/sorted_table.h"
#include "common_runtime/session/eager_context.h"
#include "crc32c/crc32c.h"
#include "framework/ops/standard_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/test_pipeline.h"

namespace runnel {
namespace {

using std::string_literals::operator""s;

std::string TfRecord(std::string_view bytes) {
  const auto with_checksum = [](std::string_view text) {
    const uint32_t checksum = MaskChecksum(crc32c::Crc32c(text.data(), text.size()));
    return absl::StrCat(text, std::string_view(reinterpret_cast<const char*>(&checksum), 4));
  };
  const uint64_t length = bytes.size();
  return with_checksum({reinterpret_cast<const char*>(&length), 8}) + with_checksum(bytes);
}

class FilesTest : public ::testing::Test {
 protected:
  // The path, as an input of SpellOut.
  std::string File(std::string_view name, std::string_view contents) const {
    return absl::StrCat("'", WriteTestFile(absl::StrCat(folder_, "/", name), contents), "'");
  }
  std::string Of(std::string_view graph, std::string_view element = "string[]") const {
    return Elements(graph, element, options_);
  }

  const std::string folder_ = NewFolder();
  const SessionOptions options_ = {.files = {.model_folder = folder_}};
};

TEST_F(FilesTest, ReadsLines) {
  EXPECT_EQ(Of("d = TextLineDataset(" + File("a", "x\r\n\ny\rz") + ", '', 0)"), R"("x" "" "yz" )");
  const std::string long_lines = File("b", std::string(200000, 'x') + "\nend\n");
  EXPECT_EQ(Of(R"(function length
                    x = Arg string
                    y = StringLength(x)
                    return y
                  lines = TextLineDataset()" +
                   long_lines + ", '', 0)\nd = MapDataset(lines) f=length output_types=[int32]",
               "int32[]"),
            "200000 3 ");
}

TEST_F(FilesTest, InflatesFiles) {
  // One stored block of "a\nb".
  const std::string file = File("a", "\x78\x01\x01\x03\x00\xfc\xff\x61\x0a\x62\x01\x9c\x00\xce"s);
  EXPECT_EQ(Of("d = TextLineDataset(" + file + ", 'ZLIB', 0)"), R"("a" "b" )");
  EXPECT_EQ(Of("d = TextLineDataset(" + file + ", 'GZIP', 0)"), "DATA_LOSS ");
  EXPECT_ERROR(Of("d = TextLineDataset(" + file + ", 'RAR', 0)"), InvalidArgument, "'RAR'");
}

TEST_F(FilesTest, ReadsOnlyWhereTheGraphMay) {
  const std::string lines =
      absl::StrCat("a = TextLineDataset('", WriteTestFile(NewFolder() + "/a", "x"), "', '', 0)\n");
  EXPECT_EQ(Of(lines + "d = IgnoreErrorsDataset(a) output_types=[string]"), "PERMISSION_DENIED ");
  EXPECT_ERROR(Of("d = MatchingFilesDataset('" + folder_ + "/../*')"), PermissionDenied,
               "RUNNEL_ALLOWED_FOLDER");
  EXPECT_EQ(Of("d = TextLineDataset('" + folder_ + "/absent', '', 0)"), "NOT_FOUND ");
}

TEST_F(FilesTest, AHostsOwnDatasetReadsAnywhereButItsFunctionsDoNot) {
  FunctionLibrary library(StandardOps());
  ParseGraph("function read\npath = Arg string\ntext = ReadFile(path)\nreturn text\nreturn",
             library);
  EagerContext eager(StandardOps(), {.device = &TestDevice()});
  ASSERT_OK(eager.AddFunction(*library.Find("read")));
  const AttrMap attrs = {{"output_types", std::vector{DataType::kString}},
                         {"output_shapes", std::vector<Shape>(1)}};
  const auto execute = [&](const std::string& op, const AttrMap& its_attrs,
                           const std::vector<Tensor>& inputs) {
    return eager.Execute(op, its_attrs, inputs, 1);
  };
  // The file's one line is its own path.
  const std::string path = WriteTestFile(folder_ + "/a", folder_ + "/a");
  const std::vector<Tensor> lines =
      execute("TextLineDataset", {},
              {Tensor::Scalar(path), Tensor::Scalar(""s), Tensor::Scalar(int64_t{0})})
          .value();
  EXPECT_EQ(execute("DatasetToSingleElement", attrs, lines).value()[0].scalar<std::string>(), path);

  AttrMap map_attrs = attrs;
  map_attrs.Set("f", FunctionRef{"read"});
  map_attrs.Set("Targuments", AttrValue());
  const std::vector<Tensor> texts = execute("MapDataset", map_attrs, lines).value();
  // The dataset outlives the plan that made it.
  eager.ClearCaches();
  EXPECT_ERROR(execute("DatasetToSingleElement", attrs, texts), PermissionDenied, "may not read");
}

TEST_F(FilesTest, MatchesNames) {
  for (const char* name : {"b.txt", "a.txt", "c.csv"}) File(name, "");
  const std::string pattern = "('" + folder_ + "/*.txt')";
  const std::string found = absl::StrCat("\"", folder_, "/a.txt\" \"", folder_, "/b.txt\" ");
  EXPECT_EQ(Of("d = MatchingFilesDataset" + pattern), found);
  EXPECT_EQ(Of("d = ExperimentalMatchingFilesDataset" + pattern), found);
  EXPECT_EQ(Of("names = MatchingFiles" + pattern + "\nd = TensorSliceDataset(names)"), found);
}

TEST_F(FilesTest, ReadsTfRecordsAndNoticesAnyDamage) {
  const std::string first = TfRecord("one"), whole = first + TfRecord("");
  const auto read = [&](const std::string& contents) {
    return Of("d = TFRecordDataset(" + File("a", contents) + ", '', 0)");
  };
  EXPECT_EQ(read(whole), R"("one" "" )");
  EXPECT_EQ(
      Of(absl::StrCat("d = TFRecordDatasetV2(", File("a", whole), ", '', 0, ", first.size(), ")")),
      R"("" )");
  for (size_t at = 0; at < first.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 0x40;
    EXPECT_EQ(read(damaged), "DATA_LOSS ") << at;
    EXPECT_EQ(read(whole.substr(0, at)), at < 12 ? "" : "DATA_LOSS ") << at;
  }
}

TEST_F(FilesTest, ReadsFixedLengthRecords) {
  const std::string file = File("a", "HHabcdF");
  EXPECT_EQ(Of("d = FixedLengthRecordDataset(" + file + ", 2, 2, 1, 0)"), R"("ab" "cd" )");
  EXPECT_EQ(Of("d = FixedLengthRecordDatasetV2(" + file + ", 2, 3, 1, 0, '')"),
            "INVALID_ARGUMENT ");
}

TEST_F(FilesTest, ReadsCsv) {
  const std::string head = "all = Const int64[0]{}\nd = ",
                    inputs = "(" + File("a", "n;s\r\n1;\"a;\"\"\nb\"\r;NA\nx;y\n3;c") +
                             ", '', 0, true, ';', true, 'NA', all, ";
  for (const char* op : {"CSVDataset", "ExperimentalCSVDataset"}) {
    EXPECT_EQ(Of(head + op + inputs + "-1, 'none')", "int64[] string[]"),
              R"(1:"a;\"\nb" -1:"none" INVALID_ARGUMENT 3:"c" )");
  }
  EXPECT_EQ(Of(head + "CSVDatasetV2" + inputs + "'none', 1)"), R"("1" "none" "x" "3" )");
}

TEST_F(FilesTest, ParsesExamples) {
  // The feature "k" is the list of the one integer 7.
  const std::string file =
      File("a", TfRecord("\x0a\x0c\x0a\x0a\x0a\x01k\x12\x05\x1a\x03\x0a\x01\x07"));
  for (const char* op :
       {"ParseExampleDataset", "ParseExampleDatasetV2", "ExperimentalParseExampleDataset"}) {
    EXPECT_EQ(
        Of(absl::StrCat("a = TFRecordDataset(", file, ", '', 0)\nb = BatchDataset(a, 2)\nd = ", op,
                        "(b, 2, 0, 9) sparse_keys=[] sparse_types=[] dense_keys=[k,absent] "
                        "dense_shapes=[[],[]] output_types=[int64,int64]"),
           "int64[1] int64[1]"),
        "{9}:{7} ");
  }
}

TEST_F(FilesTest, ReadersTakeTheirFilesFromAQueue) {
  struct Case {
    const char *reader, *attrs;
    std::string contents, first, rest;
  };
  const std::string path = folder_ + "/a";
  for (const Case& test : std::vector<Case>{
           {"IdentityReader", "", "", "\"" + path + "\"", "\"" + path + "\""},
           {"WholeFileReader", "", "xy", R"("xy")", R"("xy")"},
           {"TextLineReader", "skip_header_lines=1", "h\nx\ny\nz", R"("x")", R"("y" "z")"},
           {"TFRecordReader", "", TfRecord("x") + TfRecord("y"), R"("x")", R"("y")"},
           {"FixedLengthRecordReader", "record_bytes=2 hop_bytes=1", "xyz", R"("xy")",
            R"("yz")"}}) {
    for (const std::string version : {"", "V2"}) {
      const std::string file = File("a", test.contents);
      TestModel model(
          SpellOut(absl::StrCat(
              "queue = FIFOQueue", version, " component_types=[string]\n", "put = QueueEnqueue",
              version, "(queue, ", file, ")\n", "again = QueueEnqueue", version, "(queue, ", file,
              ")\n", "reader = ", test.reader, version, " ", test.attrs, "\n", "one = ReaderRead",
              version, "(reader, queue, ^put, ^again)\n", "count = ReaderNumRecordsProduced",
              version, "(reader, ^one)\n", "more = ReaderReadUpTo", version,
              "(reader, queue, 9, ^count)\n", "reset = ReaderReset", version, "(reader, ^more)\n",
              "files = ReaderNumWorkUnitsCompleted", version, "(reader, ^reset)\n",
              "return one:1, count, more:1, files")),
          options_);
      const std::string text = model.Call();
      EXPECT_CONTAINS(text, "string[]{" + test.first + "} int64[]{1} ");
      EXPECT_CONTAINS(text, "]{" + test.rest + "} int64[]{0}");
    }
  }
}

}  // namespace
}  // namespace runnel
