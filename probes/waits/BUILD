cc_library(
    name = "waits",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["//runtime"],
    alwayslink = True,
)
