#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/hash/hash.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/resource_table.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"
#include "kernels/cpu/text/sentencepiece_model.h"

namespace runnel {
namespace {

struct ModelResource final : Object {
  SentencepieceModel model;
};

// A model never changes, so the nodes that hold the same bytes share one, in all of a session's
// plans. It is kept with the other vocabularies, under a name that no lookup table can have.
absl::Status Handle(KernelContext& c) {
  auto& handle = c.state<Tensor>();
  if (!handle.has_value()) {
    const std::string &bytes = c.attr("model").text(), &shared_name = c.attr("shared_name").text();
    const size_t key = shared_name.empty() ? absl::HashOf(bytes)
                                           : absl::HashOf(c.attr("container").text(), shared_name);
    const auto slot =
        c.run().resources->Slot(ResourceTable::Kind::kNamed, absl::StrCat("SentencePiece ", key));
    absl::Status status;
    ObjectRef resource = slot->GetOrCreate([&]() -> ObjectRef {
      auto made = std::make_shared<ModelResource>();
      status = made->model.Load(bytes);
      return status.ok() ? made : nullptr;
    });
    RETURN_IF_ERROR(status);
    handle = Tensor::OfObject(DataType::kResource, std::move(resource));
  }
  c.output(0) = handle;
  return absl::OkStatus();
}

// Makes a kernel of a function that also takes the model behind input 0.
template <absl::Status (*kFunction)(const SentencepieceModel&, KernelContext&)>
absl::Status WithModel(KernelContext& c) {
  const Object* object = c.input(0).size() == 1 ? c.input(0).scalar<ObjectRef>().get() : nullptr;
  const auto* resource = dynamic_cast<const ModelResource*>(object);
  if (resource == nullptr) return InvalidArgument("sp_handle does not name a SentencePiece model");
  return kFunction(resource->model, c);
}

// The options are the last three inputs.
SentenceOptions OptionsOf(const KernelContext& c) {
  const auto flag = [&](int from_end) { return c.input(c.num_inputs() - from_end).scalar<bool>(); };
  return {flag(3), flag(2), flag(1)};
}

absl::Status Tokenize(const SentencepieceModel& model, KernelContext& c) {
  const SentenceOptions options = OptionsOf(c);
  RETURN_IF_ERROR(model.Check(options));
  const Tensor &texts = c.input(1), &sizes = c.input(2), &alphas = c.input(3);
  const bool gives_nbest = c.attr("return_nbest").boolean();
  if (gives_nbest && sizes.scalar<int32_t>() < 1)
    return InvalidArgument("nbest_size %d must be positive for return_nbest", sizes.IntAt(0));
  const Column values = c.output_dtype(0) == DataType::kString ? Column::kTexts : Column::kIds;
  return OutputTokens(c, texts, /*nanoseconds_per_byte=*/100,
                      {values, Column::kSplits, Column::kStarts, Column::kEnds},
                      [&](int64_t i, Tokens& tokens) {
                        const SentencepieceModel::Search search = {
                            .nbest_size = sizes.data<int32_t>()[sizes.rank() == 0 ? 0 : i],
                            .alpha = alphas.data<float>()[alphas.rank() == 0 ? 0 : i],
                            .gives_nbest = gives_nbest};
                        return model.Encode(texts.data<std::string>()[i], search, options, tokens);
                      });
}

// The markers that the options add have no text, so only `reverse` shows in the result.
absl::Status Detokenize(const SentencepieceModel& model, KernelContext& c) {
  const SentenceOptions options = OptionsOf(c);
  RETURN_IF_ERROR(model.Check(options));
  ASSIGN_OR_RETURN(const Ints splits, CheckedSplits(c, 2, 1));
  const Tensor& values = c.input(1);
  for (int64_t row = 0; row < c.output(0).size(); ++row) {
    std::vector<std::string_view> pieces;
    for (int64_t i = splits[row]; i < splits[row + 1]; ++i) {
      if (values.dtype() == DataType::kString) {
        pieces.push_back(values.data<std::string>()[i]);
      } else {
        ASSIGN_OR_RETURN(pieces.emplace_back(), model.PieceOf(values.data<int32_t>()[i]));
      }
    }
    if (options.reverse) std::ranges::reverse(pieces);
    ASSIGN_OR_RETURN(c.output(0).data<std::string>()[row], model.Decode(std::move(pieces)));
  }
  return absl::OkStatus();
}

absl::Status VocabularySize(const SentencepieceModel& model, KernelContext& c) {
  *c.output(0).data<int32_t>() = model.size();
  return absl::OkStatus();
}

absl::Status IdsToPieces(const SentencepieceModel& model, KernelContext& c) {
  std::string* out = c.output(0).data<std::string>();
  for (const int32_t id : c.input(1).flat<int32_t>()) {
    ASSIGN_OR_RETURN(*out++, model.PieceOf(id));
  }
  return absl::OkStatus();
}

absl::Status PiecesToIds(const SentencepieceModel& model, KernelContext& c) {
  int32_t* out = c.output(0).data<int32_t>();
  for (const std::string& piece : c.input(1).flat<std::string>()) *out++ = model.IdOf(piece);
  return absl::OkStatus();
}

}  // namespace

void RegisterSentencepieceKernels(KernelRegistry& kernels) {
  kernels.Add("SentencepieceOp", Handle, Outputs::kSetByKernel);
  kernels.Add("SentencepieceTokenizeOp", WithModel<Tokenize>, Outputs::kSetByKernel);
  kernels.Add("SentencepieceTokenizeWithOffsetsOp", WithModel<Tokenize>, Outputs::kSetByKernel);
  kernels.Add("SentencepieceDetokenizeOp", WithModel<Detokenize>);
  kernels.Add("SentencepieceVocabSizeOp", WithModel<VocabularySize>);
  kernels.Add("SentencepieceIdToStringOp", WithModel<IdsToPieces>);
  kernels.Add("SentencepieceStringToIdOp", WithModel<PiecesToIds>);
}

}  // namespace runnel
