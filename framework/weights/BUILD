load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "build_id",
    srcs = ["build_id.cc"],
    hdrs = ["build_id.h"],
    linkopts = ["-Wl,--build-id"],
    deps = ["//framework/tensor:shape"],
)

cc_library(
    name = "cached_weight",
    srcs = ["cached_weight.cc"],
    hdrs = ["cached_weight.h"],
    deps = [
        ":code_cache",
        ":stored_elements",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
        "@runnel_crc32c",
    ],
)

cc_library(
    name = "code_cache",
    srcs = ["code_cache.cc"],
    hdrs = ["code_cache.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = [
        ":build_id",
        "//framework/base:errors",
        "//framework/base:log",
        "//framework/memory:allocator",
        "//framework/tensor",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
        "@runnel_crc32c",
    ],
)

cc_test(
    name = "code_cache_test",
    size = "small",
    srcs = ["code_cache_test.cc"],
    deps = [
        ":code_cache",
        ":weight",
        "//framework/base:parallel",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "dequantization",
    srcs = ["dequantization.cc"],
    hdrs = ["dequantization.h"],
    deps = [
        "//framework/tensor:data_type",
        "//framework/tensor:narrow_float",
    ],
)

cc_library(
    name = "device_form",
    srcs = ["device_form.cc"],
    hdrs = ["device_form.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/common:__pkg__",
    ],
    deps = [
        ":weight",
        "//framework/base:errors",
        "//framework/execution:stream",
        "//framework/memory:device_memory",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "panels",
    srcs = ["panels.cc"],
    hdrs = ["panels.h"],
    visibility = [
        "//compiler/schedule:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
    ],
    deps = [
        "//framework/base:parallel",
        "//framework/tensor:shape",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "stored_elements",
    srcs = ["stored_elements.cc"],
    hdrs = ["stored_elements.h"],
    deps = [
        ":panels",
        "//framework/tensor",
    ],
)

cc_library(
    name = "weight",
    srcs = ["weight.cc"],
    hdrs = ["weight.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler/ir:__pkg__",
        "//compiler/jit:__pkg__",
        "//compiler/lowering:__pkg__",
        "//compiler/lowering/lib:__pkg__",
        "//compiler/schedule:__pkg__",
        "//framework/graph:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/contraction:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
        "//kernels/cpu/sequence:__pkg__",
        "//testing:__pkg__",
    ],
    deps = [
        ":cached_weight",
        ":dequantization",
        ":panels",
        ":stored_elements",
        ":weight_bytes",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/tensor",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "weight_bytes",
    hdrs = ["weight_bytes.h"],
    visibility = ["//common_runtime/session:__pkg__"],
)

cc_library(
    name = "weight_store",
    srcs = ["weight_store.cc"],
    hdrs = ["weight_store.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//compiler/schedule:__pkg__",
        "//framework/execution:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/contraction:__pkg__",
        "//kernels/cpu:__pkg__",
    ],
    deps = [
        ":weight",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "weight_store_test",
    size = "small",
    srcs = ["weight_store_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":weight_store",
        "//framework/base:parallel",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "weight_test",
    size = "small",
    srcs = ["weight_test.cc"],
    deps = [
        ":weight",
        "//framework/base:parallel",
        "//framework/memory:budget",
        "@runnel_googletest//:gtest_main",
    ],
)
