cc_library(
    name = "heap",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["//runtime"],
    alwayslink = True,
)
