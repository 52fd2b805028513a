load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "targets",
    testonly = True,
    srcs = ["targets.cc"],
    hdrs = ["targets.h"],
    copts = ["-O0"],
    deps = [
        "//common_runtime:session",
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:checkpoint_writer",
        "//common_runtime/formats:example",
        "//common_runtime/formats:file",
        "//common_runtime/formats:graph_def",
        "//common_runtime/formats:sorted_table",
        "//compiler/ir:parser",
        "//compiler/ir:printer",
        "//framework:budget",
        "//framework/ops:standard_ops",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:test_model",
        "//tools/command:npy",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "entry_points",
    testonly = True,
    srcs = ["fuzzer.cc"],
    copts = ["-O0"],
    deps = [
        ":targets",
        "//testing:model_files",
    ],
    alwayslink = True,
)

cc_binary(
    name = "fuzzer",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry_points"],
)

cc_test(
    name = "targets_test",
    srcs = ["targets_test.cc"],
    deps = [
        ":targets",
        "//testing:child_process",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
