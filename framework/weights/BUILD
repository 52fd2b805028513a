load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "device_form",
    srcs = ["device_form.cc"],
    hdrs = ["device_form.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/common:__pkg__",
    ],
    deps = [
        ":weight_store",
        "//framework:device_memory",
        "//framework:errors",
        "//framework:stream",
        "//framework:tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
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
        "//framework:shape",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "weight_store",
    srcs = ["weight_store.cc"],
    hdrs = ["weight_store.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//compiler/schedule:__pkg__",
        "//kernels/contraction:__pkg__",
    ],
    deps = [
        "//framework:errors",
        "//framework:tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "weight_store_test",
    size = "small",
    srcs = ["weight_store_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":weight_store",
        "@runnel_googletest//:gtest_main",
    ],
)
