load("//tools:version.bzl", "VERSION")
load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    visibility = ["//api/serving/transport:__pkg__"],
    deps = [
        "//api/json:quote",
        "//api/serving/core:byte_budget",
        "//api/serving/core:metrics",
        "//api/serving/core:version_manager",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "config_files",
    srcs = ["config_files.cc"],
    hdrs = ["config_files.h"],
    visibility = [
        "//api/serving/server:__pkg__",
        "//api/serving/transport:__pkg__",
    ],
    deps = [
        "//api/serving/core:batcher",
        "//api/serving/core:model_config",
        "//api/serving/proto:config_cc_proto",
        "//common_runtime/formats:file",
        "//common_runtime/formats:message",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "config_files_test",
    size = "small",
    srcs = ["config_files_test.cc"],
    deps = [
        ":config_files",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "examples",
    srcs = ["examples.cc"],
    hdrs = ["examples.h"],
    deps = [
        ":backend",
        "//api/json:quote",
        "//api/serving/proto:serving_cc_proto",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "examples_json",
    srcs = ["examples_json.cc"],
    hdrs = ["examples_json.h"],
    deps = [
        ":backend",
        ":examples",
        ":predict_json",
        ":typed_rpc",
        "//api/json",
        "//api/json:quote",
        "//api/json:read_tensor",
        "//api/json:write_float",
        "//api/serving/proto:serving_cc_proto",
        "//api/serving/proto:tensorflow_cc_proto",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "fake_backend",
    testonly = True,
    hdrs = ["fake_backend.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":backend",
        "//api/serving/core:fake_model",
    ],
)

cc_library(
    name = "http",
    srcs = ["http.cc"],
    hdrs = ["http.h"],
    visibility = ["//api/serving/transport:__pkg__"],
    deps = [
        ":backend",
        "//api/json:quote",
        "//api/serving/core:model",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "inference_json",
    srcs = ["inference_json.cc"],
    hdrs = ["inference_json.h"],
    deps = [
        ":backend",
        ":http",
        ":open_inference",
        ":raw_tensor",
        "//api/json",
        "//api/json:quote",
        "//api/json:read_tensor",
        "//api/json:write_tensor",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "inference_service",
    srcs = ["inference_service.cc"],
    hdrs = ["inference_service.h"],
    visibility = [
        "//api/serving/transport:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":open_inference",
        ":raw_tensor",
        ":rpc",
        ":typed_rpc",
        "//api/serving/proto:inference_cc_proto",
        "//framework/base:errors",
    ],
)

cc_library(
    name = "model_service",
    srcs = ["model_service.cc"],
    hdrs = ["model_service.h"],
    visibility = [
        "//api/serving/transport:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":config_files",
        ":rpc",
        ":typed_rpc",
        "//api/json:quote",
        "//api/serving/core:log",
        "//api/serving/proto:serving_cc_proto",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "open_inference",
    srcs = ["open_inference.cc"],
    hdrs = ["open_inference.h"],
    local_defines = ['RUNNEL_VERSION=\\"%s\\"' % VERSION],
    deps = [
        ":backend",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "peer",
    hdrs = ["peer.h"],
    visibility = ["//api/serving/transport:__pkg__"],
)

cc_library(
    name = "predict_json",
    srcs = ["predict_json.cc"],
    hdrs = ["predict_json.h"],
    deps = [
        ":backend",
        "//api/json",
        "//api/json:quote",
        "//api/json:read_tensor",
        "//api/json:write_tensor",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "prediction_service",
    srcs = ["prediction_service.cc"],
    hdrs = ["prediction_service.h"],
    visibility = [
        "//api/serving/transport:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":examples",
        ":rpc",
        ":tensor_message",
        ":typed_rpc",
        "//api/json:read_tensor",
        "//api/serving/proto:serving_cc_proto",
        "//framework/base:errors",
    ],
)

cc_library(
    name = "raw_tensor",
    srcs = ["raw_tensor.cc"],
    hdrs = ["raw_tensor.h"],
    deps = [
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "rest_api",
    srcs = ["rest_api.cc"],
    hdrs = ["rest_api.h"],
    visibility = [
        "//api/serving/server:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":backend",
        ":examples_json",
        ":http",
        ":inference_json",
        ":model_service",
        ":predict_json",
        ":route",
        ":status_page",
        "//api/engine:guard",
        "//common_runtime/formats:compression",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "rest_api_test",
    size = "small",
    srcs = ["rest_api_test.cc"],
    deps = [
        ":fake_backend",
        ":rest_api",
        "//testing:expect",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "route",
    srcs = ["route.cc"],
    hdrs = ["route.h"],
    visibility = ["//api/serving/server:__pkg__"],
    deps = [
        "//api/serving/core:version_manager",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "rpc",
    hdrs = ["rpc.h"],
    deps = [
        ":backend",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "services_test",
    size = "small",
    srcs = ["services_test.cc"],
    deps = [
        ":fake_backend",
        ":inference_service",
        ":model_service",
        ":peer",
        ":prediction_service",
        ":raw_tensor",
        ":tensor_message",
        "//api/engine:guard",
        "//api/serving/proto:inference_cc_proto",
        "//api/serving/proto:serving_cc_proto",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "status_page",
    srcs = ["status_page.cc"],
    hdrs = ["status_page.h"],
    visibility = ["//api/serving/server:__pkg__"],
    deps = [
        ":backend",
        ":open_inference",
        ":predict_json",
        ":route",
        "//api/serving/core:log",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "tensor_message",
    srcs = ["tensor_message.cc"],
    hdrs = ["tensor_message.h"],
    visibility = ["//api/serving/server:__pkg__"],
    deps = [
        ":raw_tensor",
        "//api/serving/proto:tensorflow_cc_proto",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "typed_rpc",
    srcs = ["typed_rpc.cc"],
    hdrs = ["typed_rpc.h"],
    deps = [
        ":backend",
        "//framework/base:errors",
        "@runnel_protobuf//:protobuf",
    ],
)

cc_library(
    name = "warmup",
    srcs = ["warmup.cc"],
    hdrs = ["warmup.h"],
    visibility = ["//api/serving/server:__pkg__"],
    deps = [
        ":backend",
        ":prediction_service",
        ":typed_rpc",
        "//api/serving/proto:serving_cc_proto",
        "//common_runtime/formats:file",
        "//common_runtime/formats:sorted_table",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_crc32c",
    ],
)
