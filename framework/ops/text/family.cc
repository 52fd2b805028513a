#include "framework/ops/text/family.h"

#include <algorithm>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

constexpr std::string_view kSplitsType = "Tsplits: index = int64";

// As ShapePattern, and output `splits` has a row for each element of input `strings`.
ShapeFunction RowForEachString(std::string_view pattern, int splits, int strings = 0) {
  return [=](ShapeContext& c) {
    RETURN_IF_ERROR(MatchShapes(c, pattern));
    c.set_output(splits, {AddDims(c.input(strings).num_elements(), 1)});
    return absl::OkStatus();
  };
}

// As ShapePattern, and every output has an element for each row of input `splits`.
ShapeFunction ElementForEachRow(std::string_view pattern, int splits) {
  return [=](ShapeContext& c) {
    RETURN_IF_ERROR(MatchShapes(c, pattern));
    const int64_t count = c.input(splits).dim(0);
    if (count == 0) return InvalidArgument("splits must not be empty");
    for (int i = 0; i < c.num_outputs(); ++i)
      c.set_output(i, {count == kUnknownDim ? kUnknownDim : count - 1});
    return absl::OkStatus();
  };
}

absl::Status BinarizeShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "input_tokens"));
  const int64_t length = c.attr("word_length").integer(), bits = c.attr("bits_per_char").integer();
  if (length < 0 || bits < 0)
    return InvalidArgument("word_length %d and bits_per_char %d must not be negative", length,
                           bits);
  c.set_output(0, {c.input(0).dim(0), MultiplyDims(length, bits)});
  return absl::OkStatus();
}

absl::Status NgramsShape(ShapeContext& c) {
  const int64_t width = c.attr("width").integer(), axis = c.attr("axis").integer();
  if (width < 1) return InvalidArgument("width %d must be positive", width);
  if (axis != -1) return Internal("axis is %d, but must be -1", axis);
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "input_values"));
  if (c.num_inputs() == 1) {
    const int64_t length = c.input(0).back();
    const int64_t count = length == kUnknownDim ? length : std::max<int64_t>(0, length - width + 1);
    c.set_output(0, c.input(0).WithDim(c.input(0).rank() - 1, count));
    return absl::OkStatus();
  }
  c.set_output(0, {kUnknownDim});
  for (int i = 1; i < c.num_inputs(); ++i) {
    RETURN_IF_ERROR(c.RequireRank(i, 1, "input_row_splits"));
    c.set_output(i, c.input(i));
  }
  return c.RequireRank(0, 1, "input_values");
}

// The inputs are a limit, the values of each segment, and then the splits of each.
absl::Status RoundRobinShape(ShapeContext& c) {
  const int segments = c.num_inputs() / 2;
  if (segments == 0) return InvalidArgument("there must be at least one segment");
  RETURN_IF_ERROR(c.RequireRank(0, 0, "max_sequence_length"));
  const bool is_trim = c.num_outputs() > segments;
  for (int i = 0; i < segments; ++i) {
    const Shape &splits = c.input(1 + segments + i), &first_splits = c.input(1 + segments);
    RETURN_IF_ERROR(c.RequireRank(1 + i, 1, "input_values"));
    RETURN_IF_ERROR(c.RequireRank(1 + segments + i, 1, "input_row_splits"));
    if (!Compatible(splits, first_splits))
      return InvalidArgument("the segments' splits %v and %v must agree", first_splits, splits);
    c.set_output(i, is_trim ? Shape{kUnknownDim} : c.input(1 + i));
    if (is_trim) c.set_output(segments + i, splits);
  }
  return absl::OkStatus();
}

absl::Status LogitsShape(ShapeContext& c) {
  RETURN_IF_ERROR(RowForEachString("n,n??,->?,?,?,?", 1)(c));
  if (Compatible(c.input(1).back(), 2)) return absl::OkStatus();
  return InvalidArgument("logits %v must have 2 values for each character", c.input(1));
}

absl::Status SentencepieceTokensShape(ShapeContext& c) {
  const bool gives_nbest = c.attr("return_nbest").boolean();
  const int64_t strings = c.input(1).num_elements();
  for (const int i : {2, 3}) {
    const bool may_vary = i == 3 || !gives_nbest;
    if (!c.input(i).is_scalar() && !(may_vary && Compatible(c.input(i), {strings}))) {
      return InvalidArgument("%s %v must be a scalar%s", i == 2 ? "nbest_size" : "alpha",
                             c.input(i), may_vary ? ", or have a value for each string" : "");
    }
  }
  for (const int i : {4, 5, 6}) RETURN_IF_ERROR(c.RequireRank(i, 0, "add_bos, add_eos or reverse"));
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, {kUnknownDim});
  if (!gives_nbest) c.set_output(1, {AddDims(strings, 1)});
  return absl::OkStatus();
}

absl::Status ConstrainedSequenceShape(ShapeContext& c) {
  const Shape& scores = c.input(0);
  if (scores.rank() != 2 && scores.rank() != 3)
    return InvalidArgument("scores %v must have rank 2 or 3", scores);
  const int64_t batch = scores.rank() == 3 ? scores.dim(0) : 1;
  if (!Compatible(c.input(1).num_elements(), batch))
    return InvalidArgument("sequence_lengths %v must have %d values", c.input(1), batch);
  const int64_t states = AddDims(scores.back(), c.attr("use_start_and_end_states").boolean());
  for (const int i : {2, 3}) {
    if (c.input(i).num_elements() > 0 && !Compatible(c.input(i), {states, states}))
      return InvalidArgument("transitions %v must be empty or [%d,%d]", c.input(i), states, states);
  }
  c.set_output(0, {kUnknownDim});
  c.set_output(1, {AddDims(batch, 1)});
  return absl::OkStatus();
}

// Restricts a type attribute of `op` to `types`.
void Allow(OpDef& op, std::string_view attr, TypeSet types) {
  std::ranges::find(op.attrs, attr, &AttrDef::name)->allowed_types = types;
}

void DefineNormalizers(OpRegistry& ops) {
  constexpr std::string_view kForm = "normalization_form: string";
  ops.Define("CaseFoldUTF8", "(input: string) -> (output: string)").Shapes(SameShapeAsInput);
  ops.Define("NormalizeUTF8", "(input: string) -> (output: string)")
      .Attrs({kForm})
      .Shapes(SameShapeAsInput);
  ops.Define("NormalizeUTF8WithOffsetsMap",
             "(input: string) -> (output: string, offsets_map: variant)")
      .Attrs({kForm})
      .Shapes(ShapePattern("*->*,*"));
  ops.Define("FindSourceOffsets",
             "(offsets_map: variant, input_offsets_values: int64, input_offsets_splits: Tsplits) "
             "-> (output_offsets_values: int64)")
      .Attrs({kSplitsType})
      .Shapes(ShapePattern("*,n,?->n"));
  ops.Define("FastBertNormalize",
             "(input_values: string, fast_bert_normalizer_model: uint8) -> "
             "(output_values: string, output_offsets: int64, output_row_splits: int64)")
      .Attrs({"get_offsets: bool = false"})
      .Shapes(RowForEachString("n,?->n,?,?", 2));
}

void DefineSplitters(OpRegistry& ops) {
  ops.Define("RegexSplitWithOffsets",
             "(input: string, delim_regex_pattern: string, keep_delim_regex_pattern: string) -> "
             "(tokens: string, begin_offsets: int64, end_offsets: int64, row_splits: int64)")
      .Shapes(RowForEachString("*,,->?,?,?,?", 3));
  ops.Define("TFText>WhitespaceTokenizeWithOffsetsV2",
             "(input_values: string, input_config: string) -> (output_tokens: string, "
             "output_row_splits: int64, output_start_offsets: int32, output_end_offsets: int32)")
      .Shapes(RowForEachString("?,->?,?,?,?", 1));
  const auto define_for_code_points = [&](std::string_view name) -> OpDef& {
    return ops
        .Define(name,
                "(input_values: int32, input_splits: Tsplits) -> (output_values: int32, "
                "output_values_inner_splits: Tsplits, output_offset_starts: int64, "
                "output_offset_limits: int64, output_outer_splits: Tsplits)")
        .Attrs({kSplitsType})
        .Shapes(ShapePattern("?,s->?,?,?,?,s"));
  };
  define_for_code_points("WhitespaceTokenizeWithOffsets");
  define_for_code_points("UnicodeScriptTokenizeWithOffsets")
      .Attrs({"keep_whitespace: bool = false"});
  ops.Define("SplitMergeTokenizeWithOffsets",
             "(input_values: string, labels: int32, row_splits: int32) -> (output_values: string, "
             "output_row_splits: int64, start_values: int64, limit_values: int64)")
      .Attrs({"force_split_at_break_character: bool = true"})
      .Shapes(RowForEachString("?,?,?->?,?,?,?", 1));
  ops.Define("TokenizerFromLogits",
             "(strings: string, logits: float32, force_split_at_break_character: bool) -> "
             "(output_values: string, row_splits: int64, start_values: int64, limit_values: int64)")
      .Shapes(LogitsShape);
  ops.Define("TFText>ByteSplitWithOffsets",
             "(input_values: string) -> (output_bytes: uint8, output_row_splits: int64, "
             "output_start_offsets: int32, output_end_offsets: int32)")
      .Shapes(RowForEachString("?->?,?,?,?", 1));
  ops.Define("TFText>ByteSplitByOffsets",
             "(input_values: string, input_start_offsets: int32, input_end_offsets: int32, "
             "input_row_splits: int64) -> (output_values: string, output_row_splits: int64)")
      .Shapes(ShapePattern("?,n,n,s->n,s"));
  ops.Define("SentenceFragments",
             "(row_lengths: int64, token_start: int64, token_end: int64, token_word: string, "
             "token_properties: int64) -> (fragment_start: int64, fragment_end: int64, "
             "fragment_properties: int64, terminal_punc_token: int64, output_row_lengths: int64)")
      .Attrs({"input_encoding: string", "errors: {strict, replace, ignore} = replace",
              "replacement_char: int = 65533", "replace_control_characters: bool = false"})
      .Shapes(ShapePattern("r,n,n,n,n->?,?,?,?,r"));
  ops.Define("SentenceFragmentsV2",
             "(doc: string) -> (fragment_start: int64, fragment_end: int64, "
             "fragment_properties: int64, terminal_punc_token: int64, output_row_lengths: int64)")
      .Shapes(ShapePattern("r->?,?,?,?,r"));
}

void DefineWordpieceOps(OpRegistry& ops) {
  ops.Define("WordpieceTokenizeWithOffsets",
             "(input_values: string, vocab_lookup_table: resource) -> (output_values: string, "
             "output_row_lengths: int64, start_values: int64, limit_values: int64)")
      .Attrs({"suffix_indicator: string", "max_bytes_per_word: int", "max_chars_per_token: int = 0",
              "use_unknown_token: bool", "unknown_token: string",
              "split_unknown_characters: bool = false",
              "output_row_partition_type: {row_lengths, row_splits} = row_lengths"})
      .Shapes([](ShapeContext& c) {
        const bool gives_splits = c.attr("output_row_partition_type").text() == "row_splits";
        for (const int i : {0, 2, 3}) c.set_output(i, {kUnknownDim});
        c.set_output(1, {AddDims(c.input(0).num_elements(), gives_splits ? 1 : 0)});
        return absl::OkStatus();
      })
      .Stateful(Effect::kReads);
  ops.Define("FastWordpieceTokenizeWithOffsets",
             "(input_values: string, wp_model: uint8) -> (output_subwords: string, "
             "output_ids: int64, output_row_splits: int64, start_values: int64, end_values: int64)")
      .Shapes(RowForEachString("?,?->?,?,?,?,?", 2));
  ops.Define("TFText>FastWordpieceDetokenize",
             "(input_values: int32, input_row_splits: int64, wp_model: uint8) -> "
             "(output_words: string)")
      .Shapes(ElementForEachRow("?,?,?->?", 1));
  ops.Define("PhraseTokenize",
             "(input_values: string, phrase_model: uint8) -> "
             "(output_subwords: string, output_ids: int64, output_row_splits: int64)")
      .Shapes(RowForEachString("?,?->?,?,?", 2));
  ops.Define("TFText>PhraseDetokenize",
             "(input_values: int32, input_row_splits: int64, phrase_model: uint8) -> "
             "(output_words: string)")
      .Shapes(ElementForEachRow("?,?,?->?", 1));
}

void DefineSentencepieceOps(OpRegistry& ops) {
  constexpr TypeSet kIdsOrPieces = {DataType::kInt32, DataType::kString};
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Stateful(Effect::kReads);
  };
  define("SentencepieceOp", "() -> (handle: resource)")
      .Attrs({"model: string = ''", "container: string = ''", "shared_name: string = ''",
              "use_node_name_sharing: bool = false"})
      .Shapes(ScalarOutputs);
  const auto define_tokenizer = [&](std::string_view name, std::string_view offsets) {
    const std::string signature = absl::StrCat(
        "(sp_handle: resource, input: string, nbest_size: int32, alpha: float32, add_bos: bool, "
        "add_eos: bool, reverse: bool) -> (output_values: out_type, output_splits: Tsplits",
        offsets, ")");
    Allow(define(name, signature)
              .Attrs({"out_type: type = int32", kSplitsType, "return_nbest: bool = false"})
              .Shapes(SentencepieceTokensShape),
          "out_type", kIdsOrPieces);
  };
  define_tokenizer("SentencepieceTokenizeOp", "");
  define_tokenizer("SentencepieceTokenizeWithOffsetsOp",
                   ", output_offset_starts: int64, output_offset_limits: int64");
  Allow(define("SentencepieceDetokenizeOp",
               "(sp_handle: resource, input_values: T, input_splits: Tsplits, add_bos: bool, "
               "add_eos: bool, reverse: bool) -> (output: string)")
            .Attrs({"T: type = int32", kSplitsType})
            .Shapes(ElementForEachRow(",?,?,,,->?", 2)),
        "T", kIdsOrPieces);
  define("SentencepieceVocabSizeOp", "(sp_handle: resource) -> (vocab_size: int32)")
      .Shapes(ScalarOutputs);
  define("SentencepieceIdToStringOp", "(sp_handle: resource, input: int32) -> (values: string)")
      .Shapes(ShapePattern(",*->*"));
  define("SentencepieceStringToIdOp", "(sp_handle: resource, input: string) -> (values: int32)")
      .Shapes(ShapePattern(",*->*"));

  Allow(ops.Define("TFText>FastSentencepieceTokenize",
                   "(sp_model: uint8, input: string, nbest_size: int32, alpha: float32, "
                   "add_bos: bool, add_eos: bool, reverse: bool) -> "
                   "(output_values: out_type, output_splits: Tsplits)")
            .Attrs({"out_type: type = int32", "Tsplits: index = int32"})
            .Shapes(RowForEachString("?,*,,,,,->?,?", 1, /*strings=*/1)),
        "out_type", {DataType::kInt32});
  ops.Define("TFText>FastSentencepieceDetokenize",
             "(sp_model: uint8, input_values: int32, input_splits: Tsplits) -> (output: string)")
      .Attrs({kSplitsType})
      .Shapes(ElementForEachRow("?,?,?->?", 2));
}

void DefineTokenSequenceOps(OpRegistry& ops) {
  ops.Define("TFText>RoundRobinTrim",
             "(max_sequence_length: int32, input_values: N * T, input_row_splits: N * Tsplits) -> "
             "(values: N * T, row_splits: N * Tsplits)")
      .Attrs({"Tsplits: index"})
      .Shapes(RoundRobinShape);
  ops.Define("TFText>RoundRobinGenerateMasks",
             "(max_sequence_length: int32, input_values: N * T, input_row_splits: N * Tsplits) -> "
             "(masks: N * bool)")
      .Attrs({"Tsplits: index"})
      .Shapes(RoundRobinShape);
  ops.Define("TFText>NgramsStringJoin",
             "(input_values: string, input_row_splits: RAGGED_RANK * Tsplits) -> "
             "(output_values: string, output_row_splits: RAGGED_RANK * Tsplits)")
      .Attrs({"width: int", "axis: int", "string_separator: string", kSplitsType})
      .Shapes(NgramsShape);
  ops.Define("TFText>Utf8Binarize", "(input_tokens: string) -> (output_binarizations: float32)")
      .Attrs({"word_length: int", "bits_per_char: int", "replacement_char: int"})
      .Shapes(BinarizeShape);
  ops.Define("TFText>OffsetsToBoiseTags",
             "(input_token_begin_offsets: int32, input_token_end_offsets: int32, "
             "input_span_begin_offsets: int32, input_span_end_offsets: int32, "
             "input_span_type: string, input_token_begin_row_splits: int64, "
             "input_token_end_row_splits: int64, input_span_begin_row_splits: int64, "
             "input_span_end_row_splits: int64, input_span_type_row_splits: int64, "
             "input_use_strict_boundary_mode: bool) -> (output_boise_tags: string)")
      .Shapes(ShapePattern("t,t,s,s,s,r,r,r,r,r,->t"));
  ops.Define("TFText>BoiseTagsToOffsets",
             "(input_token_begin_offsets: int32, input_token_end_offsets: int32, "
             "input_boise_tags: string, input_token_begin_row_splits: int64, "
             "input_token_end_row_splits: int64, input_boise_tags_row_splits: int64) -> "
             "(output_span_begin_offsets: int32, output_span_end_offsets: int32, "
             "output_span_type: string, output_row_splits: int64)")
      .Shapes(ShapePattern("t,t,t,r,r,r->?,?,?,r"));
  Allow(ops.Define("RougeL",
                   "(hyp_values: Tvalues, hyp_splits: Tsplits, ref_values: Tvalues, "
                   "ref_splits: Tsplits, alpha: float32) -> "
                   "(f_measure: float32, p_measure: float32, r_measure: float32)")
            .Attrs({kSplitsType})
            .Shapes(ElementForEachRow("?,r,?,r,->?,?,?", 1)),
        "Tvalues", {DataType::kInt32, DataType::kInt64, DataType::kString});
  ops.Define("ConstrainedSequence",
             "(scores: float32, sequence_lengths: Tin, allowed_transitions: bool, "
             "transition_weights: float32) -> (states: int32, states_splits: Tsplits)")
      .Attrs({"Tin: index", kSplitsType, "use_viterbi: bool", "use_log_space: bool",
              "use_start_and_end_states: bool"})
      .Shapes(ConstrainedSequenceShape);
  Allow(ops.Define("MaxSpanningTree",
                   "(num_nodes: int32, scores: T) -> (max_scores: T, argmax_sources: int32)")
            .Attrs({"forest: bool = false"})
            .Shapes(ShapePattern("b,bnn->b,bn")),
        "T", {DataType::kInt32, DataType::kFloat32, DataType::kFloat64});
}

}  // namespace

void DefineTextFamily(OpRegistry& ops) {
  DefineNormalizers(ops);
  DefineSplitters(ops);
  DefineWordpieceOps(ops);
  DefineSentencepieceOps(ops);
  DefineTokenSequenceOps(ops);
}

}  // namespace runnel
