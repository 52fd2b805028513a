#include "tools/command/npy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "framework/tensor/narrow_float.h"
#include "kernels/cpu/block_copier.h"
#include "tools/command/zip_file.h"

namespace runnel {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

constexpr auto kTypeCodes = std::to_array<std::pair<std::string_view, DataType>>({
    {"f2", DataType::kFloat16},
    {"f4", DataType::kFloat32},
    {"f8", DataType::kFloat64},
    {"i1", DataType::kInt8},
    {"i2", DataType::kInt16},
    {"i4", DataType::kInt32},
    {"i8", DataType::kInt64},
    {"u1", DataType::kUint8},
    {"u2", DataType::kUint16},
    {"u4", DataType::kUint32},
    {"u8", DataType::kUint64},
    {"b1", DataType::kBool},
    {"c8", DataType::kComplex64},
    {"c16", DataType::kComplex128},
});

struct Header {
  DataType dtype = DataType::kString;
  int64_t item_bytes = 0;
  int64_t word_bytes = 1;  // The unit to which the byte order applies.
  bool is_big_endian = false, is_fortran_order = false;
  Shape shape;
};

// The text between `open` and `close` after a key of the header, which is a Python dictionary.
std::string_view Field(std::string_view header, std::string_view key, char open, char close) {
  const size_t at = header.find(absl::StrCat("'", key, "'"));
  const size_t begin = at == std::string_view::npos ? at : header.find(open, at + key.size() + 2);
  if (begin == std::string_view::npos) return "?";
  return header.substr(begin + 1, header.find(close, begin + 1) - begin - 1);
}

absl::StatusOr<Header> ParseHeader(std::string_view text) {
  Header header;
  std::string_view code = Field(text, "descr", '\'', '\'');
  header.is_big_endian = code.starts_with('>');
  code.remove_prefix(std::min<size_t>(code.size(), 1));
  const auto* known =
      std::ranges::find(kTypeCodes, code, [](const auto& entry) { return entry.first; });
  int32_t length = 0;
  if (absl::StrContains(Field(text, "descr", ':', '\''), '['))
    return InvalidArgument("it holds records; save each field as an array of its own");
  if (known != kTypeCodes.end()) {
    header.dtype = known->second;
    header.item_bytes = static_cast<int64_t>(ElementSize(header.dtype));
    header.word_bytes = header.item_bytes / (kComplexTypes.contains(header.dtype) ? 2 : 1);
  } else if ((code.starts_with('S') || code.starts_with('U')) &&
             absl::SimpleAtoi(code.substr(1), &length) && length > 0) {
    header.word_bytes = code.starts_with('U') ? 4 : 1;
    header.item_bytes = length * header.word_bytes;
  } else {
    return InvalidArgument(
        "its dtype '%s' is not one of a tensor; convert it first, as with astype(\"float32\") or "
        "astype(str)",
        code);
  }
  header.is_fortran_order =
      absl::StripAsciiWhitespace(Field(text, "fortran_order", ':', ',')).starts_with("True");
  for (const std::string_view item :
       absl::StrSplit(Field(text, "shape", '(', ')'), ',', absl::SkipWhitespace())) {
    int64_t size = 0;
    if (!absl::SimpleAtoi(absl::StripSuffix(item, "L"), &size))
      return InvalidArgument("its header has no shape");
    header.shape.Append(size);
  }
  RETURN_IF_ERROR(header.shape.CheckConcrete());
  return header;
}

absl::StatusOr<std::string> DecodeString(std::string_view item, int64_t word_bytes) {
  std::string text(item);
  if (word_bytes == 4) {
    std::u32string points(item.size() / 4, 0);
    std::memcpy(points.data(), item.data(), item.size());
    const auto is_character = [](char32_t point) {
      return point < 0xd800 || (point > 0xdfff && point <= 0x10ffff);
    };
    if (!std::ranges::all_of(points, is_character))
      return InvalidArgument("it has a string that is not valid Unicode; encode it as bytes first");
    text = std::filesystem::path(points).string();
  }
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

absl::StatusOr<Tensor> ToRowMajor(const Tensor& stored) {
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(stored.dtype(), stored.shape()));
  StridedView from;
  for (int axis = 0; axis < stored.rank(); ++axis)
    from.strides.push_back(stored.shape().Elements(0, axis));
  Workers caller;
  CopyBlock(BlockCopy::Make(stored.shape(), from, StridedView::Dense(stored.shape())), &stored,
            tensor, caller);
  return tensor;
}

}  // namespace

absl::StatusOr<Tensor> ParseNpy(std::string_view bytes) {
  if (!absl::ConsumePrefix(&bytes, kMagic) || bytes.size() < 6)
    return InvalidArgument("it is not a .npy file; write one with numpy.save");
  const size_t length_bytes = bytes[0] == 1 ? 2 : 4;
  uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, bytes.data() + 2, length_bytes);
  bytes.remove_prefix(2 + length_bytes);
  if (header_bytes > bytes.size()) return DataLoss("it is cut short within its header");
  ASSIGN_OR_RETURN(const Header header, ParseHeader(bytes.substr(0, header_bytes)));
  const int64_t expected = MultiplyDims(header.shape.num_elements(), header.item_bytes);
  if (std::cmp_less(bytes.size() - header_bytes, expected))
    return DataLoss("it is cut short: %v%v takes %d bytes", header.dtype, header.shape, expected);
  std::string data(bytes.substr(header_bytes, expected));
  for (auto word = data.begin(); header.is_big_endian && word != data.end();
       word += header.word_bytes)
    std::reverse(word, word + header.word_bytes);

  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(header.dtype, header.shape));
  if (header.dtype == DataType::kString) {
    for (int64_t i = 0; i < tensor.size(); ++i) {
      ASSIGN_OR_RETURN(
          tensor.data<std::string>()[i],
          DecodeString(std::string_view(data).substr(i * header.item_bytes, header.item_bytes),
                       header.word_bytes));
    }
  } else {
    std::ranges::transform(data, tensor.data<char>(), [&](char byte) {
      return header.dtype == DataType::kBool ? static_cast<char>(byte != 0) : byte;
    });
  }
  return header.is_fortran_order ? ToRowMajor(tensor) : tensor;
}

absl::StatusOr<std::map<std::string, Tensor>> ReadNpz(const std::string& path) {
  RETURN_IF_ERROR(File::Open(path).status());
  std::map<std::string, Tensor> tensors;
  RETURN_IF_ERROR(ForEachZipMember(path, [&](const ZipMember& member) -> absl::Status {
    const std::string& name = member.name;
    if (member.size > kMaxWholeFileBytes)
      return InvalidArgument("'%s': '%s' is over the limit of 2 GiB", path, name);
    std::string bytes(member.size, '\0');
    if (!member.extract(bytes.data())) return DataLoss("'%s': '%s' is damaged", path, name);
    absl::StatusOr<Tensor> tensor = ParseNpy(bytes);
    RETURN_IF_ERROR(WithContext(tensor.status(), absl::StrCat("'", path, "': '", name, "'")));
    tensors[std::string(absl::StripSuffix(name, ".npy"))] = *std::move(tensor);
    return absl::OkStatus();
  }));
  return tensors;
}

absl::StatusOr<std::string> SerializeNpy(const Tensor& tensor) {
  if (tensor.dtype() == DataType::kBfloat16) {
    ASSIGN_OR_RETURN(Tensor wide, Tensor::Allocate(DataType::kFloat32, tensor.shape()));
    WidenToFloat(tensor.dtype(), tensor.data<uint16_t>(), wide.data<float>(), tensor.size());
    return SerializeNpy(wide);
  }
  std::string code, data;
  if (tensor.dtype() == DataType::kString) {
    size_t width = 1;
    for (const std::string& text : tensor.flat<std::string>()) {
      if (text.ends_with('\0')) {
        return InvalidArgument(
            "a string ends in a zero byte, which NumPy would drop; use --json, which loses "
            "nothing");
      }
      width = std::max(width, text.size());
    }
    for (const std::string& text : tensor.flat<std::string>())
      data.append(text).append(width - text.size(), '\0');
    code = absl::StrCat("|S", width);
  } else {
    const auto* known = std::ranges::find(kTypeCodes, tensor.dtype(),
                                          [](const auto& entry) { return entry.second; });
    if (known == kTypeCodes.end())
      return InvalidArgument("a .npy file cannot hold %v", tensor.dtype());
    code = absl::StrCat("<", known->first);
    data.assign(tensor.data<char>(), tensor.byte_size());
  }
  std::string header = absl::StrCat("{'descr': '", code, "', 'fortran_order': False, 'shape': (",
                                    absl::StrJoin(tensor.shape().dims(), ", "),
                                    tensor.rank() == 1 ? "," : "", "), }");
  constexpr int64_t kPreamble = 10, kAlignment = 64;
  header.resize(RoundUp(kPreamble + std::ssize(header) + 1, kAlignment) - kPreamble, ' ');
  header.back() = '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(header.size()),
                                          static_cast<char>(header.size() >> 8)};
  return absl::StrCat(kMagic, version_and_length, header, data);
}

}  // namespace runnel
