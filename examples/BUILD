filegroup(
    name = "examples",
    srcs = glob(["**"]),
    visibility = ["//tests:__subpackages__"],
)
