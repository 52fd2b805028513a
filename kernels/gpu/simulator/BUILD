load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "guarded_memory",
    srcs = ["guarded_memory.cc"],
    hdrs = ["guarded_memory.h"],
    deps = [
        "//framework/memory:allocator",
        "//framework/memory:size_class",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "host_execution",
    srcs = ["host_execution.cc"],
    hdrs = ["host_execution.h"],
    visibility = ["//compiler/simulator:__pkg__"],
    deps = ["//kernels/gpu/runtime:commands"],
)

cc_library(
    name = "simulated_platform",
    srcs = ["simulated_platform.cc"],
    hdrs = ["simulated_platform.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
        "//kernels/gpu/runtime:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":guarded_memory",
        ":host_execution",
        "//framework/base:errors",
        "//kernels/gpu/runtime:commands",
        "//kernels/gpu/runtime:platform",
    ],
)
