#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <vector>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/rounded_float.h"

namespace runnel {

namespace {

struct Box {
  // From two opposite corners.
  template <typename T>
  static Box Of(const T* corners) {
    const float y1 = corners[0], x1 = corners[1], y2 = corners[2], x2 = corners[3];
    return {std::min(y1, y2), std::min(x1, x2), std::max(y1, y2), std::max(x1, x2)};
  }
  float area() const { return (bottom - top) * (right - left); }

  float top, left, bottom, right;
};

float IntersectionOverUnion(const Box& a, const Box& b) {
  if (a.area() <= 0 || b.area() <= 0) return 0;
  const float shared = std::max(std::min(a.bottom, b.bottom) - std::max(a.top, b.top), 0.0F) *
                       std::max(std::min(a.right, b.right) - std::max(a.left, b.left), 0.0F);
  return shared / (a.area() + b.area() - shared);
}

absl::Status CheckIouThreshold(float threshold) {
  if (threshold >= 0 && threshold <= 1) return absl::OkStatus();
  return InvalidArgument("iou_threshold %g is outside [0, 1]", threshold);
}

struct Candidate {
  int32_t index;
  float score;
  int32_t compared = 0;  // How many of the selected boxes the score has been lowered for.
};

// Greedy selection, whose steps round to T. With a positive sigma, a box that overlaps a selected
// one is not dropped, but has its score lowered (Bodla et al., "Soft-NMS").
template <typename T, typename Overlap>
std::vector<Candidate> Select(std::span<const T> scores, int64_t most, float overlap_threshold,
                              float score_threshold, float sigma, Overlap overlap) {
  const auto round = [](float x) -> float { return T(x); };
  const auto comes_later = [](const Candidate& a, const Candidate& b) {
    return a.score < b.score || (a.score == b.score && a.index > b.index);
  };
  std::vector<Candidate> candidates, selected;
  for (int32_t i = 0; i < std::ssize(scores); ++i) {
    if (scores[i] > score_threshold) candidates.push_back({i, scores[i]});
  }
  std::priority_queue queue(comes_later, std::move(candidates));
  const float decay = sigma > 0 ? round(-0.5F / sigma) : 0;
  while (std::ssize(selected) < most && !queue.empty()) {
    Candidate next = queue.top();
    queue.pop();
    const float score = next.score;
    bool survives = true;
    for (int64_t i = std::ssize(selected) - 1; survives && i >= next.compared; --i) {
      const float shared = round(overlap(next.index, selected[i].index));
      if (sigma > 0) {
        next.score = round(next.score * round(std::exp(round(round(decay * shared) * shared))));
      } else if (std::isnan(shared)) {
        next.score *= 0;
      }
      survives = next.score > score_threshold && (sigma > 0 || !(shared > overlap_threshold));
    }
    next.compared = static_cast<int32_t>(selected.size());
    if (survives) next.score == score ? selected.push_back(next) : queue.push(next);
  }
  return selected;
}

// The outputs are the indices; then the scores, if there are three; then the count.
template <typename T>
absl::Status SetSelection(KernelContext& c, std::span<const Candidate> selected) {
  const Shape shape =
      c.attr("pad_to_max_output_size").boolean() ? c.output_shape(0) : Shape{std::ssize(selected)};
  for (int i = 0; i < std::max(c.num_outputs() - 1, 1); ++i) {
    RETURN_IF_ERROR(c.AllocateOutput(i, shape));
    Clear(c.output(i));
  }
  for (size_t i = 0; i < selected.size(); ++i) {
    c.output(0).data<int32_t>()[i] = selected[i].index;
    if (c.num_outputs() == 3) c.output(1).data<T>()[i] = T(selected[i].score);
  }
  if (c.num_outputs() > 1)
    c.output(c.num_outputs() - 1) = Tensor::Scalar(static_cast<int32_t>(selected.size()));
  return absl::OkStatus();
}

// Each version of the op adds a setting to the inputs of the one before.
template <typename T>
absl::Status SuppressBoxesOf(KernelContext& c) {
  const auto setting = [&](int index, float absent) -> float {
    if (index >= c.num_inputs()) return absent;
    const Tensor& given = c.input(index);
    return T(given.dtype() == DataType::kFloat32 ? given.scalar<float>()
                                                 : static_cast<float>(given.scalar<RoundedHalf>()));
  };
  const float iou_threshold = setting(3, c.attr("iou_threshold").real()),
              score_threshold = setting(4, LowestOf<T>()), sigma = setting(5, 0);
  RETURN_IF_ERROR(CheckIouThreshold(iou_threshold));
  if (!(sigma >= 0)) return InvalidArgument("soft_nms_sigma %g must not be negative", sigma);
  const T* corners = c.input(0).data<T>();
  const auto overlap = [&](int64_t a, int64_t b) {
    return IntersectionOverUnion(Box::Of(corners + 4 * a), Box::Of(corners + 4 * b));
  };
  return SetSelection<T>(c, Select(c.input(1).flat<T>(), c.input(2).IntAt(0), iou_threshold,
                                   score_threshold, sigma, overlap));
}

absl::Status SuppressBoxes(KernelContext& c) {
  return c.input(0).dtype() == DataType::kFloat32 ? SuppressBoxesOf<float>(c)
                                                  : SuppressBoxesOf<RoundedHalf>(c);
}

absl::Status SuppressOverlaps(KernelContext& c) {
  const Tensor& overlaps = c.input(0);
  const auto overlap = [&](int64_t a, int64_t b) {
    return overlaps.data<float>()[a * overlaps.dim(1) + b];
  };
  return SetSelection<float>(
      c, Select(c.input(1).flat<float>(), c.input(2).IntAt(0), c.input(3).scalar<float>(),
                c.input(4).scalar<float>(), 0, overlap));
}

// The default is TensorFlow's filler, which is sorted along with the rest.
struct Detection {
  const float* corners = nullptr;
  float score = -1, label = -1;
};

// Equal scores come out in the order that the standard library's heap and sort give them, here and
// in ReportBest, since that is TensorFlow's order.
void DetectClass(KernelContext& c, int64_t image, int64_t label, std::span<Detection> found) {
  const int64_t boxes = c.input(1).dim(1), classes = c.input(1).dim(2), kinds = c.input(0).dim(2);
  const float iou_threshold = c.input(4).scalar<float>(),
              score_threshold = c.input(5).scalar<float>();
  const auto by_score = [](const Detection& a, const Detection& b) { return a.score < b.score; };
  std::priority_queue<Detection, std::vector<Detection>, decltype(by_score)> queue;
  for (int64_t box = image * boxes; box < (image + 1) * boxes; ++box) {
    const float score = c.input(1).data<float>()[box * classes + label];
    if (score > score_threshold) {
      queue.push({c.input(0).data<float>() + 4 * (box * kinds + (kinds > 1 ? label : 0)), score,
                  static_cast<float>(label)});
    }
  }
  for (std::vector<Box> kept; kept.size() < found.size() && !queue.empty(); queue.pop()) {
    const Box box = Box::Of(queue.top().corners);
    const auto covers = [&](const Box& other) {
      return IntersectionOverUnion(box, other) > iou_threshold;
    };
    if (std::any_of(kept.rbegin(), kept.rend(), covers)) continue;
    found[kept.size()] = queue.top();
    kept.push_back(box);
  }
}

void ReportBest(KernelContext& c, int64_t image, std::span<Detection> found) {
  std::sort(found.begin(), found.end(),
            [](const Detection& a, const Detection& b) { return a.score > b.score; });
  const int64_t room = c.output(1).dim(1),
                real = std::ssize(found) - std::ranges::count(found, nullptr, &Detection::corners),
                count = std::min(room, real);
  const bool clips = c.attr("clip_boxes").boolean();
  for (int64_t i = 0, to = image * room; i < count; ++i, ++to) {
    const auto [corners, score, label] = found[i];
    for (int j = 0; j < 4 && corners != nullptr; ++j)
      c.output(0).data<float>()[4 * to + j] =
          clips ? std::clamp(corners[j], 0.0F, 1.0F) : corners[j];
    c.output(1).data<float>()[to] = score;
    c.output(2).data<float>()[to] = label;
  }
  c.output(3).data<int32_t>()[image] = static_cast<int32_t>(count);
}

absl::Status SuppressByClass(KernelContext& c) {
  RETURN_IF_ERROR(CheckIouThreshold(c.input(4).scalar<float>()));
  for (int i = 0; i < c.num_outputs(); ++i) Clear(c.output(i));
  const Tensor& scores = c.input(1);
  if (scores.size() == 0) return absl::OkStatus();
  const int64_t classes = scores.dim(2), per_class = std::min(c.input(2).IntAt(0), scores.dim(1));
  std::vector<Detection> found;
  for (int64_t image = 0; image < scores.dim(0); ++image) {
    found.assign(classes * per_class, {});
    ParallelFor(c.workers(), classes, 10.0 * static_cast<double>(scores.dim(1)),
                [&](int64_t begin, int64_t end) {
                  for (int64_t label = begin; label < end; ++label)
                    DetectClass(c, image, label,
                                std::span(found).subspan(label * per_class, per_class));
                });
    ReportBest(c, image, found);
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterSuppressionKernels(KernelRegistry& kernels) {
  for (const char* op : {"NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3",
                         "NonMaxSuppressionV4", "NonMaxSuppressionV5"}) {
    kernels.Add(op, SuppressBoxes, Outputs::kSetByKernel,
                {DataType::kFloat32, DataType::kFloat16, DataType::kInt32});
  }
  kernels.Add("NonMaxSuppressionWithOverlaps", SuppressOverlaps, Outputs::kSetByKernel);
  kernels.Add("CombinedNonMaxSuppression", SuppressByClass);
}

}  // namespace runnel
