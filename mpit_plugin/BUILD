cc_library(
    name = "mpit_plugin",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["@mpich", "//runtime"],
    alwayslink = True,
)
