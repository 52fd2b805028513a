load("//tools:version.bzl", "VERSION")
load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    copts = ["-O0"],
    local_defines = ['RUNNEL_VERSION=\\"%s\\"' % VERSION],
    deps = [
        "//api/serving/core:log",
        "@runnel_cli11",
    ],
)

cc_test(
    name = "flags_test",
    size = "small",
    srcs = ["flags_test.cc"],
    deps = [
        ":flags",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "library_model",
    srcs = ["library_model.cc"],
    hdrs = ["library_model.h"],
    deps = [
        "//api/c:headers",
        "//api/c:libtensorflow",
        "//api/serving/core:log",
        "//api/serving/core:model",
        "//api/serving/proto:serving_cc_proto",
        "//api/serving/proto:tensorflow_cc_proto",
        "//api/serving/protocol:tensor_message",
        "//common_runtime/formats:file",
        "//common_runtime/formats:message",
        "//framework/base:errors",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    visibility = ["//tools/command:__pkg__"],
    deps = [
        ":flags",
        ":server",
        "//api/engine:guard",
        "//api/serving/core:log",
    ],
)

cc_library(
    name = "server",
    srcs = ["server.cc"],
    hdrs = ["server.h"],
    deps = [
        ":flags",
        ":library_model",
        "//api/json:write_tensor",
        "//api/serving/core:log",
        "//api/serving/core:scheduler",
        "//api/serving/protocol:config_files",
        "//api/serving/protocol:rest_api",
        "//api/serving/protocol:route",
        "//api/serving/protocol:status_page",
        "//api/serving/protocol:warmup",
        "//api/serving/transport:grpc_server",
        "//api/serving/transport:http_server",
        "//common_runtime/formats:file",
        "//common_runtime/threads:machine",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)
