#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/streams.h"

namespace runnel {

namespace {

// Sizes are multiplied and rounded in single precision, since that decides which crops pass.
float Real(int64_t x) { return static_cast<float>(x); }
int64_t Nearest(float x) { return std::lrint(std::min(x, 0x1p31F)); }

struct Box {
  int64_t height() const { return bottom - top; }
  int64_t width() const { return right - left; }
  float area() const { return Real(height() * width()); }

  int64_t top = 0, left = 0, bottom = 0, right = 0;
};

bool Covers(const Box& crop, const Box& object, float fraction) {
  const Box shared = {std::max(crop.top, object.top), std::max(crop.left, object.left),
                      std::min(crop.bottom, object.bottom), std::min(crop.right, object.right)};
  const float overlap = shared.height() < 0 || shared.width() < 0 ? 0 : shared.area();
  return object.area() >= 1 && overlap / object.area() >= fraction;
}

// A box whose width is `aspect` times its height, and whose share of the image is in `areas`.
std::optional<Box> RandomCrop(const Box& image, float aspect, std::span<const float> areas,
                              PhiloxWords& words) {
  if (image.area() == 0 || areas[0] > areas[1] || !(aspect > 0)) return std::nullopt;
  const float least = areas[0] * Real(image.width()) * Real(image.height());
  const float most = areas[1] * Real(image.width()) * Real(image.height());
  const auto width_at = [&](int64_t height) { return Nearest(Real(height) * aspect); };
  const auto area_at = [&](int64_t height) { return Real(height * width_at(height)); };
  const auto below = [&](int64_t bound) { return words.NextBelow(static_cast<uint32_t>(bound)); };

  int64_t tallest = Nearest(std::sqrt(most / aspect));
  if (width_at(tallest) > image.width()) {
    tallest = static_cast<int64_t>((static_cast<double>(image.width()) + 0.5 - 1e-7F) / aspect);
    if (width_at(tallest) > image.width()) --tallest;
  }
  tallest = std::min(tallest, image.height());
  int64_t height = std::min(Nearest(std::sqrt(least / aspect)), tallest);
  if (height < tallest) height += below(tallest - height + 1);
  // Rounding may have taken the area just out of its range.
  if (area_at(height) < least) ++height;
  if (area_at(height) > most) --height;

  const int64_t width = width_at(height);
  if (area_at(height) < least || area_at(height) > most || height < 1 || height > image.height() ||
      width < 1 || width > image.width()) {
    return std::nullopt;
  }
  const int64_t top = height < image.height() ? below(image.height() - height) : 0;
  const int64_t left = width < image.width() ? below(image.width() - width) : 0;
  return Box{top, left, top + height, left + width};
}

absl::StatusOr<std::vector<Box>> ObjectsIn(const Box& image, std::span<const float> corners) {
  for (const float x : corners) {
    if (!(x >= 0 && x <= 1)) return InvalidArgument("box coordinate %g is not in [0, 1]", x);
  }
  const auto pixel = [](float x, int64_t size) { return static_cast<int64_t>(x * Real(size)); };
  std::vector<Box> objects;
  for (size_t i = 0; i < corners.size(); i += 4) {
    objects.push_back({pixel(corners[i], image.height()), pixel(corners[i + 1], image.width()),
                       pixel(corners[i + 2], image.height()),
                       pixel(corners[i + 3], image.width())});
  }
  return objects;
}

void WriteCrop(KernelContext& c, const Box& crop, const Box& image) {
  VisitIntegerType(c.output_dtype(0), [&]<typename T>() {
    const auto write = [](Tensor& out, std::initializer_list<int64_t> values) {
      std::ranges::transform(values, out.data<T>(), [](int64_t x) { return static_cast<T>(x); });
    };
    write(c.output(0), {crop.top, crop.left, 0});
    write(c.output(1), {crop.height(), crop.width(), -1});
  });
  const float height = Real(image.height()), width = Real(image.width());
  std::ranges::copy(std::array{Real(crop.top) / height, Real(crop.left) / width,
                               Real(crop.bottom) / height, Real(crop.right) / width},
                    c.output(2).data<float>());
}

absl::Status SampleDistortedBox(KernelContext& c) {
  const int64_t attempts = c.attr("max_attempts").integer();
  ASSIGN_OR_RETURN(const Philox stream, ReserveBlocks(c, attempts));
  const Box image = {.bottom = c.input(0).IntAt(0), .right = c.input(0).IntAt(1)};
  if (std::min(image.bottom, image.right) < 0 || std::max(image.bottom, image.right) >= INT32_MAX)
    return InvalidArgument("image size %d by %d is out of range", image.bottom, image.right);
  const float fraction =
      c.num_inputs() > 2 ? c.input(2).scalar<float>() : c.attr("min_object_covered").real();
  if (!(fraction >= 0))
    return InvalidArgument("min_object_covered %g must not be negative", fraction);
  ASSIGN_OR_RETURN(std::vector<Box> objects, ObjectsIn(image, c.input(1).flat<float>()));
  if (objects.empty()) {
    if (!c.attr("use_image_if_no_bounding_boxes").boolean())
      return InvalidArgument("there are no boxes, and use_image_if_no_bounding_boxes is not set");
    objects.push_back(image);
  }

  const std::span<const float> aspects = c.attr("aspect_ratio_range").reals();
  const std::span<const float> areas = c.attr("area_range").reals();
  PhiloxWords words(stream);
  for (int64_t attempt = 0; attempt < attempts; ++attempt) {
    RETURN_IF_ERROR(c.run().limits.Check());
    const float aspect = words.NextFloat() * (aspects[1] - aspects[0]) + aspects[0];
    const std::optional<Box> crop = RandomCrop(image, aspect, areas, words);
    if (crop.has_value() && std::ranges::any_of(objects, [&](const Box& object) {
          return Covers(*crop, object, fraction);
        })) {
      WriteCrop(c, *crop, image);
      return absl::OkStatus();
    }
  }
  WriteCrop(c, image, image);
  return absl::OkStatus();
}

}  // namespace

void RegisterDistortedBoxKernel(KernelRegistry& kernels) {
  for (const char* op : {"SampleDistortedBoundingBox", "SampleDistortedBoundingBoxV2",
                         "StatelessSampleDistortedBoundingBox"}) {
    kernels.Add(op, SampleDistortedBox);
  }
}

}  // namespace runnel
