cc_library(
    name = "user",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["//runtime"],
    alwayslink = True,
)
