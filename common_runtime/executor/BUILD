load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "frame",
    srcs = ["frame.cc"],
    hdrs = ["frame.h"],
    visibility = [
        "//common_runtime/session:__pkg__",
        "//compiler:__subpackages__",
    ],
    deps = [
        ":loop_group",
        ":plan",
        ":step_frame",
        ":tracer",
        "//common_runtime/threads:machine",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:stream",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "loop_group",
    srcs = ["loop_group.cc"],
    hdrs = ["loop_group.h"],
    deps = [
        ":step_frame",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/execution:buffer_pool",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/fusion:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        "//framework/execution:device",
        "//framework/execution:kernel",
        "//framework/graph",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "plan_builder",
    srcs = ["plan_builder.cc"],
    hdrs = ["plan_builder.h"],
    visibility = ["//common_runtime/session:__pkg__"],
    deps = [
        ":last_uses",
        ":plan",
        ":schedule",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:named_functions",
        "//common_runtime/graph:order",
        "//framework/base:errors",
        "//framework/execution:accelerator",
        "//framework/execution:device",
        "//framework/execution:stored_function",
        "//framework/weights:weight",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/ops:fused_calls",
        "//framework/ops/data:queue_steps",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "step_frame",
    srcs = ["step_frame.cc"],
    hdrs = ["step_frame.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//compiler:__subpackages__",
    ],
    deps = [
        ":plan",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:stream",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "tracer",
    hdrs = ["tracer.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
        "//testing:__pkg__",
    ],
    deps = ["//framework/graph"],
)

cc_library(
    name = "last_uses",
    srcs = ["last_uses.cc"],
    hdrs = ["last_uses.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [":plan"],
)

cc_library(
    name = "region_compiler",
    hdrs = ["region_compiler.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [":plan"],
)
