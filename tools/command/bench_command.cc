#include <algorithm>
#include <chrono>
#include <vector>

#include "absl/strings/str_join.h"
#include "api/json/quote.h"
#include "framework/base/errors.h"
#include "tools/command/commands.h"
#include "tools/command/deviation.h"
#include "tools/command/job.h"
#include "tools/command/memory_report.h"

namespace runnel {
namespace {

struct Measurement {
  double Percentile(size_t percent) const { return times[(times.size() - 1) * percent / 100]; }

  double load = 0, first = 0;  // In milliseconds, as are the times.
  std::vector<double> times;   // Of steady calls, in increasing order.
  LoadedModel::Tensors first_outputs;
  MemoryUse memory;
};

absl::StatusOr<Measurement> Measure(const CommandOptions& options) {
  auto mark = std::chrono::steady_clock::now();
  const auto lap_ms = [&] {
    const auto previous = std::exchange(mark, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(mark - previous).count();
  };
  Measurement measured;
  ASSIGN_OR_RETURN(const Job job, Job::Load(options, /*invents_inputs=*/true));
  measured.load = lap_ms();
  ASSIGN_OR_RETURN(measured.first_outputs, job.Run());
  measured.first = lap_ms();

  constexpr size_t kLeastRuns = 3, kMostRuns = 10'000'000;
  std::vector<double>& times = measured.times;
  // A fifth as long again warms the caches up.
  for (const double seconds : {options.seconds / 5, options.seconds}) {
    times.clear();
    for (double spent = 0;
         times.size() < kLeastRuns || (spent < seconds * 1e3 && times.size() < kMostRuns);
         spent += times.back()) {
      RETURN_IF_ERROR(job.Run().status());
      times.push_back(lap_ms());
    }
  }
  std::ranges::sort(times);
  measured.memory = job.model.session().memory_use();
  // An output may be one of the inputs, or a buffer that counts against this session.
  for (auto& [key, output] : measured.first_outputs) {
    ASSIGN_OR_RETURN(output, output.Copy());
  }
  return measured;
}

// What a reduced precision gains and loses, as lines of text or as further members of the JSON.
absl::StatusOr<std::string> CompareWithExact(CommandOptions options, const Measurement& reduced) {
  ASSIGN_OR_RETURN(const Precision precision, ChoosePrecision(options.settings));
  if (precision == Precision::kExact) return "";
  options.settings.precision = PrecisionName(Precision::kExact);
  ASSIGN_OR_RETURN(const Measurement exact, Measure(options));
  std::vector<std::string> errors;
  for (const auto& [key, output] : reduced.first_outputs) {
    const Deviation off = Deviation::Of(output, exact.first_outputs.at(key));
    errors.push_back(options.json
                         ? absl::StrFormat("%s: %g", QuoteJson(key), off.share)
                         : absl::StrFormat("error       '%s' is off by %s\n", key, off.ToString()));
  }
  if (options.json) {
    return absl::StrFormat(R"(, "exact_p50_ms": %g, "errors": {%s})", exact.Percentile(50),
                           absl::StrJoin(errors, ", "));
  }
  return absl::StrFormat("gain        %s is %.3g times as fast as exact, whose p50 is %.4g ms\n%s",
                         PrecisionName(precision), exact.Percentile(50) / reduced.Percentile(50),
                         exact.Percentile(50), absl::StrJoin(errors, ""));
}

}  // namespace

absl::Status BenchCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(const Measurement it, Measure(options));
  ASSIGN_OR_RETURN(const std::string comparison, CompareWithExact(options, it));
  if (options.json) {
    absl::StrAppendFormat(
        &out,
        R"({"load_ms": %g, "first_ms": %g, "runs": %d, "min_ms": %g, "p50_ms": %g, "p90_ms": %g, "p99_ms": %g, "memory_bytes": %s%s})"
        "\n",
        it.load, it.first, it.times.size(), it.Percentile(0), it.Percentile(50), it.Percentile(90),
        it.Percentile(99), MemoryAsJson(it.memory), comparison);
  } else {
    absl::StrAppendFormat(&out,
                          "load        %.4g ms\nfirst call  %.4g ms\nsteady      min %.4g  p50 "
                          "%.4g  p90 %.4g  p99 %.4g ms over %d calls\n%s%s",
                          it.load, it.first, it.Percentile(0), it.Percentile(50), it.Percentile(90),
                          it.Percentile(99), it.times.size(), comparison,
                          DescribeMemory(it.memory));
  }
  return absl::OkStatus();
}

}  // namespace runnel
