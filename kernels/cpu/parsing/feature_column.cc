#include "kernels/cpu/parsing/feature_column.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "kernels/cpu/grouping/rows.h"

namespace runnel {

namespace {

absl::Status Missing(int64_t example) {
  return InvalidArgument("it is required, but example %d lacks it", example);
}

absl::Status WrongSize(int64_t example, const Feature& cell, const Shape& shape) {
  return InvalidArgument("example %d has %d values, which do not make the shape %v", example,
                         cell.size(), shape);
}

}  // namespace

FeatureColumn::FeatureColumn(KernelContext& c) : c_(c), batch_(c.input(0).shape()) {}

absl::Status FeatureColumn::Write(const FeaturePlan& feature,
                                  std::span<const std::string_view> messages) {
  feature_ = &feature;
  messages_ = messages;
  RETURN_IF_ERROR(ParseCells());
  if (feature.layout == FeatureLayout::kSparse) return WriteSparse();
  if (feature.layout == FeatureLayout::kRagged) return WriteRagged();
  return feature.is_list ? WriteSteps() : feature.is_padded() ? WritePadded() : WriteDense();
}

absl::Status FeatureColumn::ParseCells() {
  cells_.clear();
  splits_.assign(1, 0);
  for (int64_t example = 0; example < examples(); ++example) {
    bool is_intact = true;
    const auto add = [&](std::string_view message) {
      is_intact = is_intact && cells_.emplace_back().Parse(message);
    };
    if (!feature_->is_list) {
      add(messages_[example]);
    } else if (!ForEachStep(messages_[example], add)) {
      is_intact = false;
    }
    if (!is_intact) return InvalidArgument("it is malformed in example %d", example);
    splits_.push_back(std::ssize(cells_));
    for (const Feature& cell : CellsOf(example)) {
      if (cell.dtype() != feature_->dtype && cell.dtype() != DataType::kInvalid)
        return InvalidArgument("it must be %v, but is %v in example %d", feature_->dtype,
                               cell.dtype(), example);
    }
  }
  return absl::OkStatus();
}

absl::Status FeatureColumn::WriteDense() {
  const Tensor& fallback = c_.input(feature_->fallback);
  const int64_t width = feature_->shape.num_elements();
  RETURN_IF_ERROR(c_.AllocateOutput(feature_->outputs[0], c_.output_shape(feature_->outputs[0])));
  Tensor& values = c_.output(feature_->outputs[0]);
  for (int64_t example = 0; example < examples(); ++example) {
    const Feature& cell = cells_[example];
    if (IsMissing(example)) {
      if (fallback.size() == 0) return Missing(example);
      CopyElements(fallback, 0, values, example * width, width);
    } else {
      if (cell.size() != width) return WrongSize(example, cell, feature_->shape);
      cell.CopyTo(values, example * width);
    }
  }
  return absl::OkStatus();
}

absl::Status FeatureColumn::WritePadded() {
  const int64_t stride = feature_->shape.ElementsFrom(1), width = MostValues();
  const Shape shape = feature_->shape.WithDim(0, stride == 0 ? 0 : width / stride);
  for (int64_t example = 0; example < examples(); ++example) {
    const Feature& cell = cells_[example];
    if ((stride == 0 ? cell.size() : cell.size() % stride) != 0)
      return WrongSize(example, cell, feature_->shape);
  }
  RETURN_IF_ERROR(c_.AllocateOutput(feature_->outputs[0], batch_.Concat(shape)));
  Tensor& values = c_.output(feature_->outputs[0]);
  FillElements(c_.input(feature_->fallback), values, 0, values.size());
  for (int64_t example = 0; example < examples(); ++example)
    cells_[example].CopyTo(values, example * width);
  return absl::OkStatus();
}

absl::Status FeatureColumn::WriteSteps() {
  const bool may_be_missing = c_.input(feature_->fallback).data<bool>()[feature_->index];
  const int64_t steps = MostCells(), width = feature_->shape.num_elements();
  RETURN_IF_ERROR(c_.AllocateOutput(feature_->outputs[0],
                                    batch_.Concat(feature_->shape.WithInsertedDim(0, steps))));
  RETURN_IF_ERROR(c_.AllocateOutput(feature_->outputs[1], batch_));
  Tensor& values = c_.output(feature_->outputs[0]);
  Clear(values);
  for (int64_t example = 0; example < examples(); ++example) {
    if (IsMissing(example) && !may_be_missing) return Missing(example);
    int64_t step = 0;
    for (const Feature& cell : CellsOf(example)) {
      if (cell.size() != width) return WrongSize(example, cell, feature_->shape);
      cell.CopyTo(values, (example * steps + step++) * width);
    }
    c_.output(feature_->outputs[1]).data<int64_t>()[example] = step;
  }
  return absl::OkStatus();
}

absl::Status FeatureColumn::WriteSparse() {
  const auto [indices, values, dense_shape] = feature_->outputs;
  Shape shape = batch_;
  if (feature_->is_list) shape.Append(MostCells());
  shape.Append(MostValues());
  RETURN_IF_ERROR(OutputInts(c_, dense_shape, shape.dims()));
  RETURN_IF_ERROR(WriteValues(values));
  RETURN_IF_ERROR(c_.AllocateOutput(indices, {c_.output(values).size(), shape.rank()}));
  int64_t* index = c_.output(indices).data<int64_t>();
  for (int64_t example = 0; example < examples(); ++example) {
    const std::span<const Feature> cells = CellsOf(example);
    for (int64_t step = 0; step < std::ssize(cells); ++step) {
      for (int64_t i = 0; i < cells[step].size(); ++i) {
        if (!batch_.is_scalar()) *index++ = example;
        if (feature_->is_list) *index++ = step;
        *index++ = i;
      }
    }
  }
  return absl::OkStatus();
}

absl::Status FeatureColumn::WriteRagged() {
  std::vector<int64_t> value_splits = {0};
  for (const Feature& cell : cells_) value_splits.push_back(value_splits.back() + cell.size());
  RETURN_IF_ERROR(WriteValues(feature_->outputs[0]));
  if (feature_->is_list) RETURN_IF_ERROR(OutputInts(c_, feature_->outputs[2], value_splits));
  const int outer = feature_->outputs[1];
  RETURN_IF_ERROR(OutputInts(c_, outer, feature_->is_list ? splits_ : value_splits));
  // A lone example has no outer splits. TensorFlow gives none, or for a sequence a scalar that
  // means nothing.
  const bool is_sequence =
      feature_->is_list || !c_.attr("context_ragged_value_types").types().empty();
  if (batch_.is_scalar())
    c_.output(outer) = c_.output(outer).View(is_sequence ? Shape() : Shape{0});
  return absl::OkStatus();
}

absl::Status FeatureColumn::WriteValues(int output) {
  int64_t count = 0;
  for (const Feature& cell : cells_) count += cell.size();
  RETURN_IF_ERROR(c_.AllocateOutput(output, {count}));
  int64_t offset = 0;
  for (const Feature& cell : cells_) {
    cell.CopyTo(c_.output(output), offset);
    offset += cell.size();
  }
  return absl::OkStatus();
}

std::span<const Feature> FeatureColumn::CellsOf(int64_t example) const {
  return {cells_.begin() + splits_[example], cells_.begin() + splits_[example + 1]};
}

int64_t FeatureColumn::MostCells() const {
  int64_t most = 0;
  for (int64_t i = 0; i < examples(); ++i) most = std::max(most, splits_[i + 1] - splits_[i]);
  return most;
}

int64_t FeatureColumn::MostValues() const {
  int64_t most = 0;
  for (const Feature& cell : cells_) most = std::max(most, cell.size());
  return most;
}

}  // namespace runnel
