cc_library(
    name = "onednn_device",
    srcs = ["onednn_device.cc"],
    hdrs = ["onednn_device.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = [
        "//framework:device",
        "//kernels/cpu:cpu_device",
    ],
)
