#include <algorithm>
#include <deque>
#include <functional>
#include <memory>

#include "framework/base/errors.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/sparse/boxed_tensor.h"

namespace runnel {

// Datasets that join neighbouring elements, or cut them apart.
namespace {

using Join = std::function<absl::StatusOr<Element>(const ElementBuffer&, BufferPool&)>;

Sequence BatchBy(Join join, Sequence input, int64_t size, bool drops_remainder) {
  const int64_t n = input.cardinality;
  auto open = [=, open_input = std::move(input.open)] {
    return Iterator(
        [=, source = open_input()](RunContext& run, Element& element) mutable -> Stepped {
          ElementBuffer rows;
          RETURN_IF_ERROR(source.Fill(run, size, rows));
          if (rows.empty() || (drops_remainder && rows.size() < size)) return false;
          ASSIGN_OR_RETURN(element, join(rows, *run.buffers));
          return true;
        });
  };
  return {n < 0 ? n : drops_remainder ? n / size : CeilDiv(n, size), open};
}

absl::StatusOr<Sequence> BatchInput(const DatasetInputs& in) {
  ASSIGN_OR_RETURN(const int64_t size, in.AtLeast("batch_size", 1));
  return Batch(in.sequence(), size, in.flag("drop_remainder"));
}

absl::StatusOr<Shape> PartialShape(const Tensor& sizes) {
  const Ints dims = sizes.ToInts();
  if (sizes.rank() != 1 || dims.size() >= kMaxRank ||
      std::ranges::any_of(dims, [](int64_t size) { return size < kUnknownDim; }))
    return InvalidArgument("%s is no vector of sizes, each of which may be -1", FormatInts(dims));
  return Shape(dims);
}

absl::StatusOr<Sequence> PaddedBatch(const DatasetInputs& in) {
  ASSIGN_OR_RETURN(const int64_t size, in.AtLeast("batch_size", 1));
  const std::span<const Tensor> shapes = in.list("padded_shapes"),
                                values = in.list("padding_values");
  if (shapes.size() != values.size())
    return InvalidArgument("there are %d padded_shapes and %d padding_values", shapes.size(),
                           values.size());
  std::vector<Padding> paddings;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (values[i].rank() != 0)
      return InvalidArgument("a padding value must be a scalar, not %v", values[i].shape());
    ASSIGN_OR_RETURN(const Shape shape, PartialShape(shapes[i]));
    paddings.push_back({shape, values[i]});
  }
  const auto join = [paddings](const ElementBuffer& rows, BufferPool& buffers) {
    return StackPadded(rows, paddings, buffers);
  };
  return BatchBy(join, in.sequence(), size, in.flag("drop_remainder"));
}

// One sparse tensor in which each row is a dense element, as SerializeSparse would give it.
absl::StatusOr<Element> StackSparse(const ElementBuffer& rows, const Shape& row_shape) {
  Shape dense = row_shape.WithInsertedDim(0, rows.size());
  int64_t count = 0;
  for (int64_t row = 0; row < rows.size(); ++row) {
    if (rows[row].size() != 1 || rows[row][0].dtype() != rows[0][0].dtype() ||
        rows[row][0].rank() != row_shape.rank())
      return InvalidArgument("each element must be one tensor of the rank of %v", row_shape);
    const Tensor& part = rows[row][0];
    for (int axis = 0; axis < part.rank(); ++axis) {
      if (row_shape.dim(axis) != kUnknownDim && part.dim(axis) > row_shape.dim(axis))
        return DataLoss("an element of shape %v is larger than %v", part.shape(), row_shape);
      dense.set_dim(axis + 1, std::max(dense.dim(axis + 1), part.dim(axis)));
    }
    count += part.size();
  }

  ASSIGN_OR_RETURN(Tensor indices, Tensor::Allocate(DataType::kInt64, {count, dense.rank()}));
  ASSIGN_OR_RETURN(Tensor values, Tensor::Allocate(rows[0][0].dtype(), {count}));
  ASSIGN_OR_RETURN(Tensor shape, Tensor::Allocate(DataType::kInt64, {dense.rank()}));
  std::ranges::copy(dense.dims(), shape.data<int64_t>());
  auto* index = indices.data<int64_t>();
  for (int64_t row = 0, filled = 0; row < rows.size(); filled += rows[row++][0].size()) {
    const Tensor& part = rows[row][0];
    const Ints strides = part.shape().Strides();
    CopyElements(part, 0, values, filled, part.size());
    for (int64_t i = 0; i < part.size(); ++i) {
      *index++ = row;
      for (int axis = 0; axis < part.rank(); ++axis) *index++ = i / strides[axis] % part.dim(axis);
    }
  }
  RETURN_IF_ERROR(values.ChargeContents());
  ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(DataType::kVariant, {3}));
  std::ranges::transform(std::array{indices, values, shape}, packed.data<ObjectRef>(),
                         [](const Tensor& part) { return std::make_shared<BoxedTensor>(part); });
  return Element{packed};
}

absl::StatusOr<Sequence> SparseBatch(const DatasetInputs& in) {
  ASSIGN_OR_RETURN(const int64_t size, in.AtLeast("batch_size", 1));
  ASSIGN_OR_RETURN(const Shape row_shape, PartialShape(in.tensor("row_shape")));
  const auto join = [row_shape](const ElementBuffer& rows, BufferPool& /*buffers*/) {
    return StackSparse(rows, row_shape);
  };
  return BatchBy(join, in.sequence(), size, /*drops_remainder=*/false);
}

Iterator RowsOf(Iterator batches) {
  return Iterator([source = std::move(batches), batch = Element(), next = int64_t{0},
                   rows = int64_t{0}](RunContext& run, Element& element) mutable -> Stepped {
    while (next == rows) {
      ASSIGN_OR_RETURN(const bool has_batch, source.Next(run, batch));
      if (!has_batch) return false;
      ASSIGN_OR_RETURN(rows, CountRows(batch));
      next = 0;
    }
    element = RowOf(batch, next++);
    return true;
  });
}

absl::StatusOr<Sequence> Unbatch(const DatasetInputs& in) {
  const DatasetRef input = in.input();
  int64_t rows = kUnknownDim;
  for (const Shape& shape : input->shapes.shapes()) {
    if (rows == kUnknownDim && shape.rank() > 0) rows = shape.dim(0);
  }
  const int64_t n = input->cardinality;
  return Sequence{n < 0      ? n
                  : rows > 0 ? MultiplyDims(n, rows)
                             : kUnknownCardinality,
                  [input] { return RowsOf(input->open()); }};
}

absl::StatusOr<Sequence> Rebatch(const DatasetInputs& in) {
  const Ints sizes = in.tensor("batch_sizes").ToInts();
  if (sizes.empty() || std::ranges::min(sizes) < 1)
    return InvalidArgument("batch_sizes %s must all be positive", FormatInts(sizes));
  return Sequence{.open = [input = in.input(), sizes, drops = in.flag("drop_remainder")] {
    return Iterator([source = RowsOf(input->open()), sizes, drops, turn = size_t{0}](
                        RunContext& run, Element& element) mutable -> Stepped {
      const int64_t size = sizes[turn++ % sizes.size()];
      ElementBuffer rows;
      RETURN_IF_ERROR(source.Fill(run, size, rows));
      if (rows.empty() || (drops && rows.size() < size)) return false;
      ASSIGN_OR_RETURN(element, Stack(rows, *run.buffers));
      return true;
    });
  }};
}

struct WindowShape {
  int64_t span() const { return AddDims(MultiplyDims(size - 1, stride), 1); }

  int64_t size, shift, stride;
  bool drops_remainder;
};

class WindowIterator {
 public:
  using Wrap = absl::StatusOr<Element> (*)(const ElementBuffer&, BufferPool&);

  WindowIterator(Iterator source, WindowShape shape, Wrap wrap)
      : source_(std::move(source)), shape_(shape), wrap_(wrap) {}

  Stepped operator()(RunContext& run, Element& element) {
    // An error is that of the windows that hold its element, if any do.
    while (buffer_.size() < shape_.span() && !source_.has_ended()) {
      Element next;
      const Stepped has_next = source_.Next(run, next);
      if (!has_next.ok() && !IsFaultOfElement(has_next.status())) return has_next;
      if (has_next.ok() && !*has_next) break;
      if (to_skip_ > 0) {
        --to_skip_;
      } else {
        RETURN_IF_ERROR(buffer_.PushBack(std::move(next)));
        statuses_.push_back(has_next.status());
      }
    }
    if (buffer_.empty() || (shape_.drops_remainder && buffer_.size() < shape_.span())) return false;

    absl::Status status;
    ElementBuffer window;
    for (int64_t i = 0; i <= (buffer_.size() - 1) / shape_.stride; ++i) {
      status.Update(statuses_[i * shape_.stride]);
      status.Update(window.PushBack(buffer_[i * shape_.stride]));
    }
    for (to_skip_ = shape_.shift; to_skip_ > 0 && !buffer_.empty(); --to_skip_) {
      buffer_.PopFront();
      statuses_.pop_front();
    }
    RETURN_IF_ERROR(status);
    ASSIGN_OR_RETURN(element, wrap_(window, *run.buffers));
    return true;
  }

 private:
  Iterator source_;
  WindowShape shape_;
  Wrap wrap_;
  ElementBuffer buffer_;
  std::deque<absl::Status> statuses_;  // One for each element of the buffer.
  int64_t to_skip_ = 0;                // The elements that lie between two windows.
};

// One dataset for each component.
absl::StatusOr<Element> AsDatasets(const ElementBuffer& window, BufferPool& /*buffers*/) {
  Element datasets(window[0].size());
  for (size_t component = 0; component < datasets.size(); ++component) {
    ElementBuffer column;
    for (int64_t i = 0; i < window.size(); ++i) {
      if (window[i].size() != datasets.size())
        return InvalidArgument("the elements of a window differ in their number of components");
      RETURN_IF_ERROR(column.PushBack({window[i][component]}));
    }
    ASSIGN_OR_RETURN(datasets[component], DatasetOfElements(std::move(column)));
  }
  return datasets;
}

Sequence Windows(const DatasetRef& input, WindowShape shape, WindowIterator::Wrap wrap) {
  const int64_t n = input->cardinality;
  const int64_t starts = shape.drops_remainder ? std::max<int64_t>(n + 1 - shape.span(), 0) : n;
  return {n < 0 ? n : CeilDiv(starts, shape.shift),
          [=] { return Iterator(WindowIterator(input->open(), shape, wrap)); }};
}

absl::StatusOr<Sequence> Window(const DatasetInputs& in) {
  WindowShape shape = {0, 0, 0, in.flag("drop_remainder")};
  ASSIGN_OR_RETURN(shape.size, in.AtLeast("size", 1));
  ASSIGN_OR_RETURN(shape.shift, in.AtLeast("shift", 1));
  ASSIGN_OR_RETURN(shape.stride, in.AtLeast("stride", 1));
  return Windows(in.input(), shape, AsDatasets);
}

absl::StatusOr<Sequence> SlidingWindow(const DatasetInputs& in) {
  WindowShape shape = {0, 0, 0, in.attr("drop_remainder").boolean()};
  ASSIGN_OR_RETURN(shape.size, in.AtLeast("window_size", 1));
  ASSIGN_OR_RETURN(shape.shift, in.AtLeast("window_shift", 1));
  ASSIGN_OR_RETURN(shape.stride, in.AtLeast("window_stride", 1));
  Sequence windows = Windows(in.input(), shape, Stack);
  // TensorFlow counts the shifts here, whatever the size of a window.
  if (shape.drops_remainder && windows.cardinality >= 0)
    windows.cardinality = in.input()->cardinality / shape.shift;
  return windows;
}

}  // namespace

Sequence Batch(Sequence input, int64_t size, bool drops_remainder) {
  return BatchBy(Stack, std::move(input), size, drops_remainder);
}

void RegisterBatchDatasets(KernelRegistry& kernels) {
  AddDatasetKernel(kernels, {"BatchDataset", "BatchDatasetV2", "ParallelBatchDataset"}, BatchInput);
  AddDatasetKernel(kernels, {"PaddedBatchDataset", "PaddedBatchDatasetV2"}, PaddedBatch);
  AddDatasetKernel(kernels, {"DenseToSparseBatchDataset", "ExperimentalDenseToSparseBatchDataset"},
                   SparseBatch);
  AddDatasetKernel(kernels, {"UnbatchDataset", "ExperimentalUnbatchDataset"}, Unbatch);
  AddDatasetKernel(kernels, {"RebatchDatasetV2"}, Rebatch);
  AddDatasetKernel(kernels, {"WindowDataset"}, Window);
  AddDatasetKernel(kernels, {"SlidingWindowDataset"}, SlidingWindow);
}

}  // namespace runnel
