#include <algorithm>
#include <string>

#include "common_runtime/formats/compression.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/parsing/family.h"

namespace runnel {

namespace {

// Gives each string `width` bytes of the output, cutting it or adding zeros.
void CopyRecords(KernelContext& c, size_t width) {
  Tensor& output = c.output(0);
  const std::span<char> bytes(output.data<char>(), output.byte_size());
  char* next = bytes.data();
  for (const std::string& record : c.input(0).flat<std::string>()) {
    std::fill(next + record.copy(next, width), next + width, 0);
    next += width;
  }
  if (output.dtype() == DataType::kBool) {
    for (char& byte : bytes) byte = byte != 0 ? 1 : 0;
  }
  if (c.attr("little_endian").boolean()) return;
  const size_t word =
      ElementSize(output.dtype()) / (kComplexTypes.contains(output.dtype()) ? 2 : 1);
  for (size_t i = 0; i < bytes.size(); i += word) std::ranges::reverse(bytes.subspan(i, word));
}

absl::Status DecodeRaw(KernelContext& c) {
  const std::span<const std::string> records = c.input(0).flat<std::string>();
  const size_t width = records.empty() ? 0 : records[0].size();
  const size_t element = ElementSize(c.output_dtype(0));
  for (const std::string& record : records) {
    if (record.size() != width)
      return InvalidArgument("the strings must be equally long, but have %d and %d bytes", width,
                             record.size());
  }
  if (width % element != 0)
    return InvalidArgument("%d bytes are no whole number of %v", width, c.output_dtype(0));
  RETURN_IF_ERROR(
      c.AllocateOutput(0, c.input(0).shape().Concat({static_cast<int64_t>(width / element)})));
  CopyRecords(c, width);
  return absl::OkStatus();
}

absl::Status DecodePaddedRaw(KernelContext& c) {
  CopyRecords(c, c.input(1).scalar<int32_t>());
  return absl::OkStatus();
}

absl::Status DecodeCompressed(KernelContext& c) {
  const std::string& type = c.attr("compression_type").text();
  if (!type.empty() && type != "ZLIB" && type != "GZIP")
    return InvalidArgument("compression_type is '%s', but must be empty, ZLIB or GZIP", type);
  for (int64_t i = 0; i < c.input(0).size(); ++i) {
    const std::string& bytes = c.input(0).data<std::string>()[i];
    ASSIGN_OR_RETURN(c.output(0).data<std::string>()[i], type.empty()     ? bytes
                                                         : type == "ZLIB" ? InflateZlib(bytes)
                                                                          : InflateGzip(bytes));
  }
  return absl::OkStatus();
}

absl::Status ParseTensor(KernelContext& c) {
  ASSIGN_OR_RETURN(c.output(0),
                   ParseTensorProto(c.input(0).scalar<std::string>(), c.output_dtype(0)));
  return absl::OkStatus();
}

absl::Status SerializeTensor(KernelContext& c) {
  ASSIGN_OR_RETURN(*c.output(0).data<std::string>(),
                   SerializeTensorProto(c.input(0), StringField::kStringVal));
  return absl::OkStatus();
}

}  // namespace

void RegisterBytesKernels(KernelRegistry& kernels) {
  constexpr TypeSet kStorable = kPlainTypes | TypeSet{DataType::kString};
  kernels.Add("DecodeRaw", DecodeRaw, Outputs::kSetByKernel);
  kernels.Add("DecodePaddedRaw", DecodePaddedRaw);
  kernels.Add("DecodeCompressed", DecodeCompressed);
  kernels.Add("ParseTensor", ParseTensor, Outputs::kSetByKernel, kStorable);
  kernels.Add("SerializeTensor", SerializeTensor, Outputs::kAllocated, kStorable);
}

}  // namespace runnel
