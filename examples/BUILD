filegroup(
    name = "examples",
    srcs = glob(["**"]),
    visibility = [
        "//:__pkg__",
        "//tests:__subpackages__",
    ],
)
