cc_library(
    name = "graph_text",
    testonly = True,
    srcs = ["graph_text.cc"],
    hdrs = ["graph_text.h"],
    copts = ["-O0"],
    visibility = ["//kernels/onednn:__pkg__"],
    deps = [
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:order",
        "//framework:function",
        "//framework:graph",
        "//framework:graph_builder",
        "@com_google_absl//absl/strings",
    ],
)

cc_library(
    name = "test_model",
    testonly = True,
    srcs = ["test_model.cc"],
    hdrs = ["test_model.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        ":graph_text",
        "//common_runtime:session",
        "//framework:errors",
        "//framework:tensor_text",
        "//framework/ops:standard_ops",
        "//kernels/cpu:cpu_device",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)
