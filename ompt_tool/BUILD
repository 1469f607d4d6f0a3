cc_library(
    name = "ompt_tool",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["@ompt", "//runtime"],
    alwayslink = True,
)
