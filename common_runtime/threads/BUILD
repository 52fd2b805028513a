load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//common_runtime/executor:__pkg__",
        "//common_runtime/session:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = ["@runnel_absl//absl/strings"],
)

cc_test(
    name = "machine_test",
    srcs = ["machine_test.cc"],
    deps = [
        ":machine",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "thread_pool",
    srcs = ["thread_pool.cc"],
    hdrs = ["thread_pool.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/session:__pkg__",
        "//kernels:__subpackages__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":machine",
        "//framework/base:parallel",
        "//framework/memory:budget",
        "//framework/platform:float_mode",
        "//framework/platform:spin",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "thread_pool_test",
    size = "small",
    srcs = ["thread_pool_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":thread_pool",
        "//framework/memory:budget",
        "@runnel_googletest//:gtest",
        "@runnel_googletest//:gtest_main",
    ],
)
