load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//third_party:prebuilt.bzl", "when_cross_building")
load("//tools:version.bzl", "VERSION")
load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "commands",
    srcs = [
        "bench_command.cc",
        "check_command.cc",
        "compile_command.cc",
        "explain_command.cc",
        "extract_command.cc",
        "inspect_command.cc",
        "profile_command.cc",
        "run_command.cc",
    ],
    hdrs = ["commands.h"],
    deps = [
        ":deviation",
        ":job",
        ":json_tensor",
        ":memory_report",
        ":npy",
        ":options",
        "//api/engine:compiler",
        "//api/engine:model",
        "//api/json:quote",
        "//api/json:write_trace",
        "//common_runtime/formats:file",
        "//common_runtime/formats/stablehlo:bytecode",
        "//common_runtime/inspection:coverage",
        "//common_runtime/inspection:explain",
        "//common_runtime/inspection:extract",
        "//common_runtime/inspection:readiness",
        "//common_runtime/loading:loader",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/platform:float_mode",
        "//framework/tensor:tensor_text",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_nlohmann_json",
    ],
)

cc_library(
    name = "deviation",
    srcs = ["deviation.cc"],
    hdrs = ["deviation.h"],
    deps = [
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_test(
    name = "deviation_test",
    size = "small",
    srcs = ["deviation_test.cc"],
    deps = [
        ":deviation",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "serve_command",
    srcs = ["serve_command.cc"],
    hdrs = ["serve_command.h"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "job",
    srcs = ["job.cc"],
    hdrs = ["job.h"],
    deps = [
        ":inputs",
        ":options",
        "//api/engine:model",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "json_tensor",
    srcs = ["json_tensor.cc"],
    hdrs = ["json_tensor.h"],
    deps = [
        "//api/engine:model",
        "//api/json",
        "//api/json:quote",
        "//api/json:read_tensor",
        "//api/json:write_tensor",
        "//common_runtime/formats:saved_model",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "json_tensor_test",
    size = "small",
    srcs = ["json_tensor_test.cc"],
    deps = [
        ":json_tensor",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    copts = ["-O0"],
    local_defines = ['RUNNEL_VERSION=\\"%s\\"' % VERSION],
    visibility = ["//tools:__subpackages__"],
    deps = [
        ":commands",
        ":serve_command",
        "//api/engine:guard",
        "@runnel_absl//absl/strings",
        "@runnel_cli11",
    ],
    alwayslink = True,
)

cc_test(
    name = "command_line_test",
    size = "small",
    srcs = ["command_line_test.cc"],
    data = ["//tools:runnel"],
    deps = [
        ":npy",
        "//common_runtime/formats:file",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:shell",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "memory_report",
    srcs = ["memory_report.cc"],
    hdrs = ["memory_report.h"],
    deps = [
        "//common_runtime/session",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "npy",
    srcs = ["npy.cc"],
    hdrs = ["npy.h"],
    visibility = [
        "//tools/bench:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":zip_file",
        "//common_runtime/formats:file",
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "//kernels/cpu:block_copier",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "zip_file",
    srcs = when_cross_building(
        ["zip_file_minizip.cc"],
        ["zip_file_miniz.cc"],
    ),
    hdrs = ["zip_file.h"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
    ] + when_cross_building(
        [
            "@runnel_aarch64//minizip:library",
            "@runnel_zlib",
        ],
        ["@runnel_miniz"],
    ),
)

cc_test(
    name = "npy_test",
    size = "small",
    srcs = ["npy_test.cc"],
    deps = [
        ":npy",
        "//common_runtime/formats:file",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
        "@runnel_miniz",
    ],
)

cc_library(
    name = "options",
    hdrs = ["options.h"],
    deps = [
        "//api/engine:settings",
        "//framework/platform:architecture",
    ],
)

exports_files(
    [
        "main.c",
        "command_line.h",
    ],
    visibility = ["//tools:__subpackages__"],
)

cc_binary(
    name = "runnel",
    srcs = ["main.c"],
    visibility = ["//tools:__pkg__"],
    deps = [":command_line"],
)

cc_binary(
    name = "tensorflow_model_server",
    visibility = ["//tools:__subpackages__"],
    deps = ["//api/serving/server:main"],
)

cc_library(
    name = "convert_input",
    srcs = ["convert_input.cc"],
    hdrs = ["convert_input.h"],
    deps = [
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "//framework/tensor:tensor_text",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "convert_input_test",
    srcs = ["convert_input_test.cc"],
    deps = [
        ":convert_input",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "inputs",
    srcs = ["inputs.cc"],
    hdrs = ["inputs.h"],
    deps = [
        ":convert_input",
        ":json_tensor",
        ":npy",
        "//api/engine:model",
        "//common_runtime/formats:file",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)
