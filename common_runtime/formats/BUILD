load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "attr_proto",
    srcs = ["attr_proto.cc"],
    hdrs = ["attr_proto.h"],
    deps = [
        ":tensor_proto",
        "//framework/base:errors",
        "//framework/graph:attr",
        "//framework/proto:graph_cc_proto",
    ],
)

cc_library(
    name = "checkpoint",
    srcs = ["checkpoint.cc"],
    hdrs = ["checkpoint.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//kernels/common:__pkg__",
        "//kernels/cpu/training:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":checkpoint_slice",
        ":file",
        ":sorted_table",
        ":tensor_proto",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/proto:checkpoint_cc_proto",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_crc32c",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "checkpoint_slice",
    srcs = ["checkpoint_slice.cc"],
    hdrs = ["checkpoint_slice.h"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "checkpoint_test",
    size = "small",
    srcs = ["checkpoint_test.cc"],
    deps = [
        ":checkpoint",
        ":checkpoint_slice",
        ":checkpoint_writer",
        ":file",
        ":sorted_table",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "client_messages",
    srcs = ["client_messages.cc"],
    hdrs = ["client_messages.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":message",
        ":tensor_proto",
        "//framework/base:errors",
        "//framework/proto:c_api_cc_proto",
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "client_options",
    srcs = ["client_options.cc"],
    hdrs = ["client_options.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":message",
        "//framework/base:errors",
        "//framework/proto:config_cc_proto",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//api/serving:__subpackages__",
        "//kernels/cpu:__subpackages__",
        "//testing:__pkg__",
        "//tools/bench:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "graph_def",
    srcs = ["graph_def.cc"],
    hdrs = ["graph_def.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//testing:__pkg__",
        "//tools/bench:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":file",
        ":function_proto",
        ":message",
        "//framework/base:errors",
        "//framework/graph:function",
        "//framework/proto:graph_cc_proto",
        "@runnel_absl//absl/status:statusor",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_test(
    name = "graph_def_test",
    size = "small",
    srcs = ["graph_def_test.cc"],
    deps = [
        ":file",
        ":graph_def",
        "//common_runtime/graph:model_graph",
        "//framework/ops:standard_ops",
        "//framework/tensor:variant",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "message",
    srcs = ["message.cc"],
    hdrs = ["message.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//common_runtime/formats/forest:__pkg__",
        "//testing:__pkg__",
    ],
    deps = [
        ":file",
        "//framework/base:errors",
        "//framework/proto:schema",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "saved_model",
    srcs = ["saved_model.cc"],
    hdrs = ["saved_model.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/loading:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":cache_links",
        ":file",
        ":graph_def",
        ":message",
        ":object_graph",
        ":tensor_proto",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/proto:saved_model_cc_proto",
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_test(
    name = "saved_model_test",
    size = "small",
    srcs = ["saved_model_test.cc"],
    deps = [
        ":checkpoint_writer",
        ":saved_model",
        "//common_runtime/loading:loader",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "scann",
    srcs = ["scann.cc"],
    hdrs = ["scann.h"],
    visibility = ["//kernels/cpu/retrieval:__pkg__"],
    deps = [
        ":message",
        "//framework/base:errors",
        "//framework/proto:scann_cc_proto",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "sorted_table",
    srcs = ["sorted_table.cc"],
    hdrs = ["sorted_table.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//kernels/cpu/data:__pkg__",
        "//testing:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_crc32c",
        "@runnel_protobuf//:protobuf",
        "@runnel_snappy",
    ],
)

cc_library(
    name = "tensor_proto",
    srcs = ["tensor_proto.cc"],
    hdrs = ["tensor_proto.h"],
    visibility = [
        "//api/c:__pkg__",
        "//kernels/cpu/parsing:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
        "//testing:__pkg__",
    ],
    deps = [
        ":file",
        ":message",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/graph:attr",
        "//framework/proto:tensor_cc_proto",
        "//framework/tensor:shape",
        "//framework/tensor:variant",
        "//framework/weights:weight",
        "@runnel_absl//absl/status:statusor",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "fragments",
    srcs = ["fragments.cc"],
    hdrs = ["fragments.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":attr_proto",
        ":function_proto",
        ":graph_def",
        ":message",
        ":tensor_proto",
        "//framework/base:errors",
        "//framework/graph:function",
        "//framework/proto:graph_cc_proto",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "function_proto",
    srcs = ["function_proto.cc"],
    hdrs = ["function_proto.h"],
    deps = [
        ":attr_proto",
        ":tensor_proto",
        "//framework/graph:function",
        "//framework/proto:graph_cc_proto",
    ],
)

cc_library(
    name = "checkpoint_writer",
    srcs = ["checkpoint_writer.cc"],
    hdrs = ["checkpoint_writer.h"],
    visibility = [
        "//kernels/cpu/training:__pkg__",
        "//testing:__pkg__",
        "//tools/bench:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":checkpoint",
        ":checkpoint_slice",
        ":file",
        ":sorted_table",
        ":tensor_proto",
        "//framework/base:errors",
        "//framework/proto:checkpoint_cc_proto",
        "//framework/tensor",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
        "@runnel_crc32c",
    ],
)

cc_library(
    name = "compression",
    srcs = ["compression.cc"],
    hdrs = ["compression.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//common_runtime/formats/forest:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/parsing:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_zlib",
    ],
)

cc_library(
    name = "example",
    srcs = ["example.cc"],
    hdrs = ["example.h"],
    visibility = [
        "//kernels/cpu/parsing:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "example_json",
    srcs = ["example_json.cc"],
    hdrs = ["example_json.h"],
    visibility = ["//kernels/cpu/parsing:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/proto:schema",
        "@runnel_absl//absl/status:statusor",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_test(
    name = "file_test",
    size = "small",
    srcs = ["file_test.cc"],
    deps = [
        ":file",
        "//testing:expect",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "object_graph",
    srcs = ["object_graph.cc"],
    hdrs = ["object_graph.h"],
    deps = [
        ":graph_def",
        ":message",
        "//framework/base:errors",
        "//framework/proto:saved_model_cc_proto",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "cache_links",
    srcs = ["cache_links.cc"],
    hdrs = ["cache_links.h"],
    deps = ["@runnel_absl//absl/strings"],
)

cc_library(
    name = "run_metadata",
    srcs = ["run_metadata.cc"],
    hdrs = ["run_metadata.h"],
    visibility = ["//api/c:__pkg__"],
    deps = ["//framework/proto:run_metadata_cc_proto"],
)

cc_library(
    name = "api_defs",
    srcs = ["api_defs.cc"],
    hdrs = ["api_defs.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":message",
        "//framework/base:errors",
        "//framework/proto:api_def_cc_proto",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "client_options_test",
    size = "small",
    srcs = ["client_options_test.cc"],
    deps = [
        ":client_options",
        "//framework/proto:config_cc_proto",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "xla_dimensions",
    srcs = ["xla_dimensions.cc"],
    hdrs = ["xla_dimensions.h"],
    visibility = ["//common_runtime/legalize:__pkg__"],
    deps = [
        ":message",
        "//framework/base:errors",
        "//framework/ops/xla:contraction",
        "//framework/ops/xla:indexing",
        "//framework/proto:xla_cc_proto",
        "@runnel_absl//absl/status:statusor",
    ],
)
