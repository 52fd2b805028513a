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
