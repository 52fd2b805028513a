#include "common_runtime/formats/checkpoint_slice.h"

#include <algorithm>
#include <bit>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

// Keys use an encoding whose bytes sort as the values do.

void AppendBigEndian(__uint128_t value, int bytes, std::string& key) {
  while (bytes-- > 0) key.push_back(static_cast<char>(value >> (8 * bytes)));
}

void AppendUnsigned(uint64_t value, std::string& key) {
  const int bytes = (std::bit_width(value) + 7) / 8;
  key.push_back(static_cast<char>(bytes));
  AppendBigEndian(value, bytes, key);
}

// A signed number of n bytes holds 7n bits of two's complement, under n flipped sign bits.
void AppendSigned(int64_t value, std::string& key) {
  const int bytes = std::bit_width(static_cast<uint64_t>(value < 0 ? ~value : value)) / 7 + 1;
  const __uint128_t flipped = ((__uint128_t{1} << bytes) - 1) << (7 * bytes);
  AppendBigEndian(static_cast<__uint128_t>(__int128_t{value}) ^ flipped, bytes, key);
}

void AppendText(std::string_view text, std::string& key) {
  for (const char byte : text) {
    key.push_back(byte);
    if (byte == '\0' || byte == '\xff') key.push_back(static_cast<char>(~byte));
  }
  key.append({'\0', '\1'});
}

}  // namespace

absl::StatusOr<Box> Box::Within(const Shape& full, const Extents& extents) {
  if (std::ssize(extents) != full.rank())
    return InvalidArgument("a slice of %v has %d axes", full, extents.size());
  Box box;
  for (int axis = 0; axis < full.rank(); ++axis) {
    const auto [start, given] = extents[axis];
    const int64_t length = given == Extent::kWhole ? full.dim(axis) : given;
    if (start < 0 || length < 0 || length > full.dim(axis) - start)
      return InvalidArgument("a slice reaches outside axis %d of %v", axis, full);
    box.start.push_back(start);
    box.shape.Append(length);
  }
  return box;
}

Box Box::Intersect(const Box& other) const {
  Box box;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int64_t end =
        std::min(start[axis] + shape.dim(axis), other.start[axis] + other.shape.dim(axis));
    box.start.push_back(std::max(start[axis], other.start[axis]));
    box.shape.Append(std::max<int64_t>(end - box.start.back(), 0));
  }
  return box;
}

absl::StatusOr<SliceSpec> SliceSpec::Parse(std::string_view text) {
  const absl::Status malformed = InvalidArgument("'%s' is not a shape and a slice", text);
  const std::vector<std::string_view> words = absl::StrSplit(text, ' ');
  SliceSpec spec;
  for (size_t axis = 0; axis + 1 < words.size(); ++axis) {
    int64_t size = 0;
    if (!absl::SimpleAtoi(words[axis], &size) || size < 0) return malformed;
    spec.full.Append(size);
  }
  RETURN_IF_ERROR(spec.full.CheckConcrete());
  for (const std::string_view range : absl::StrSplit(words.back(), ':')) {
    Extent& extent = spec.extents.emplace_back();
    const std::pair<std::string_view, std::string_view> numbers = absl::StrSplit(range, ',');
    if (range != "-" && !(absl::SimpleAtoi(numbers.first, &extent.start) &&
                          absl::SimpleAtoi(numbers.second, &extent.length)))
      return malformed;
  }
  return spec;
}

std::string SliceKey(std::string_view name, const Extents& extents) {
  std::string key;
  AppendUnsigned(0, key);
  AppendText(name, key);
  AppendUnsigned(extents.size(), key);
  for (const Extent& extent : extents) {
    AppendSigned(extent.start, key);
    AppendSigned(extent.length, key);
  }
  return key;
}

void CopyOverlap(const Tensor& from, const Box& from_box, Tensor& to, const Box& to_box) {
  const Box overlap = from_box.Intersect(to_box);
  const int rank = overlap.shape.rank();
  const int64_t run = rank == 0 ? 1 : overlap.shape.back();
  const Ints from_strides = from.shape().Strides(), to_strides = to.shape().Strides();
  for (int64_t first = 0, size = overlap.shape.num_elements(); first < size; first += run) {
    int64_t rest = first, from_offset = 0, to_offset = 0;
    for (int axis = rank - 1; axis >= 0; --axis) {
      const int64_t at = overlap.start[axis] + rest % overlap.shape.dim(axis);
      rest /= overlap.shape.dim(axis);
      from_offset += (at - from_box.start[axis]) * from_strides[axis];
      to_offset += (at - to_box.start[axis]) * to_strides[axis];
    }
    CopyElements(from, from_offset, to, to_offset, run);
  }
}

}  // namespace runnel
