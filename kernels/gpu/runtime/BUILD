load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "commands",
    srcs = ["commands.cc"],
    hdrs = ["commands.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        "//framework/execution:stream",
        "//kernels/gpu/functors",
        "//kernels/gpu/functors:guard",
        "//kernels/gpu/functors:team",
    ],
)

cc_library(
    name = "device_pool",
    srcs = ["device_pool.cc"],
    hdrs = ["device_pool.h"],
    deps = [
        "//framework/memory:allocator",
        "//framework/memory:size_class",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "dispatcher",
    srcs = ["dispatcher.cc"],
    hdrs = ["dispatcher.h"],
    deps = [
        ":commands",
        ":platform",
        ":replay_cache",
        "//framework/base:errors",
        "//framework/base:log",
        "//framework/execution:run_context",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "gpu_stream",
    srcs = ["gpu_stream.cc"],
    hdrs = ["gpu_stream.h"],
    visibility = ["//kernels/gpu:__pkg__"],
    deps = [
        ":commands",
        ":device_pool",
        ":dispatcher",
        ":platform",
        "//framework/base:errors",
        "//framework/execution:stream",
        "//framework/memory:device_memory",
        "//framework/tensor",
        "//framework/tensor:shape",
        "//kernels/gpu/functors:fault",
        "//kernels/gpu/functors:move",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "platform",
    hdrs = ["platform.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        "//framework/execution:accelerator",
        "//framework/memory:allocator",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "replay_cache",
    srcs = ["replay_cache.cc"],
    hdrs = ["replay_cache.h"],
    visibility = ["//kernels/gpu/cuda:__pkg__"],
    deps = [
        ":platform",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_test(
    name = "gpu_stream_test",
    size = "small",
    srcs = ["gpu_stream_test.cc"],
    deps = [
        ":gpu_stream",
        "//kernels/gpu/simulator:simulated_platform",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "replay_cache_test",
    size = "small",
    srcs = ["replay_cache_test.cc"],
    deps = [
        ":replay_cache",
        "@runnel_googletest//:gtest_main",
    ],
)
