package(default_visibility = [
    "//common_runtime/formats:__pkg__",
    "//testing:__pkg__",
])

proto_library(
    name = "tensor_proto",
    srcs = ["tensor.proto"],
)

cc_proto_library(
    name = "tensor_cc_proto",
    deps = [":tensor_proto"],
)

proto_library(
    name = "graph_proto",
    srcs = ["graph.proto"],
    deps = [":tensor_proto"],
)

cc_proto_library(
    name = "graph_cc_proto",
    deps = [":graph_proto"],
)

proto_library(
    name = "saved_model_proto",
    srcs = ["saved_model.proto"],
    deps = [
        ":graph_proto",
        ":tensor_proto",
        "@com_google_protobuf//:any_proto",
    ],
)

cc_proto_library(
    name = "saved_model_cc_proto",
    deps = [":saved_model_proto"],
)

proto_library(
    name = "checkpoint_proto",
    srcs = ["checkpoint.proto"],
    deps = [":tensor_proto"],
)

cc_proto_library(
    name = "checkpoint_cc_proto",
    deps = [":checkpoint_proto"],
)

proto_library(
    name = "config_proto",
    srcs = ["config.proto"],
)

cc_proto_library(
    name = "config_cc_proto",
    deps = [":config_proto"],
)
