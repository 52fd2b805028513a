#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// What `body` makes of the string vector `a`, as `out`: its first string, or else the error.
std::string Edit(const std::string& body, const std::string& text) {
  const auto results = TestModel("a = Arg string[1]\n" + body + "\nreturn out")
                           .Run({Tensor::Of<std::string>({1}, {text})});
  return results.ok() ? results->front().scalar<std::string>() : results.status().ToString();
}

std::string Format(const std::string& tensor, const std::string& attrs = "") {
  return Edit("x = Const " + tensor + "\nout = StringFormat(x) " + attrs, "");
}

TEST(StringFormatTest, NestsAndAbridges) {
  EXPECT_EQ(Format("int32[2,1,2]{1,2,3,4}"), "[[[1 2]]\n\n [[3 4]]]");
  EXPECT_EQ(Format("int32[3,3]{1,2,3,4,5,6,7,8,9}", "summarize=1"),
            "[[1 ... 3]\n ...\n [7 ... 9]]");
  EXPECT_EQ(Format("int32[7]{0}", "summarize=-1"), "[0 0 0 0 0 0 0]");
  EXPECT_EQ(Format("int32[2,0]{}"), "[\n ...]");
}

TEST(StringFormatTest, GivesAFloatTheDigitsThatItNeeds) {
  EXPECT_EQ(Format("float32[2]{0.1,0.33333334}"), "[0.1 0.333333343]");
}

TEST(StringFormatTest, WantsAPlaceholderForEachInput) {
  EXPECT_EQ(Format("int32[]{1}", "template=x%sy"), "x1y");
  EXPECT_ERROR(Format("int32[]{1}", "template=x"), InvalidArgument, "0 placeholders, for 1 inputs");
}

TEST(AsStringTest, FollowsPrintf) {
  EXPECT_EQ(CallOp("AsString", {"int32[2]{7,-7}"}, "width=3 fill=0"), R"(string[2]{"007" "-07"})");
  EXPECT_EQ(CallOp("AsString", {"float32[]{1250}"}, "precision=2 scientific=true"),
            R"(string[]{"1.25e+03"})");
  EXPECT_ERROR(CallOp("AsString", {"int32[]{1}"}, "precision=2"), InvalidArgument, "int32");
}

TEST(StringToNumberTest, RejectsWhatDoesNotFit) {
  EXPECT_EQ(CallOp("StringToNumber", {"string[2]{1e3,-.5}"}), "float32[2]{1000 -0.5}");
  EXPECT_ERROR(CallOp("StringToNumber", {"string[]{2147483648}"}, "out_type=int32"),
               InvalidArgument, "'2147483648' is not a valid int32");
}

// The answers are TensorFlow's. Each length takes another path through FarmHash.
TEST(HashTest, GivesTheBucketsThatModelsWereTrainedWith) {
  std::string texts;
  for (const int length : {3, 7, 16, 32, 64, 200})
    absl::StrAppend(&texts, std::string(length, 'x'), ",");
  const auto buckets = [&](const char* op, const std::string& attrs = "") {
    return CallOp(op, {"string[6]{" + texts + "}"}, "num_buckets=1000003 " + attrs);
  };
  EXPECT_EQ(buckets("StringToHashBucketFast"),
            "int64[6]{16948 177313 762252 750362 518772 603131}");
  EXPECT_EQ(buckets("StringToHashBucket"), "int64[6]{895159 27664 614463 763069 488891 858057}");
  EXPECT_EQ(buckets("StringToHashBucketStrong", "key=[1,2]"),
            "int64[6]{601292 42127 592428 555746 803286 915285}");
}

TEST(LetterCaseTest, ExpandsAndKnowsWhereAWordEnds) {
  EXPECT_EQ(Edit("out = StringUpper(a) encoding=utf-8", "straße"), "STRASSE");
  EXPECT_EQ(Edit("out = StringLower(a) encoding=utf-8", "ΣΟΦΟΣ Σ"), "σοφος σ");
  EXPECT_EQ(Edit("out = StringLower(a)", "ÉA"), "Éa");
}

TEST(SubstrTest, CountsBytesOrCharacters) {
  const std::vector<std::string> inputs = {"string[]{aéb}", "int32[2]{0,-1}", "int32[2]{3,1}"};
  EXPECT_EQ(CallOp("Substr", inputs), R"(string[2]{"aé" "b"})");
  EXPECT_EQ(CallOp("Substr", inputs, "unit=UTF8_CHAR"), R"(string[2]{"aéb" "b"})");
  EXPECT_ERROR(CallOp("Substr", {"string[]{a}", "int32[]{2}", "int32[]{1}"}), InvalidArgument,
               "pos 2 is out of range");
}

TEST(RegexTest, FollowsAPatternThatChanges) {
  TestModel model(
      "x = Const string[2]{aa,b}\np = Arg string[]\ny = RegexFullMatch(x, p)\nreturn y");
  EXPECT_EQ(model.Call({"string[]{a+}"}), "bool[2]{true false}");
  EXPECT_EQ(model.Call({"string[]{.}"}), "bool[2]{false true}");
  EXPECT_ERROR(model.Call({"string[]{*}"}), InvalidArgument, "invalid pattern '*'");
}

TEST(NGramsTest, PadsEachRow) {
  const char* attrs =
      "separator=- ngram_widths=[2] left_pad=< right_pad=> pad_width=-1 "
      "preserve_short_sequences=false";
  EXPECT_EQ(CallOp("StringNGrams", {"string[3]{a,b,c}", "int64[3]{0,2,3}"}, attrs),
            R"(string[5]{"<-a" "a-b" "b->" "<-c" "c->"})");
  EXPECT_ERROR(CallOp("StringNGrams", {"string[1]{a}", "int64[2]{0,2}"}, attrs), InvalidArgument,
               "splits");
}

TEST(UnicodeTest, ReplacesSkipsOrRejectsMalformedBytes) {
  const std::string transcode =
      "out = UnicodeTranscode(a) input_encoding=UTF-8 output_encoding=UTF-8 errors=";
  EXPECT_EQ(Edit(transcode + "replace", "a\xe2\x82z"), "a\uFFFDz");
  EXPECT_EQ(Edit(transcode + "ignore", "a\xe2\x82z"), "az");
  EXPECT_ERROR(Edit(transcode + "strict", "a\xe2\x82z"), InvalidArgument, "at byte 1");
}

TEST(UnicodeTest, EncodesInvalidCodePointsAsTensorFlowDoes) {
  const auto encode = [](const std::string& attrs) {
    // A lone surrogate, a noncharacter, a number beyond Unicode, and a pair around another.
    return Edit(
        "codes = Const int32[7]{65,55296,65535,1114112,55357,-1,56832}\n"
        "splits = Const int64[2]{0,7}\n"
        "out = UnicodeEncode(codes, splits) replacement_char=63 " +
            attrs,
        "");
  };
  EXPECT_EQ(encode("output_encoding=UTF-8 errors=replace"), "A??????");
  EXPECT_EQ(encode("output_encoding=UTF-8 errors=ignore"), "A\uFFFD\xef\xbf\xbf\U0001F600");
  EXPECT_EQ(encode("output_encoding=UTF-16-BE errors=ignore"),
            std::string("\0A\xd8\0\xff\xff\xd8\x3d\xde\0", 10));
  EXPECT_EQ(encode("output_encoding=UTF-32-BE errors=ignore"),
            std::string("\0\0\0A\0\0\xd8\0\0\0\xff\xff\0\1\xf6\0", 16));
  EXPECT_ERROR(encode("output_encoding=UTF-8 errors=strict"), InvalidArgument, "55296");
}

TEST(UnicodeTest, ReadsLegacyEncodings) {
  const auto from = [](const std::string& encoding, const std::string& text) {
    return Edit("out = UnicodeTranscode(a) output_encoding=UTF-8 input_encoding=" + encoding, text);
  };
  EXPECT_EQ(from("Shift_JIS", "\x93\xfa\x96\x7b\x93"), "日本\uFFFD");
  EXPECT_EQ(from("windows-1252", "\x80"), "€");
  EXPECT_EQ(from("UTF-16", "\xff\xfe\x2d\x4e"), "中");
  EXPECT_ERROR(from("Morse", "a"), InvalidArgument, "not the name of an encoding");
}

TEST(UnicodeTest, KnowsOnlyTheCharactersThatTensorFlowKnows) {
  // Unicode 14 added U+10570, and Unicode 16 a capital for U+0264.
  EXPECT_EQ(Edit("out = StringLower(a) encoding=utf-8", "É\U00010570É"), "é\U00010570é");
  EXPECT_EQ(Edit("out = StringUpper(a) encoding=utf-8", "é\u0264é"), "É\u0264É");
  EXPECT_EQ(CallOp("UnicodeScript", {"int32[2]{66928,94178}"}), "int32[2]{103 0}");
}

TEST(UnicodeTest, NumbersScriptsAsIcuDoes) {
  EXPECT_EQ(CallOp("UnicodeScript", {"int32[4]{32,97,20013,-5}"}), "int32[4]{0 25 17 -1}");
}

TEST(StringsPropertyTest, OpsUndoTheirInverses) {
  const std::vector<std::string> round_trips = {
      "text = EncodeBase64(a) pad=true\n out = DecodeBase64(text)",
      R"(wide = UnicodeTranscode(a) input_encoding=UTF-8 output_encoding=UTF-16-BE
         codes = UnicodeDecode(wide) input_encoding=UTF-16-BE
         out = UnicodeEncode(codes:1, codes) output_encoding=UTF-8)",
      R"(separator = Const string[]{a-}
         axis = Const int32[]{0}
         tokens = StringSplitV2(a, separator)
         out = ReduceJoin(tokens:1, axis) separator=a-)"};
  const std::vector<std::string> alphabet = {"a", "-", "a-", " ", "é", "中", "😀", {'\0'}};
  std::mt19937 random(1);
  for (int length = 0; length < 40; ++length) {
    std::string text;
    for (int i = 0; i < length; ++i) text += alphabet[random() % alphabet.size()];
    for (const std::string& body : round_trips) EXPECT_EQ(Edit(body, text), text) << body;
  }
}

}  // namespace

}  // namespace runnel
