# bazel-bin/ has the layout of an installation, so tests and tools use it as a prefix.
package(default_visibility = ["//visibility:public"])

cc_library(
    name = "sources_besides_mpi",
    deps = [
        "//ompt_tool",
        "//papi_metrics",
        "//probes/heap",
        "//probes/io",
        "//probes/placement",
        "//probes/sampler",
        "//probes/threads",
        "//probes/user",
        "//probes/waits",
        "//runtime",
    ],
)

cc_binary(
    name = "lib/libwaitscope.so",
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--exclude-libs=libstdc++.a,-z,nodelete,-z,defs,-soname,libwaitscope.so",
    ],
    linkshared = True,
    deps = [
        "exports.lds",
        ":sources_besides_mpi",
        "//mpit_plugin",
    ],
)

cc_binary(
    name = "bin/waitscope",
    deps = ["//cli"],
)

filegroup(
    name = "product",
    srcs = [
        "bin/waitscope",
        "lib/libwaitscope.so",
    ],
)
