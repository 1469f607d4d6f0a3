filegroup(
    name = "docs",
    srcs = glob(["**"]),
    visibility = ["//tests:__subpackages__"],
)
