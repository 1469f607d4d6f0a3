filegroup(
    name = "programs",
    srcs = glob(["**"]),
    visibility = ["//tests:__subpackages__"],
)
