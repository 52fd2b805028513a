// The interface between generated code and its host. This header is also C. runnel/aot.h repeats
// the layout, without the members for tracing, which ahead-of-time code does not read.
#ifndef RUNNEL_COMPILER_RUNTIME_CALL_H_
#define RUNNEL_COMPILER_RUNTIME_CALL_H_

#include <stdint.h>

typedef struct RunnelCall RunnelCall;

// Does the part `index` of some work. Calls that overlap in time have different `worker`s.
typedef void (*RunnelTask)(RunnelCall* call, int64_t index, int64_t worker);

enum RunnelLoopPart { kRunnelWholeLoop, kRunnelCondition, kRunnelBody, kRunnelLoopParts };

struct RunnelCall {
  void* const* buffers;
  const int64_t* symbols;
  void (*parallel_for)(RunnelCall* call, RunnelTask task, int64_t count);
  // `call_library` and `poll` return 0 for the code to go on. Loops poll about every 100
  // microseconds.
  int32_t (*call_library)(RunnelCall* call, int32_t site);
  int32_t (*poll)(RunnelCall* call);
  // `begin_span` is null unless the call is traced. `part` is a RunnelLoopPart, and `iterations` is
  // how many the loop has finished. Code that stops early leaves its spans open.
  void (*begin_span)(RunnelCall* call, int32_t loop, int32_t part);
  void (*end_span)(RunnelCall* call, int32_t loop, int32_t part, int64_t iterations);
};

// Returns 0, or 1 if a check has failed or the host has stopped it.
typedef int32_t (*RunnelEntry)(RunnelCall* call);

#endif  // RUNNEL_COMPILER_RUNTIME_CALL_H_
