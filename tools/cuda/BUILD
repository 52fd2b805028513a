package(default_visibility = [
    "//api/engine:__pkg__",
    "//kernels/gpu:__subpackages__",
])

config_setting(
    name = "enabled",
    define_values = {"runnel_gpu": "cuda"},
)

config_setting(
    name = "simulated",
    define_values = {"runnel_gpu": "simulated"},
)

# No platform has this. @platforms//:incompatible would do, but its package needs a download.
constraint_setting(name = "toolkit")

constraint_value(
    name = "missing",
    constraint_setting = ":toolkit",
    visibility = ["//visibility:public"],
)
