load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_test(
    name = "trace_test",
    size = "small",
    srcs = ["trace_test.cc"],
    deps = [
        ":tracing",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "tracing",
    srcs = ["trace.cc"],
    hdrs = [
        "span.h",
        "trace.h",
    ],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//api/json:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//kernels/common:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)
