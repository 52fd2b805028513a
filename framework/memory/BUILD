load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "allocator",
    srcs = ["allocator.cc"],
    hdrs = ["allocator.h"],
    visibility = [
        "//compiler/schedule:__pkg__",
        "//framework/execution:__pkg__",
        "//framework/tensor:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
    ],
)

cc_library(
    name = "budget",
    srcs = ["budget.cc"],
    hdrs = ["budget.h"],
    visibility = [
        "//common_runtime/session:__pkg__",
        "//common_runtime/threads:__pkg__",
        "//compiler/codegen:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/execution:__pkg__",
        "//framework/tensor:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/forests:__pkg__",
        "//kernels/cpu/lookup:__pkg__",
        "//kernels/cpu/retrieval:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "device_memory",
    srcs = ["device_memory.cc"],
    hdrs = ["device_memory.h"],
    visibility = [
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        ":allocator",
        ":budget",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "size_class",
    hdrs = ["size_class.h"],
    visibility = [
        "//framework/execution:__pkg__",
        "//kernels:__subpackages__",
    ],
)
