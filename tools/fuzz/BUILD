load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "model_targets",
    testonly = True,
    srcs = ["model_targets.cc"],
    hdrs = ["model_targets.h"],
    copts = ["-O0"],
    deps = [
        "//common_runtime/formats/forest:read_forest",
        "//framework/base:errors",
        "//kernels/cpu/forests:inference",
        "//kernels/cpu/retrieval:scann_index",
        "//testing:forest_files",
        "//testing:scann_parts",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "target_list",
    testonly = True,
    hdrs = ["targets.h"],
)

cc_library(
    name = "targets",
    testonly = True,
    srcs = ["targets.cc"],
    copts = ["-O0"],
    deps = [
        ":model_targets",
        ":target_list",
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:checkpoint_writer",
        "//common_runtime/formats:example",
        "//common_runtime/formats:file",
        "//common_runtime/formats:graph_def",
        "//common_runtime/formats:sorted_table",
        "//common_runtime/formats/stablehlo:bytecode",
        "//common_runtime/formats/stablehlo:import",
        "//common_runtime/session",
        "//compiler/ir:parser",
        "//compiler/ir:printer",
        "//framework/base:errors",
        "//framework/memory:budget",
        "//framework/ops:standard_ops",
        "//kernels/cpu/data:record_file",
        "//kernels/cpu/parsing:csv_record",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:stablehlo_cases",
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
    deps = [":target_list"],
    alwayslink = True,
)

cc_binary(
    name = "fuzzer",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        ":entry_points",
        ":targets",
    ],
)

cc_test(
    name = "targets_test",
    srcs = ["targets_test.cc"],
    deps = [
        ":target_list",
        ":targets",
        "//testing:child_process",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "serving_targets",
    testonly = True,
    srcs = ["serving_targets.cc"],
    copts = ["-O0"],
    deps = [
        ":target_list",
        "//api/engine:guard",
        "//api/json",
        "//api/json:read_tensor",
        "//api/json:write_tensor",
        "//api/serving/protocol:fake_backend",
        "//api/serving/protocol:inference_service",
        "//api/serving/protocol:model_service",
        "//api/serving/protocol:prediction_service",
        "//api/serving/protocol:rest_api",
        "//api/serving/transport:request_parser",
        "@runnel_absl//absl/strings",
    ],
)

cc_binary(
    name = "serving_fuzzer",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        ":entry_points",
        ":serving_targets",
    ],
)

cc_test(
    name = "serving_targets_test",
    srcs = ["targets_test.cc"],
    deps = [
        ":serving_targets",
        ":target_list",
        "//testing:child_process",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "text_targets",
    testonly = True,
    srcs = ["text_targets.cc"],
    copts = ["-O0"],
    deps = [
        ":target_list",
        "//kernels/cpu/text:fast_normalizer",
        "//kernels/cpu/text:fast_sentencepiece",
        "//kernels/cpu/text:fast_wordpiece",
        "//kernels/cpu/text:phrase_tokenizer",
        "//kernels/cpu/text:sentencepiece_model",
        "//kernels/cpu/text:test_models",
    ],
)

cc_binary(
    name = "text_fuzzer",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        ":entry_points",
        ":text_targets",
    ],
)

cc_test(
    name = "text_targets_test",
    srcs = ["targets_test.cc"],
    deps = [
        ":target_list",
        ":text_targets",
        "//testing:child_process",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
