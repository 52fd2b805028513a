cc_library(
    name = "guard",
    srcs = ["guard.cc"],
    hdrs = ["guard.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
    ],
)

cc_library(
    name = "settings",
    srcs = ["settings.cc"],
    hdrs = ["settings.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        "//common_runtime:session",
        "//common_runtime:thread_pool",
        "//framework:errors",
        "//kernels/cpu:cpu_device",
        "//kernels/onednn:onednn_device",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)
