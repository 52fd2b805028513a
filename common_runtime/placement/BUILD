load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "assignment",
    srcs = ["assignment.cc"],
    hdrs = ["assignment.h"],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/passes:static_shapes",
        "//framework/execution:accelerator",
        "//framework/execution:device",
        "//framework/graph",
        "//framework/ops:fused_calls",
        "//framework/ops:shape_pattern",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "narrow_factors",
    srcs = ["narrow_factors.cc"],
    hdrs = ["narrow_factors.h"],
    deps = [
        ":assignment",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/ops:epilogue_ops",
        "//framework/tensor:narrow_float",
        "//framework/weights:weight",
    ],
)

cc_library(
    name = "place",
    srcs = ["place.cc"],
    hdrs = ["place.h"],
    visibility = ["//common_runtime/session:__pkg__"],
    deps = [
        ":assignment",
        ":narrow_factors",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/execution:device",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/ops:transfer_ops",
        "//framework/ops:value_ops",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_test(
    name = "place_test",
    size = "small",
    srcs = ["place_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        ":place",
        "//common_runtime/inspection:explain",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "device_choice",
    srcs = ["device_choice.cc"],
    hdrs = ["device_choice.h"],
    visibility = ["//common_runtime/session:__pkg__"],
)

cc_library(
    name = "repeatability",
    srcs = ["repeatability.cc"],
    hdrs = ["repeatability.h"],
    visibility = ["//common_runtime/session:__pkg__"],
    deps = [
        "//common_runtime/executor:plan",
        "//framework/graph:op_def",
        "//framework/ops:variable_ops",
    ],
)

cc_test(
    name = "device_choice_test",
    size = "small",
    srcs = ["device_choice_test.cc"],
    deps = [
        ":device_choice",
        "@runnel_googletest//:gtest_main",
    ],
)
