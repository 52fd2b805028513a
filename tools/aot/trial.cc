#include "tools/aot/trial.h"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "runnel/runnel.h"

namespace runnel::aot {
namespace {

// The memory of one call.
class Sample {
 public:
  Sample(const internal::Program& program, const internal::Variant& variant) {
    std::mt19937 random(1);
    for (size_t i = 0; i < program.num_tensors; ++i) {
      const internal::Tensor& tensor = variant.tensors[i];
      char* const data = memory_.emplace_back(tensor.size * tensor.element_bytes + 1).data();
      arguments.push_back({data, tensor.dims, tensor.size});
      const Array array(static_cast<ElementType>(tensor.dtype),
                        {tensor.dims, tensor.dims + tensor.rank}, data, tensor.size);
      (i < program.num_inputs ? inputs : outputs).emplace(tensor.key, array);
      if (i < program.num_inputs) Fill(array.type(), tensor, data, random);
    }
  }

  std::vector<internal::Argument> arguments;
  Arrays inputs, outputs;

 private:
  // Floats lie in [0, 1), and integers are 0 or 1, which most models can take.
  static void Fill(ElementType type, const internal::Tensor& tensor, char* data,
                   std::mt19937& random) {
    for (size_t i = 0; i < tensor.size; ++i, data += tensor.element_bytes) {
      const float narrow = static_cast<float>(random() % 4096) / 4096;
      const double wide = narrow;
      if (type == ElementType::kFloat32) {
        std::memcpy(data, &narrow, sizeof(narrow));
      } else if (type == ElementType::kFloat64) {
        std::memcpy(data, &wide, sizeof(wide));
      } else {
        *data = tensor.size == 1 || narrow < 0.5F ? 1 : 0;
      }
    }
  }

  std::vector<std::vector<char>> memory_;
};

bool Fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  return false;
}

// Within rounding of the largest element, with NaN and infinities in the same places.
template <typename T>
bool AreClose(const T* got, const T* want, size_t size) {
  T scale = 0;
  for (size_t i = 0; i < size; ++i)
    scale = std::isfinite(want[i]) ? std::max(scale, std::abs(want[i])) : scale;
  return std::equal(got, got + size, want, [&](T a, T b) {
    return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= T(1e-3) * scale;
  });
}

bool AreClose(const Array& got, const Array& want) {
  if (got.type() != want.type() || got.shape() != want.shape()) return false;
  if (got.type() == ElementType::kFloat32)
    return AreClose(got.data<float>(), want.data<float>(), got.size());
  if (got.type() == ElementType::kFloat64)
    return AreClose(got.data<double>(), want.data<double>(), got.size());
  const size_t bytes = got.size() * TF_DataTypeSize(static_cast<TF_DataType>(got.type()));
  return bytes == 0 || std::memcmp(got.raw_data(), want.raw_data(), bytes) == 0;
}

// Over a tenth of a second.
double MeanMicroseconds(const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  double calls = 0;
  for (int batch = 1; Clock::now() - start < std::chrono::milliseconds(100);
       calls += batch, batch = std::min(2 * batch, 64)) {
    for (int i = 0; i < batch; ++i) call();
  }
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / calls;
}

using Trial =
    std::function<bool(const Model&, const CallOptions&, const Sample&, const Arrays& wanted)>;

// Runs both sides once on each shape, and then `trial`.
bool ForEachShape(internal::Instance& instance, const std::string& path,
                  const std::string& signature, const char* jit, const Trial& trial) {
  LoadOptions settings;
  settings.threads = 1;
  settings.device = "cpu";
  settings.jit = jit;
  CallOptions options;
  options.signature = signature;
  for (size_t i = 0; i < instance.program().num_variants; ++i) {
    // Loaded anew, so that the JIT too sees only one shape.
    const Result<Model> model = Model::Load(path, settings);
    if (!model) return Fail(model.status().message());
    const Sample sample(instance.program(), instance.program().variants[i]);
    const Result<Arrays> wanted = model->Run(sample.inputs, options);
    if (!wanted)
      return Fail("the model does not take the generated inputs: " + wanted.status().message());
    if (const Status status = instance.Run(sample.arguments.data()); !status.ok())
      return Fail(status.message);
    std::printf("kShapes[%zu]: ", i);
    if (!trial(*model, options, sample, *wanted)) return false;
  }
  return true;
}

}  // namespace

bool AgreesWithExecutor(internal::Instance& instance, const std::string& model,
                        const std::string& signature) {
  return ForEachShape(
      instance, model, signature, "off",
      [](const Model&, const CallOptions&, const Sample& sample, const Arrays& wanted) {
        for (const auto& [key, got] : sample.outputs) {
          if (!AreClose(got, wanted.at(key)))
            return Fail("output '" + key + "' differs from the executor's");
        }
        std::printf("agrees with the executor\n");
        return true;
      });
}

bool TimeBesideJit(internal::Instance& instance, const std::string& model,
                   const std::string& signature) {
  return ForEachShape(
      instance, model, signature, "always",
      [&](const Model& jit, const CallOptions& options, const Sample& sample, const Arrays&) {
        constexpr size_t kRounds = 11;
        std::vector<double> ahead, just;
        bool ok = true;
        for (size_t round = 0; round < kRounds; ++round) {
          ahead.push_back(
              MeanMicroseconds([&] { ok &= instance.Run(sample.arguments.data()).ok(); }));
          just.push_back(MeanMicroseconds([&] { ok &= jit.Run(sample.inputs, options).ok(); }));
        }
        std::sort(ahead.begin(), ahead.end());
        std::sort(just.begin(), just.end());
        std::printf("%.2f us a call, and the JIT on one thread %.2f us: %.2fx its time\n",
                    ahead[kRounds / 2], just[kRounds / 2], ahead[kRounds / 2] / just[kRounds / 2]);
        return ok;
      });
}

}  // namespace runnel::aot
