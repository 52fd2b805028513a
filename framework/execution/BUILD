load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "accelerator",
    hdrs = ["accelerator.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//compiler/lowering:__pkg__",
        "//kernels/gpu:__pkg__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        ":kernel_registry",
        "//framework/memory:allocator",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "buffer_pool",
    srcs = ["buffer_pool.cc"],
    hdrs = ["buffer_pool.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/contraction:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/cpu/sequence:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/memory:allocator",
        "//framework/memory:budget",
        "//framework/memory:size_class",
        "//framework/tensor",
        "//framework/tensor:buffer",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "buffer_pool_test",
    size = "small",
    srcs = ["buffer_pool_test.cc"],
    deps = [
        ":buffer_pool",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "device",
    hdrs = ["device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [":kernel_registry"],
)

cc_library(
    name = "kernel",
    srcs = ["kernel.cc"],
    hdrs = ["kernel.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//kernels/fusion:__pkg__",
    ],
    deps = [
        ":run_context",
        "//framework/base:errors",
        "//framework/graph:attr",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "kernel_registry",
    srcs = ["kernel_registry.cc"],
    hdrs = ["kernel_registry.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":kernel",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/tensor:data_type",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "resource_table",
    srcs = ["resource_table.cc"],
    hdrs = ["resource_table.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/session:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        "//framework/tensor",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "run_context",
    srcs = ["run_context.cc"],
    hdrs = ["run_context.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//common_runtime/session:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/cpu:__subpackages__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        ":buffer_pool",
        "//framework/base:parallel",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "stored_function",
    hdrs = ["stored_function.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/session:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = [
        ":kernel",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "stream",
    hdrs = ["stream.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        "//framework/memory:allocator",
        "//framework/tensor:data_type",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "variable",
    srcs = ["variable.cc"],
    hdrs = ["variable.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:attr",
        "//framework/tensor",
        "//framework/weights:weight_store",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "variable_test",
    size = "small",
    srcs = ["variable_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":variable",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)
