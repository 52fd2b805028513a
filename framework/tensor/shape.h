#ifndef RUNNEL_FRAMEWORK_TENSOR_SHAPE_H_
#define RUNNEL_FRAMEWORK_TENSOR_SHAPE_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"

namespace runnel {

// Ints holds a short list of dimensions, strides or axes, usually without allocating.
using Ints = absl::InlinedVector<int64_t, 5>;

inline constexpr int64_t kUnknownDim = -1;
inline constexpr int kMaxRank = 254;

// A Shape is a tensor's shape, whose rank or dimensions may be unknown. The default Shape is a
// scalar's.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<int64_t> dims);
  explicit Shape(std::span<const int64_t> dims);

  static Shape UnknownRank();
  static Shape OfRank(int rank);

  bool has_rank() const { return has_rank_; }
  // Returns 0 if the rank is unknown.
  int rank() const { return static_cast<int>(dims_.size()); }
  bool is_scalar() const { return has_rank_ && dims_.empty(); }
  int64_t dim(int axis) const { return dims_[axis]; }
  int64_t back() const { return dims_.back(); }
  std::span<const int64_t> dims() const { return {dims_.data(), dims_.size()}; }
  bool IsFullyKnown() const;

  // Returns the product of the dimensions in [begin, end), or kUnknownDim.
  int64_t Elements(int begin, int end) const;
  int64_t ElementsFrom(int begin) const { return Elements(begin, rank()); }
  int64_t num_elements() const { return has_rank_ ? Elements(0, rank()) : kUnknownDim; }
  // Returns the row-major strides, in elements.
  Ints Strides() const;

  void set_dim(int axis, int64_t size) { dims_[axis] = size; }
  void Append(int64_t size) { dims_.push_back(size); }
  Shape WithDim(int axis, int64_t size) const;
  Shape WithInsertedDim(int axis, int64_t size) const;
  Shape WithoutDim(int axis) const;
  Shape Slice(int begin, int end) const;
  Shape From(int begin) const { return Slice(begin, rank()); }
  // Returns this shape's dimensions followed by those of `other`.
  Shape Concat(const Shape& other) const;

  // Fails unless a tensor can have this shape, which must be fully known and have a size that fits
  // int64.
  absl::Status CheckConcrete() const;

  std::string ToString() const;

  friend bool operator==(const Shape& a, const Shape& b) {
    if (a.dims_.size() != b.dims_.size() || a.has_rank_ != b.has_rank_) return false;
    for (size_t i = 0; i < a.dims_.size(); ++i) {
      if (a.dims_[i] != b.dims_[i]) return false;
    }
    return true;
  }
  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Shape& shape) {
    sink.Append(shape.ToString());
  }

 private:
  Ints dims_;
  bool has_rank_ = true;
};

// Merges two partial descriptions of one dimension or shape. Returns nothing if they contradict
// each other.
std::optional<int64_t> Unify(int64_t a, int64_t b);
std::optional<Shape> Unify(const Shape& a, const Shape& b);
inline bool Compatible(int64_t a, int64_t b) { return Unify(a, b).has_value(); }
bool Compatible(const Shape& a, const Shape& b);

// Returns the most specific shape that is compatible with both `a` and `b`.
Shape CommonShape(const Shape& a, const Shape& b);

// Returns the shape that NumPy's broadcasting gives, or nothing if the shapes do not broadcast.
std::optional<Shape> Broadcast(const Shape& a, const Shape& b);

// These functions do arithmetic on dimensions. Unknown dimensions propagate, and a result that is
// too large for any tensor saturates.
int64_t AddDims(int64_t a, int64_t b);
int64_t MultiplyDims(int64_t a, int64_t b);

constexpr int64_t CeilDiv(int64_t a, int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }
constexpr int64_t RoundUp(int64_t a, int64_t multiple) { return CeilDiv(a, multiple) * multiple; }

// Formats the values as "[1,2,3]".
std::string FormatInts(std::span<const int64_t> values);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_SHAPE_H_
