load("//tools:bundle.bzl", "bundled_library")

cc_test(
    name = "c_api_test",
    size = "small",
    srcs = ["c_api_test.cc"],
    deps = [
        ":c_api",  # keep
        ":headers",
        "//testing:expect",
        "//testing:model_files",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_library(
    name = "c_buffer",
    srcs = ["c_buffer.cc"],
    hdrs = ["c_buffer.h"],
    deps = [":headers"],
    alwayslink = True,
)

cc_library(
    name = "c_graph",
    srcs = ["c_graph.cc"],
    hdrs = ["c_graph.h"],
    deps = [
        ":c_buffer",
        ":c_status",
        ":headers",
        "//api/engine:settings",
        "//common_runtime:float_mode",
        "//common_runtime/formats:tensor_proto",
        "//common_runtime/graph:model_graph",
        "//common_runtime/graph:order",
        "//common_runtime/passes:static_shapes",
        "//framework:errors",
        "//framework:resolve",
        "//framework/ops:standard_ops",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_session",
    srcs = ["c_session.cc"],
    deps = [
        ":c_buffer",
        ":c_graph",
        ":c_status",
        ":c_tensor",
        ":headers",
        "//api/engine:settings",
        "//common_runtime:loader",
        "//common_runtime:session",
        "//common_runtime:thread_pool",
        "//common_runtime/formats:client_options",
        "//framework:errors",
        "@com_google_absl//absl/container:inlined_vector",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_status",
    srcs = ["c_status.cc"],
    hdrs = ["c_status.h"],
    deps = [
        ":headers",
        "//api/engine:guard",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_string",
    srcs = ["c_string.cc"],
    deps = [":headers"],
    alwayslink = True,
)

cc_library(
    name = "c_tensor",
    srcs = ["c_tensor.cc"],
    hdrs = ["c_tensor.h"],
    deps = [
        ":headers",
        "//framework:errors",
        "//framework:tensor",
        "@com_google_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "headers",
    hdrs = glob(["tensorflow/**/*.h"]),
    strip_include_prefix = ".",
    visibility = ["//visibility:public"],
)

cc_library(
    name = "c_api",
    deps = [
        ":c_buffer",
        ":c_graph",
        ":c_session",
        ":c_status",
        ":c_string",
        ":c_tensor",
    ],
)

cc_binary(
    name = "unbundled/libtensorflow.so.2",
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,-soname,libtensorflow.so.2",
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--no-undefined",
        # The pool's threads and the handler for fork must outlive a dlclose.
        "-Wl,-z,nodelete",
    ],
    linkshared = True,
    deps = [":c_api"],
)

bundled_library(
    name = "libtensorflow",
    out = "libtensorflow.so.2",
    library = ":unbundled/libtensorflow.so.2",
    visibility = ["//visibility:public"],
    deps = [":c_api"],
)
