filegroup(
    name = "docs",
    srcs = glob(["**"]),
    visibility = [
        "//:__pkg__",
        "//tests:__subpackages__",
    ],
)
