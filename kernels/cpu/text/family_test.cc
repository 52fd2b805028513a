#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "framework/graph/graph.h"
#include "framework/ops/standard_ops.h"
#include "kernels/cpu/text/test_models.h"
#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using Texts = std::vector<std::string>;

Tensor Strings(const Texts& texts) {
  return *Tensor::Borrow(DataType::kString, {std::ssize(texts)}, texts.data()).Copy();
}
Tensor String(const std::string& text) { return Tensor::Scalar(text); }
Tensor Bytes(const std::string& bytes) {
  return *Tensor::Borrow(DataType::kUint8, {std::ssize(bytes)}, bytes.data()).Copy();
}
Tensor Int32s(std::initializer_list<int32_t> values) {
  return Tensor::Of({std::ssize(values)}, values);
}
Tensor Int64s(std::initializer_list<int64_t> values) {
  return Tensor::Of({std::ssize(values)}, values);
}

// Runs lines that compute `out` from a, b, c and so on. Gives the error, or else the outputs of
// `out` between semicolons, with '|' between strings and spaces between numbers. A SentencepieceOp
// gets `proto` as its model.
std::string RunLines(const std::string& body, const std::vector<Tensor>& inputs,
                     const std::string& proto = SentencepieceProto()) {
  std::string text;
  for (char name = 'a'; const Tensor& input : inputs)
    absl::StrAppend(&text, std::string(1, name++), " = Arg ", DataTypeName(input.dtype()), "\n");
  FunctionLibrary library(StandardOps());
  const auto region = ParseGraph(absl::StrCat(text, body, "\nreturn out"), library);
  Node* out = region->results()[0].node;
  std::vector<Edge> results;
  for (int i = 0; i < out->num_outputs(); ++i) results.push_back(out->output(i));
  SetResults(*region, results, {});
  for (Node* node : region->graph.nodes()) {
    if (node->Is("SentencepieceOp")) node->attrs.Set("model", proto);
  }
  const auto tensors = TestModel(*region, library).Run(inputs);
  if (!tensors.ok()) return tensors.status().ToString();
  return absl::StrJoin(*tensors, "; ", [](std::string* all, const Tensor& tensor) {
    const std::string printed = PrintTensor(tensor);
    const size_t first = printed.find('{') + 1;
    *all += tensor.dtype() == DataType::kString ? absl::StrJoin(tensor.flat<std::string>(), "|")
                                                : printed.substr(first, printed.size() - first - 1);
  });
}

// The same for one node that takes all the inputs.
std::string Op(const std::string& op, const std::vector<Tensor>& inputs,
               const std::string& attrs = "") {
  Texts names;
  for (char name = 'a'; names.size() < inputs.size(); ++name) names.emplace_back(1, name);
  return RunLines(absl::StrCat("out = ", op, "(", absl::StrJoin(names, ", "), ") ", attrs), inputs);
}

std::string RandomText(const Texts& alphabet, int most, std::mt19937& random) {
  std::string text;
  for (int n = random() % (most + 1); n > 0; --n) text += alphabet[random() % alphabet.size()];
  return text;
}

TEST(NormalizeTest, FoldsAndNormalizes) {
  EXPECT_EQ(Op("CaseFoldUTF8", {Strings({"ABC", "Straße ﬁ", "", "É\xff"})}),
            "abc|strasse fi||é\xff");
  const auto normalize = [](const std::string& form) {
    return Op("NormalizeUTF8", {Strings({"é", "e\u0301①", "\xff"})}, "normalization_form=" + form);
  };
  EXPECT_EQ(normalize("NFC"), "é|é①|\xff");
  EXPECT_EQ(normalize("nfkc"), "é|é1|\xff");
  EXPECT_EQ(normalize("NFD"), "e\u0301|e\u0301①|\uFFFD");
  EXPECT_EQ(normalize("NFKD"), "e\u0301|e\u03011|\uFFFD");
  EXPECT_ERROR(normalize("NFX"), InvalidArgument, "'NFX' must be NFC");
}

TEST(NormalizeTest, LeavesCharactersThatTensorFlowTextDoesNotKnow) {
  // Unicode 13 added this digit, which folds to "0".
  EXPECT_EQ(Op("CaseFoldUTF8", {Strings({"É\U0001FBF0É"})}), "é\U0001FBF0é");
}

TEST(NormalizeTest, MapsOffsetsBack) {
  const std::string body =
      "n = NormalizeUTF8WithOffsetsMap(a) normalization_form=NFKC\n"
      "out = FindSourceOffsets(n:1, b, c)";
  EXPECT_EQ(RunLines(body, {Strings({"ﬁa", "é"}), Int64s({0, 1, 2, 3, 2}), Int64s({0, 4, 5})}),
            "0 3 3 4 2");
  EXPECT_ERROR(RunLines(body, {Strings({"a", "b"}), Int64s({0}), Int64s({0, 1})}), InvalidArgument,
               "there are 2 maps");
}

TEST(NormalizeTest, FollowsAPrecomputedModel) {
  const std::vector<Tensor> inputs = {Strings({"Aé~b", std::string("\0\xff", 2)}),
                                      Bytes(FastNormalizerModel())};
  EXPECT_EQ(Op("FastBertNormalize", inputs, "get_offsets=true"), "aeb| \xff; 0 1 4 5 0 1 2; 0 4 7");
  EXPECT_EQ(Op("FastBertNormalize", inputs), "aeb| \xff; ; 0 0 0");
}

std::string RegexSplit(const Texts& texts, const std::string& delimiter, const std::string& kept) {
  return Op("RegexSplitWithOffsets", {Strings(texts), String(delimiter), String(kept)});
}

TEST(RegexSplitTest, SplitsAtTheFirstGroup) {
  EXPECT_EQ(RegexSplit({"a, b。", ""}, R"((\s|\p{P}))", R"(\p{P})"),
            "a|,|b|。; 0 1 3 4; 1 2 4 7; 0 4 4");
  EXPECT_EQ(RegexSplit({"xaby"}, "(a)(b)", "a"), "x|a|y; 0 1 3; 1 2 4; 0 3");
  EXPECT_EQ(RegexSplit({"a b"}, " ", ""), "a b; 0; 3; 0 1");
  EXPECT_EQ(RegexSplit({}, "( )", ""), "; ; ; 0");
}

TEST(RegexSplitTest, RefusesPatternsThatCannotWork) {
  EXPECT_ERROR(RegexSplit({"a"}, "(", ""), InvalidArgument, "invalid pattern");
  EXPECT_ERROR(RegexSplit({"a"}, "(a)", "["), InvalidArgument, "invalid pattern");
  EXPECT_ERROR(RegexSplit({"a"}, "( *)", ""), InvalidArgument, "never advances");
}

TEST(RegexSplitTest, ShortcutsGiveTheSameTokensAsTrackingTheGroup) {
  // The batch is large enough for several threads.
  std::mt19937 random(1);
  Texts texts;
  for (int i = 0; i < 1000; ++i)
    texts.push_back(RandomText({"a", "b", " ", "é", "\xff"}, 20, random));
  for (const std::string pattern :
       {"( +|é)", "(a|[aé ]+|b+)", R"((\pL+))", R"(([^a]+|\p{L}))", "(^a|b$)", R"((a\b|ab))"})
    EXPECT_EQ(RegexSplit(texts, pattern, "é|a"), RegexSplit(texts, pattern + "(?:)", "é|a"));
}

TEST(SplitTest, AtWhitespace) {
  const Tensor only_space = String(std::string("\0\0\0\0\1", 5));
  EXPECT_EQ(Op("TFText>WhitespaceTokenizeWithOffsetsV2", {Strings({" a  é\xff", ""}), only_space}),
            "a|é\xff; 0 2 2; 1 4; 2 7");
  EXPECT_EQ(Op("WhitespaceTokenizeWithOffsets", {Int32s({97, 98, 0x3000, 99}), Int64s({0, 4, 4})}),
            "97 98 99; 0 2 3; 0 3; 2 4; 0 2 2");
}

TEST(SplitTest, ByScript) {
  const std::vector<Tensor> inputs = {Int32s({97, 20013, 33, 32, 63}), Int64s({0, 5})};
  EXPECT_EQ(Op("UnicodeScriptTokenizeWithOffsets", inputs),
            "97 20013 33 63; 0 1 2 4; 0 1 2; 1 2 5; 0 3");
  EXPECT_EQ(Op("UnicodeScriptTokenizeWithOffsets", inputs, "keep_whitespace=true"),
            "97 20013 33 32 63; 0 1 2 3 4 5; 0 1 2 3 4; 1 2 3 4 5; 0 5");
}

TEST(SplitTest, ByLabelsOrLogits) {
  const std::vector<Tensor> inputs = {Strings({"aé bc"}), Int32s({1, 1, 1, 1, 0}), Int32s({0, 5})};
  EXPECT_EQ(Op("SplitMergeTokenizeWithOffsets", inputs), "aé|b|c; 0 3; 0 4 5; 3 5 6");
  EXPECT_EQ(Op("SplitMergeTokenizeWithOffsets", inputs, "force_split_at_break_character=false"),
            "aéb|c; 0 2; 0 5; 5 6");
  const Tensor logits = ParseTensor("float32[1,3,2]{0,1,0,1,1,0}"), yes = Tensor::Scalar(true);
  EXPECT_EQ(Op("TokenizerFromLogits", {Strings({"ab\xf0"}), logits, yes}),
            "ab|\xf0; 0 2; 0 2; 2 3");
  EXPECT_ERROR(Op("TokenizerFromLogits", {Strings({"abcd"}), logits, yes}), InvalidArgument,
               "its 3 labels");
}

TEST(SplitTest, IntoBytes) {
  EXPECT_EQ(Op("TFText>ByteSplitWithOffsets", {Strings({"é", "", "a"})}),
            "195 169 97; 0 2 2 3; 0 1 0; 1 2 1");
  const auto cut = [](int32_t end) {
    return Op("TFText>ByteSplitByOffsets",
              {Strings({"abc"}), Int32s({0, 1}), Int32s({2, end}), Int64s({0, 2})});
  };
  EXPECT_EQ(cut(3), "ab|bc; 0 2");
  EXPECT_ERROR(cut(4), InvalidArgument, "not within 3 bytes");
}

TEST(SentenceTest, EndsFragmentsAtPunctuation) {
  EXPECT_EQ(Op("SentenceFragmentsV2", {Strings({"Hi?! (No.) U.S. ok :)", "", "a"})}),
            "0 5 11 16 0; 4 10 15 21 1; 3 5 3 1 0; 2 8 11 19 -1; 4 0 1");
  // U+FE15 ends a sentence only in later versions of Unicode.
  EXPECT_EQ(Op("SentenceFragmentsV2", {Strings({"a\uFE15b"})}), "0; 5; 0; -1; 1");
  const Tensor zeros = ParseTensor("int64[7]{0}");
  EXPECT_EQ(Op("SentenceFragments",
               {Int64s({7}), zeros, zeros, Strings({"(", "a", ".", ")", "b", "...", "?"}), zeros},
               "input_encoding=UTF-8"),
            "0 4; 4 7; 13 3; 2 6; 2");
}

std::string Wordpiece(const Texts& vocabulary, const Texts& words, const std::string& attrs) {
  Tensor ids = *Tensor::Allocate(DataType::kInt64, {std::ssize(vocabulary)});
  Clear(ids);
  return RunLines(
      "table = HashTableV2() key_dtype=string value_dtype=int64\n"
      "fill = LookupTableImportV2(table, a, b)\n"
      "out = WordpieceTokenizeWithOffsets(c, table, ^fill) suffix_indicator=## unknown_token=? " +
          attrs,
      {Strings(vocabulary), ids, Strings(words)});
}

TEST(WordpieceTest, ObeysEachAttribute) {
  const auto split = [](const std::string& attrs) {
    return Wordpiece({"a", "ab", "##b", "##é"}, {"abé", "ax", ""}, attrs);
  };
  const std::string known = "use_unknown_token=false max_bytes_per_word=9 ";
  const std::string unknown = "use_unknown_token=true max_bytes_per_word=9 ";
  EXPECT_EQ(split(unknown), "ab|##é|?; 2 1 0; 0 2 0; 2 4 2");
  EXPECT_EQ(split(known + "output_row_partition_type=row_splits"),
            "ab|##é|ax; 0 2 3 3; 0 2 0; 2 4 2");
  EXPECT_EQ(split(unknown + "split_unknown_characters=true max_chars_per_token=1"),
            "a|##b|##é|a|##?; 3 2 0; 0 1 2 0 1; 1 2 4 1 2");
  EXPECT_EQ(split(known + "split_unknown_characters=true"),
            "ab|##é|a|##x; 2 2 0; 0 2 0 1; 2 4 1 2");
  EXPECT_EQ(split("use_unknown_token=true max_bytes_per_word=3"), "?|?; 1 1 0; 0 0; 1 2");
}

TEST(WordpieceTest, TheFastTokenizerAgreesWithTheTable) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Texts vocabulary = {"?"}, words;
    for (int i = 0; i < 14; ++i) {
      vocabulary.push_back(absl::StrCat(i % 3 == 0 ? "" : "##", RandomText({"a", "b"}, 3, random),
                                        i % 2 == 0 ? "a" : "b"));
    }
    for (int i = 0; i < 50; ++i) words.push_back(RandomText({"a", "b"}, 8, random));
    EXPECT_EQ(RunLines("t = FastWordpieceTokenizeWithOffsets(a, b)\n"
                       "out = IdentityN(t, t:2, t:3, t:4)",
                       {Strings(words), Bytes(FastWordpieceModel(vocabulary, false))}),
              Wordpiece(vocabulary, words,
                        "use_unknown_token=true max_bytes_per_word=100 "
                        "output_row_partition_type=row_splits"));
  }
}

TEST(WordpieceTest, TheFastTokenizerSplitsAndJoinsWords) {
  const Tensor model = Bytes(FastWordpieceModel({"[UNK]", "a", "##b", ","}, true));
  EXPECT_EQ(Op("FastWordpieceTokenizeWithOffsets", {Strings({"ab,a axa 中", ""}), model}),
            "a|##b|,|a|[UNK]|[UNK]; 1 2 3 1 0 0; 0 6 6; 0 1 2 3 5 9; 1 2 3 4 8 12");
  EXPECT_EQ(Op("TFText>FastWordpieceDetokenize", {Int32s({1, 2, 3, 2}), Int64s({0, 3, 4}), model}),
            "ab ,|##b");
  EXPECT_ERROR(Op("TFText>FastWordpieceDetokenize", {Int32s({4}), Int64s({0, 1}), model}),
               InvalidArgument, "id 4 is outside");
}

TEST(FlatModelTest, MayBeMisalignedButNotDamaged) {
  const std::string model = FastWordpieceModel({"[UNK]", "a"}, true);
  const Tensor shifted = Bytes("x" + model).View({std::ssize(model)}, 1);
  EXPECT_EQ(Op("FastWordpieceTokenizeWithOffsets", {Strings({"a"}), shifted}), "a; 1; 0 1; 0; 1");
  for (const size_t size : {size_t{0}, size_t{20}, model.size() / 2}) {
    EXPECT_ERROR(
        Op("FastWordpieceTokenizeWithOffsets", {Strings({"a"}), Bytes(model.substr(0, size))}),
        InvalidArgument, "model is damaged");
  }
}

TEST(PhraseTest, TakesTheLongestRunOfWholeWords) {
  const Tensor model = Bytes(PhraseModel());
  EXPECT_EQ(Op("PhraseTokenize", {Strings({"new  york's newer york"}), model}),
            "new york|'s|<UNK>|york; 2 4 0 3; 0 4");
  EXPECT_EQ(Op("TFText>PhraseDetokenize", {Int32s({2, 4, 1}), Int64s({0, 3}), model}),
            "new york's new");
}

// `call` is an op's call, in which `sp` is the handle, and `no` and `yes` are booleans.
std::string Sentencepiece(const std::string& call, const std::vector<Tensor>& inputs,
                          const std::string& proto = SentencepieceProto()) {
  return RunLines(
      "sp = SentencepieceOp()\nno = Const bool[]{false}\nyes = Const bool[]{true}\n"
      "zero = Const int32[]{0}\none = Const float32[]{1}\nout = " +
          call,
      inputs, proto);
}

TEST(SentencepieceTest, Tokenizes) {
  const Tensor texts = Strings({"Ab  aba x", ""});
  EXPECT_EQ(Sentencepiece("SentencepieceTokenizeOp(sp, a, zero, one, no, yes, no)", {texts}),
            "5 4 8 3 0 2 2; 0 6 7");
  EXPECT_EQ(Sentencepiece("SentencepieceTokenizeWithOffsetsOp(sp, a, zero, one, yes, no, yes) "
                          "out_type=string",
                          {texts}),
            "x|▁|ba|▁a|▁ab|<s>|<s>; 0 6 7; 8 7 5 2 0 0 0; 9 8 7 5 2 0 0");
  EXPECT_EQ(Sentencepiece("SentencepieceTokenizeOp(sp, a, b, one, no, no, no) return_nbest=true",
                          {Strings({"ab"}), Tensor::Scalar(2)}),
            "5 4 7; 0 1 3");
}

TEST(SentencepieceTest, SamplesPiecesThatSpellTheText) {
  const Tensor texts = Strings(Texts(50, "abab ba")), sizes = ParseTensor("int32[50]{3,-1}");
  const std::string sample = "SentencepieceTokenizeOp(sp, a, b, one, no, no, no)";
  EXPECT_NE(Sentencepiece(sample, {texts, sizes}), Sentencepiece(sample, {texts, sizes}));
  EXPECT_EQ(Sentencepiece("Identity(a)", {texts}),
            RunLines("sp = SentencepieceOp()\nno = Const bool[]{false}\none = Const float32[]{1}\n"
                     "t = " +
                         sample + "\nout = SentencepieceDetokenizeOp(sp, t, t:1, no, no, no)",
                     {texts, sizes}));
}

TEST(SentencepieceTest, ConvertsIdsAndPieces) {
  const std::string decode = "SentencepieceDetokenizeOp(sp, a, b, no, yes, yes)";
  EXPECT_EQ(Sentencepiece(decode, {Int32s({2, 4, 8, 4, 3}), Int64s({0, 5, 5})}), "aba a|");
  EXPECT_EQ(Sentencepiece(decode, {Strings({"x", "▁a"}), Int64s({0, 2})}), "ax");
  EXPECT_EQ(Sentencepiece("SentencepieceVocabSizeOp(sp)", {}), "9");
  EXPECT_EQ(Sentencepiece("SentencepieceIdToStringOp(sp, a)", {Int32s({1, 8})}), "<s>|ba");
  EXPECT_EQ(Sentencepiece("SentencepieceStringToIdOp(sp, a)", {Strings({"ba", "x"})}), "8 0");
  EXPECT_ERROR(Sentencepiece("SentencepieceIdToStringOp(sp, a)", {Int32s({9})}), OutOfRange,
               "id 9 is outside");
}

TEST(SentencepieceTest, RefusesADamagedModel) {
  const auto load = [](const std::string& proto) {
    return Sentencepiece("SentencepieceVocabSizeOp(sp)", {}, proto);
  };
  std::string proto = SentencepieceProto();
  EXPECT_ERROR(load(""), InvalidArgument, "is empty");
  EXPECT_ERROR(load(proto.substr(0, proto.size() / 2)), Internal, "damaged");
  // The rules end with a trie of 256 units and two bytes. This sends the root's children far away.
  proto[proto.size() - 2 - 1024 + 2] = '\x7f';
  EXPECT_ERROR(load(proto), InvalidArgument, "a rule of normalization");
}

TEST(SentencepieceTest, TheFastOpsAgreeWithTheLibrary) {
  std::mt19937 random(1);
  Texts texts;
  for (int i = 0; i < 100; ++i) texts.push_back(RandomText({"a", "A", "b", " ", "x"}, 12, random));
  for (const std::string options : {"no, no, no", "yes, yes, yes"}) {
    EXPECT_EQ(Sentencepiece("TFText>FastSentencepieceTokenize(b, a, zero, one, " + options + ")",
                            {Strings(texts), Bytes(FastSentencepieceEncoderModel())}),
              Sentencepiece("SentencepieceTokenizeOp(sp, a, zero, one, " + options + ")",
                            {Strings(texts)}));
  }
  EXPECT_EQ(Op("TFText>FastSentencepieceDetokenize",
               {Bytes(FastSentencepieceDecoderModel()), Int32s({4, 8, 5}), Int64s({0, 3})}),
            "aba ab");
}

TEST(TrimTest, TakesTurns) {
  const std::vector<Tensor> inputs = {Tensor::Scalar(3), Strings({"a", "b", "c", "d"}),
                                      Strings({"w", "x", "y", "z"}), Int64s({0, 3, 4}),
                                      Int64s({0, 2, 4})};
  EXPECT_EQ(Op("TFText>RoundRobinTrim", inputs, "N=2"), "a|b|d; w|y|z; 0 2 3; 0 1 3");
  EXPECT_EQ(Op("TFText>RoundRobinGenerateMasks", inputs, "N=2"),
            "true true false true; true false true true");
}

TEST(TokenSequenceTest, JoinsNgrams) {
  const std::string attrs = "width=2 axis=-1 string_separator=_";
  EXPECT_EQ(
      Op("TFText>NgramsStringJoin", {Strings({"a", "b", "c", "d"}), Int64s({0, 1, 4})}, attrs),
      "b_c|c_d; 0 0 2");
  EXPECT_EQ(CallOp("TFText>NgramsStringJoin", {"string[2,2]{a,b,c,d}"}, attrs),
            R"(string[2,1]{"a_b" "c_d"})");
}

TEST(TokenSequenceTest, Binarizes) {
  EXPECT_EQ(Op("TFText>Utf8Binarize", {Strings({"a\xff!", "b"})},
               "word_length=2 bits_per_char=2 replacement_char=3"),
            "1 0 1 1 0 1 0 0");
}

TEST(TokenSequenceTest, ConvertsBetweenSpansAndTags) {
  const Tensor begins = Int32s({0, 2, 4, 6, 8}), ends = Int32s({1, 3, 5, 7, 9});
  const Tensor tokens = Int64s({0, 5}), spans = Int64s({0, 2});
  EXPECT_EQ(Op("TFText>OffsetsToBoiseTags",
               {begins, ends, Int32s({0, 8}), Int32s({5, 9}), Strings({"x", "y"}), tokens, tokens,
                spans, spans, spans, Tensor::Scalar(false)}),
            "B-x|I-x|E-x|O|S-y");
  EXPECT_EQ(Op("TFText>BoiseTagsToOffsets",
               {begins, ends, Strings({"B-x", "I-x", "O", "E-y", "I-z"}), tokens, tokens, tokens}),
            "0 6 8; 3 7 9; x|y|z; 0 3");
}

TEST(TokenSequenceTest, ScoresByTheLongestCommonSubsequence) {
  EXPECT_EQ(Op("RougeL", {Int32s({1, 2, 3, 4}), Int64s({0, 4, 4}), Int32s({2, 4, 7}),
                          Int64s({0, 2, 3}), Tensor::Scalar(1.0F)}),
            "0.5 0; 0.5 0; 1 0");
}

TEST(ConstrainedSequenceTest, ViterbiLooksAheadAndGreedDoesNot) {
  const auto search = [](const std::string& viterbi) {
    return Op("ConstrainedSequence",
              {ParseTensor("float32[1,2,2]{2,1,0,5}"), Int32s({2}),
               ParseTensor("bool[2,2]{true,false,true,true}"), ParseTensor("float32[0]{}")},
              "use_log_space=true use_start_and_end_states=false use_viterbi=" + viterbi);
  };
  EXPECT_EQ(search("true"), "1 1; 0 2");
  EXPECT_EQ(search("false"), "0 0; 0 2");
}

TEST(MaxSpanningTreeTest, BreaksACycleAndLimitsTheRoots) {
  const auto solve = [](const std::string& scores, const std::string& attrs = "") {
    return Op("MaxSpanningTree", {Int32s({3}), ParseTensor("float32[1,3,3]" + scores)}, attrs);
  };
  EXPECT_EQ(solve("{5,0,0,2,0,9,1,9,0}"), "16; 0 0 1");
  EXPECT_EQ(solve("{5,0,0,2,4,0,0,1,4}"), "8; 0 0 1");
  EXPECT_EQ(solve("{5,0,0,2,4,0,0,1,4}", "forest=true"), "13; 0 1 2");
  EXPECT_ERROR(solve("{-inf}"), FailedPrecondition, "no spanning tree");
}

}  // namespace
}  // namespace runnel
