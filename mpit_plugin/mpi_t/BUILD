# The MPI layer compiles these once for each ABI.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//mpit_plugin:__pkg__"],
)
