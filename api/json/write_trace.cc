#include "api/json/write_trace.h"

#include <unistd.h>

#include <chrono>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "api/json/quote.h"

namespace runnel {
namespace {

using tracing::Kind;

struct Wording {
  std::string_view category, detail_key;
};

Wording WordingOf(Kind kind) {
  switch (kind) {
    case Kind::kLoad:
      return {"load", "model"};
    case Kind::kPlan:
      return {"plan", "model"};
    case Kind::kCompile:
      return {"compile", "last_node"};
    case Kind::kRun:
      return {"run", "model"};
    case Kind::kStep:
      return {"step", "op"};
    case Kind::kCode:
      return {"code", "last_node"};
    case Kind::kLoop:
      return {"loop", ""};
    case Kind::kLibraryCall:
      return {"library_call", "op"};
    case Kind::kIteration:
      break;
  }
  return {"iteration", ""};
}

// The digits are exact, because viewers nest spans by their times alone.
void AppendMicroseconds(tracing::Clock::duration time, std::string& out) {
  const int64_t nanoseconds = std::chrono::nanoseconds(time).count();
  absl::StrAppend(&out, nanoseconds / 1000, ".", absl::Dec(nanoseconds % 1000, absl::kZeroPad3));
}

void AppendThread(const tracing::ThreadTrace& thread, tracing::Clock::time_point origin,
                  std::string& out) {
  const std::string ids = absl::StrCat(R"("pid":)", getpid(), R"(,"tid":)", thread.id);
  absl::StrAppend(&out, out.ends_with('[') ? "\n" : ",\n", R"({"name":"thread_name","ph":"M",)",
                  ids, R"(,"args":{"name":)", QuoteJson(thread.name), "}}");
  // Each label's part of an event, up to the end of its arguments.
  absl::flat_hash_map<const tracing::Label*, std::string> openings;
  for (const tracing::Label& label : thread.labels) {
    const auto [category, detail_key] = WordingOf(label.kind);
    std::string& opening = openings[&label];
    absl::StrAppend(&opening, ",\n", R"({"name":)", QuoteJson(label.name), R"(,"cat":")", category,
                    R"(","ph":"X",)", ids, R"(,"args":{)");
    if (!label.detail.empty())
      absl::StrAppend(&opening, QuoteJson(detail_key), ":", QuoteJson(label.detail));
  }
  for (const tracing::Event& event : thread.events) {
    out += openings[event.label];
    if (event.iterations >= 0) absl::StrAppend(&out, R"("iterations":)", event.iterations);
    out += R"(},"ts":)";
    AppendMicroseconds(event.start - origin, out);
    out += R"(,"dur":)";
    AppendMicroseconds(event.end - event.start, out);
    out += '}';
  }
}

}  // namespace

std::string WriteTrace(std::span<const tracing::Trace> traces) {
  std::string out = R"({"traceEvents":[)";
  int64_t dropped_spans = 0;
  for (const tracing::Trace& trace : traces) {
    for (const tracing::ThreadTrace& thread : trace.threads)
      AppendThread(thread, traces.front().start, out);
    dropped_spans += trace.dropped_spans;
  }
  absl::StrAppend(&out, "\n", R"(],"otherData":{"dropped_spans":)", dropped_spans, "}}\n");
  return out;
}

}  // namespace runnel
