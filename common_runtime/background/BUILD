load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "process_guard",
    srcs = ["process_guard.cc"],
    hdrs = ["process_guard.h"],
    linkopts = ["-Wl,--wrap=__cxa_atexit"],
    visibility = [
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = ["@runnel_absl//absl/functional:function_ref"],
)

cc_test(
    name = "background_test",
    size = "small",
    srcs = ["background_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":background",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "background",
    srcs = ["background.cc"],
    hdrs = ["background.h"],
    visibility = [
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = [
        ":process_guard",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)
