# bazel-bin/ has the layout of an installation, so tests and tools use it as a prefix.
load("//packaging:rules.bzl", "configured_files", "installer")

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
    name = "lib/libwaitscope-start.so",
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--exclude-libs=libstdc++.a,-z,initfirst,-z,defs,-soname,libwaitscope-start.so",
    ],
    linkshared = True,
    deps = [
        "exports.lds",
        "//startup",
    ],
)

cc_binary(
    name = "lib/waitscope/libgomp.so.1",
    linkopts = [
        "-Wl,--version-script=$(location //startup/stand_in:versions.lds)",
        "-Wl,--exclude-libs=libstdc++.a,-z,defs,-soname,libgomp.so.1,-rpath,$$ORIGIN",
    ],
    linkshared = True,
    deps = [
        "//startup/stand_in",
        "//startup/stand_in:versions.lds",
    ],
)

# The very libomp that the stand-in was compared with, for machines that have another or none.
genrule(
    name = "libomp",
    outs = ["lib/waitscope/libomp.so.5"],
    cmd = "cp $$(gcc -print-file-name=libomp.so.5) $@",
)

configured_files(
    name = "descriptions",
    files = {
        "lib/pkgconfig/waitscope.pc": "//packaging:waitscope.pc",
    },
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
        "lib/libwaitscope-start.so",
        "lib/waitscope/libgomp.so.1",
        ":descriptions",
        ":libomp",
    ],
)

installer(
    name = "installer",
    product = ":product",
)
