#include "tools/command/npy.h"

#include <miniz/miniz.h>

#include "common_runtime/formats/file.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"

namespace runnel {
namespace {

using std::string_literals::operator""s;

std::string Npy(const std::string& descr, const std::string& shape, const std::string& data,
                const std::string& fortran_order = "False") {
  const std::string header = "{'descr': " + descr + ", 'fortran_order': " + fortran_order +
                             ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string Parsed(const std::string& bytes) {
  const absl::StatusOr<Tensor> tensor = ParseNpy(bytes);
  return tensor.ok() ? PrintTensor(*tensor) : OutcomeText(tensor);
}

TEST(NpyTest, WritesTheHeaderThatNumPyDoes) {
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(
      SerializeNpy(ParseTensor("int16[2]{1,-1}")).value(),
      "\x93NUMPY\1\0\x76\0"s + header + std::string(117 - header.size(), ' ') + "\n\1\0\xff\xff"s);
}

TEST(NpyTest, EveryDtypeAndRankSurvivesARoundTrip) {
  for (const std::string dtype :
       {"float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16",
        "uint32", "uint64", "bool", "string"}) {
    for (const char* shape : {"[]", "[3]", "[0,2]", "[2,1,2]"}) {
      const Tensor tensor = ParseTensor(dtype + shape + "{100,0,1}");
      EXPECT_EQ(Parsed(SerializeNpy(tensor).value()), PrintTensor(tensor));
    }
  }
  EXPECT_EQ(Parsed(SerializeNpy(ParseTensor("bfloat16[]{1.5}")).value()), "float32[]{1.5}");
  EXPECT_ERROR(SerializeNpy(ParseTensor("variant[]{}")), InvalidArgument, "cannot hold variant");
}

TEST(NpyTest, ReadsEitherOrderOfAxesAndOfBytes) {
  EXPECT_EQ(Parsed(Npy("'|u1'", "(2, 3)", "\1\4\2\5\3\6", "True")), "uint8[2,3]{1 2 3 4 5 6}");
  EXPECT_EQ(Parsed(Npy("'|u1'", "(2, 0)", "", "True")), "uint8[2,0]{}");
  EXPECT_EQ(Parsed(Npy("'>i2'", "(2L,)", "\1\0\0\2"s)), "int16[2]{256 2}");
  EXPECT_EQ(Parsed(Npy("'>c8'", "()", "\x3f\x80\0\0\x40\0\0\0"s)), "complex64[]{(1,2)}");
}

TEST(NpyTest, ReadsUnicodeAsUtf8) {
  EXPECT_EQ(Parsed(Npy("'<U2'", "(2,)", "\xe9\0\0\0\0\0\0\0\0\xf6\1\0z\0\0\0"s)),
            "string[2]{\"é\" \"😀z\"}");
  EXPECT_ERROR(Parsed(Npy("'<U1'", "()", "\0\xdc\0\0"s)), InvalidArgument, "not valid Unicode");
}

TEST(NpyTest, SaysWhatToDoAboutAnArrayThatIsNoTensor) {
  EXPECT_ERROR(Parsed("1,2,3\n"), InvalidArgument, "numpy.save");
  EXPECT_ERROR(Parsed(Npy("'|O'", "(1,)", "")), InvalidArgument,
               "its dtype 'O' is not one of a tensor");
  EXPECT_ERROR(Parsed(Npy("'<M8[s]'", "(1,)", "")), InvalidArgument,
               "its dtype 'M8[s]' is not one of a tensor");
  EXPECT_ERROR(Parsed(Npy("[('a', '<f4')]", "(1,)", "")), InvalidArgument, "it holds records");
  EXPECT_ERROR(Parsed(Npy("'<f4'", "(1000000000000,)", "")), DataLoss, "cut short");
}

TEST(NpyTest, NoticesAFileThatIsCutShortAnywhere) {
  const std::string bytes = SerializeNpy(ParseTensor("float32[2]{1}")).value();
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(ParseNpy(bytes.substr(0, size)).ok()) << size;
}

std::string WriteNpz(const std::map<std::string, std::string>& members, int32_t compression) {
  const std::string path = NewFolder() + "/arrays.npz";
  for (const auto& [name, bytes] : members) {
    EXPECT_TRUE(mz_zip_add_mem_to_archive_file_in_place(path.c_str(), name.c_str(), bytes.data(),
                                                        bytes.size(), nullptr, 0, compression));
  }
  return path;
}

TEST(NpzTest, ReadsEachArrayStoredOrCompressed) {
  for (const int32_t compression : {MZ_NO_COMPRESSION, MZ_DEFAULT_LEVEL}) {
    const auto arrays = ReadNpz(
        WriteNpz({{"a.npy", Npy("'|i1'", "()", "\7")}, {"b/c.npy", Npy("'|b1'", "(1,)", "\5")}},
                 compression));
    ASSERT_OK(arrays);
    EXPECT_EQ(PrintTensor(arrays->at("a")), "int8[]{7}");
    EXPECT_EQ(PrintTensor(arrays->at("b/c")), "bool[1]{true}");
  }
}

TEST(NpzTest, NamesWhatIsDamaged) {
  const std::string path = WriteNpz({{"a.npy", Npy("'|S5'", "()", "hello")}}, MZ_NO_COMPRESSION);
  std::string bytes = ReadFile(path).value();
  bytes[bytes.find("hello")] = 'j';
  EXPECT_ERROR(ReadNpz(WriteTestFile(path, bytes)), DataLoss, "'a.npy' is damaged");
  EXPECT_ERROR(ReadNpz(WriteTestFile(path, "text")), InvalidArgument, "numpy.savez");
  EXPECT_ERROR(ReadNpz(WriteNpz({{"notes.txt", "text"}}, MZ_NO_COMPRESSION)), InvalidArgument,
               "'notes.txt': it is not a .npy file");
}

}  // namespace

}  // namespace runnel
