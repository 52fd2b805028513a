load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "event_loop",
    srcs = ["event_loop.cc"],
    hdrs = ["event_loop.h"],
    deps = ["@runnel_boost"],
)

cc_library(
    name = "grpc_server",
    srcs = ["grpc_server.cc"],
    hdrs = ["grpc_server.h"],
    visibility = ["//api/serving/server:__pkg__"],
    deps = [
        ":transport_options",
        "//api/engine:guard",
        "//api/serving/core:byte_budget",
        "//api/serving/core:scheduler",
        "//api/serving/proto:health_cc_proto",
        "//api/serving/protocol:backend",
        "//api/serving/protocol:config_files",
        "//api/serving/protocol:inference_service",
        "//api/serving/protocol:model_service",
        "//api/serving/protocol:peer",
        "//api/serving/protocol:prediction_service",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_grpc",
    ],
)

cc_library(
    name = "http_connection",
    srcs = ["http_connection.cc"],
    hdrs = ["http_connection.h"],
    deps = [
        ":event_loop",
        ":request_parser",
        ":transport_options",
        "//api/engine:guard",
        "//api/serving/core:byte_budget",
        "//api/serving/core:scheduler",
        "//api/serving/protocol:http",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
        "@runnel_boost",
    ],
)

cc_library(
    name = "http_server",
    srcs = ["http_server.cc"],
    hdrs = ["http_server.h"],
    visibility = ["//api/serving/server:__pkg__"],
    deps = [
        ":event_loop",
        ":http_connection",
        ":transport_options",
        "//api/engine:guard",
        "//api/serving/core:byte_budget",
        "//api/serving/core:scheduler",
        "//api/serving/protocol:http",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
        "@runnel_boost",
    ],
)

cc_test(
    name = "http_server_test",
    size = "small",
    srcs = ["http_server_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":http_server",
        "//testing:expect",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "request_parser",
    srcs = ["request_parser.cc"],
    hdrs = ["request_parser.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        "//api/serving/protocol:http",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_boost",
    ],
)

cc_library(
    name = "transport_options",
    hdrs = ["transport_options.h"],
)
