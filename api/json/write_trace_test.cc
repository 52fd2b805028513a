#include "api/json/write_trace.h"

#include "api/json/json.h"
#include "testing/expect.h"

namespace runnel {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

TEST(WriteTraceTest, KeepsNamesAsTextAndTimesExact) {
  const std::string name = "\"}],\\\n\0<b>é"s;
  tracing::Trace trace = {tracing::Clock::now(), {}, 3};
  tracing::ThreadTrace& thread = trace.threads.emplace_back();
  thread.name = "cut \xC3";
  thread.labels = {{tracing::Kind::kLoop, name, ""}, {tracing::Kind::kStep, "y", name}};
  thread.events = {{&thread.labels[0], trace.start + 5ns, trace.start + 2s, 7},
                   {&thread.labels[1], trace.start + 1us, trace.start + 1050ns}};
  const std::string text = WriteTrace({&trace, 1});
  EXPECT_CONTAINS(text, R"("args":{"iterations":7},"ts":0.005,"dur":1999999.995})");
  EXPECT_CONTAINS(text, R"("ts":1.000,"dur":0.050})");

  JsonDocument json;
  ASSERT_OK(ParseJson(text, JsonDialect::kCommand, json));
  const Json& events = json["traceEvents"];
  ASSERT_EQ(events.Size(), 3);
  EXPECT_EQ(TextOf(events[0]["args"]["name"]), "cut \uFFFD");
  EXPECT_EQ(TextOf(events[1]["name"]), name);
  EXPECT_EQ(TextOf(events[2]["args"]["op"]), name);
  EXPECT_EQ(json["otherData"]["dropped_spans"].GetInt(), 3);
}

}  // namespace
}  // namespace runnel
