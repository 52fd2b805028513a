load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "module",
    srcs = ["module.cc"],
    hdrs = ["module.h"],
    deps = [
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "bytecode",
    srcs = [
        "bytecode.cc",
        "cursor.h",
        "properties.cc",
        "properties.h",
        "tables.cc",
        "tables.h",
    ],
    hdrs = ["bytecode.h"],
    visibility = [
        "//common_runtime/legalize:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":module",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "import",
    srcs = [
        "control_converters.cc",
        "custom_calls.cc",
        "elementwise_converters.cc",
        "importer.cc",
        "importer.h",
        "lapack_calls.cc",
        "numeric_converters.cc",
        "op.cc",
        "shape_converters.cc",
    ],
    hdrs = ["import.h"],
    visibility = [
        "//common_runtime/legalize:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":module",
        "//framework/base:errors",
        "//framework/graph:attr",
        "//framework/ops/xla:body",
        "//framework/ops/xla:builder",
        "//framework/ops/xla:contraction",
        "//framework/ops/xla:elementwise",
        "//framework/ops/xla:indexing",
        "//framework/ops/xla:linalg",
        "//framework/ops/xla:primitives",
        "//framework/ops/xla:rearrange",
        "//framework/ops/xla:reduction",
        "//framework/ops/xla:sort",
        "//framework/ops/xla:value",
        "//framework/ops/xla:windows",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "bytecode_test",
    size = "small",
    srcs = ["bytecode_test.cc"],
    deps = [
        ":bytecode",
        "//testing:expect",
        "//testing:stablehlo_cases",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "import_test",
    size = "small",
    srcs = ["import_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//common_runtime/legalize",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:stablehlo_cases",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

exports_files(
    ["testdata/cases.pb"],
    visibility = ["//testing:__pkg__"],
)
