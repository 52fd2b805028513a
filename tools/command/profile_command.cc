#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "api/json/write_trace.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/tracing/trace.h"
#include "framework/base/errors.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"

namespace runnel {
namespace {

using tracing::Kind;
using Traces = std::vector<tracing::Trace>;

absl::Status Record(const tracing::Options& options, absl::FunctionRef<absl::Status()> work,
                    Traces& traces) {
  RETURN_IF_ERROR(tracing::Start(options));
  const absl::Status status = work();
  ASSIGN_OR_RETURN(traces.emplace_back(), tracing::Stop());
  return status;
}

bool HasCompile(const tracing::Trace& trace) {
  return std::ranges::any_of(trace.threads, [](const tracing::ThreadTrace& thread) {
    return std::ranges::count(thread.labels, Kind::kCompile, &tracing::Label::kind) > 0;
  });
}

// Calls the model until `seconds` have passed without a compile, so that later calls take the path
// that a long-running program's would. The calls themselves are not traced.
absl::Status WarmUp(const Job& job, double seconds, Traces& traces) {
  const auto call_for_a_while = [&]() -> absl::Status {
    const auto end = tracing::Clock::now() + std::chrono::duration<double>(seconds);
    // The first two calls plan, pack weights and fill the buffer pool.
    for (int64_t calls = 0; calls < 2 || tracing::Clock::now() < end; ++calls)
      RETURN_IF_ERROR(job.Run().status());
    return absl::OkStatus();
  };
  do {
    RETURN_IF_ERROR(Record({.covers_runs = false}, call_for_a_while, traces));
  } while (HasCompile(traces.back()));
  return absl::OkStatus();
}

struct Row {
  std::string label;
  double ms = 0;
  int64_t count = 0;
};
using Table = std::map<std::string, Row>;

void Add(const tracing::Label& label, const std::string& name, Table& table) {
  Row& row = table[name];
  row = {name, row.ms + std::chrono::duration<double, std::milli>(label.own_time).count(),
         row.count + label.count};
}

// Counts a label's time under its op and its node, if that time is part of a run.
void Add(const tracing::Label& label, Table& ops, Table& nodes) {
  if (label.kind < Kind::kRun || label.kind == Kind::kIteration) return;
  const std::string op = label.kind == Kind::kRun    ? "between steps"
                         : label.kind == Kind::kCode ? "compiled code"
                         : label.kind == Kind::kLoop ? "compiled loop"
                                                     : label.detail;
  Add(label, op, ops);
  Add(label,
      absl::StrCat(label.kind == Kind::kCode ? "up to " + label.detail : label.name, " (", op, ")"),
      nodes);
}

void AppendTable(std::string_view title, const Table& table, const CommandOptions& options,
                 std::string& out) {
  std::vector<Row> rows;
  double total = 0;
  for (const auto& [name, row] : table) total += rows.emplace_back(row).ms;
  std::ranges::stable_sort(rows, std::greater<>(), &Row::ms);
  const auto runs = static_cast<double>(options.runs);
  absl::StrAppendFormat(&out, "%10s %6s %9s  %s\n", "ms a run", "share", "calls", title);
  rows.resize(std::min<size_t>(rows.size(), options.top));
  for (const Row& row : rows) {
    absl::StrAppendFormat(&out, "%10.4f %5.1f%% %9.6g  %s\n", row.ms / runs, 100 * row.ms / total,
                          static_cast<double>(row.count) / runs, row.label);
  }
  absl::StrAppendFormat(&out, "%10.4f %5.1f%% %9s  all\n", total / runs, 100.0, "");
}

}  // namespace

absl::Status ProfileCommand(const CommandOptions& options, std::string& out) {
  Traces traces;
  std::optional<Job> job;
  const auto load = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(job, Job::Load(options, /*invents_inputs=*/true));
    return absl::OkStatus();
  };
  const auto call = [&]() -> absl::Status {
    for (int64_t i = 0; i < options.runs; ++i) RETURN_IF_ERROR(job->Run().status());
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Record({.covers_runs = false}, load, traces));
  RETURN_IF_ERROR(WarmUp(*job, options.seconds, traces));
  RETURN_IF_ERROR(Record({.waits_for_gpu = true}, call, traces));
  if (!options.trace.empty()) RETURN_IF_ERROR(WriteFile(options.trace, WriteTrace(traces)));

  Table ops, nodes;
  for (const tracing::ThreadTrace& thread : traces.back().threads) {
    for (const tracing::Label& label : thread.labels) Add(label, ops, nodes);
  }
  AppendTable("op", ops, options, out);
  out += "\n";
  AppendTable("node", nodes, options, out);
  if (ops.contains("compiled code"))
    out += "\nCompiled code fuses ops. To time each of them on the executor, add --jit off.\n";
  return absl::OkStatus();
}

}  // namespace runnel
