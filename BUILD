# bazel-bin/ has the layout of an installation, so tests and tools use it as a prefix.
load("//packaging:rules.bzl", "configured_files", "installer")

package(default_visibility = ["//visibility:public"])

exports_files([
    "LICENSE",
    "README.md",
])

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

# The builds share a soname, so that preloading one replaces another that the program links.
[cc_binary(
    name = name,
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--exclude-libs=libstdc++.a,-z,nodelete,-z,defs,-soname,libwaitscope.so",
    ],
    linkshared = True,
    deps = [
        "exports.lds",
        ":sources_besides_mpi",
        mpi_layer,
    ],
) for name, mpi_layer in [
    ("lib/libwaitscope.so", "//mpit_plugin"),
    ("lib/libwaitscope-openmpi.so", "//mpit_plugin:openmpi"),
]]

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
    name = "lib/waitscope/libgomp-stand-in.so",
    linkopts = [
        "-Wl,--version-script=$(location //startup/stand_in:versions.lds)",
        "-Wl,--exclude-libs=libstdc++.a,-z,defs,-soname,libgomp.so.1",
        "-Wl,--disable-new-dtags,-rpath,$$ORIGIN",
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
        "include/waitscope.f90": "//probes/user:include/waitscope.f90",
        "include/waitscope.h": "//probes/user:include/waitscope.h",
        "lib/cmake/waitscope/waitscope-config.cmake": "//packaging:waitscope-config.cmake",
        "lib/cmake/waitscope/waitscope-config-version.cmake": "//packaging:waitscope-config-version.cmake",
        "lib/pkgconfig/waitscope.pc": "//packaging:waitscope.pc",
        "share/doc/waitscope/copyright": "LICENSE",
        "share/modulefiles/waitscope": "//packaging:modulefile",
    },
)

# Loaded only to filter instrumented functions by name, which keeps libdw out of other programs.
cc_binary(
    name = "lib/libwaitscope-names.so",
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--exclude-libs=libstdc++.a,-z,defs",
        "-Wl,--disable-new-dtags,-rpath,$$ORIGIN/waitscope/command",
    ],
    linkshared = True,
    deps = [
        "exports.lds",
        "//probes/user/names",
    ],
)

cc_binary(
    name = "bin/waitscope",
    # The tarball puts the command's libraries there.
    linkopts = ["-Wl,--disable-new-dtags,-rpath,$$ORIGIN/../lib/waitscope/command"],
    deps = ["//cli"],
)

genrule(
    name = "help_files",
    srcs = ["bin/waitscope"],
    outs = [
        "share/man/man1/waitscope.1",
        "share/bash-completion/completions/waitscope",
    ],
    cmd = "$< describe man > $(location share/man/man1/waitscope.1) && " +
          "$< describe bash > $(location share/bash-completion/completions/waitscope)",
)

filegroup(
    name = "product",
    srcs = [
        "bin/waitscope",
        "lib/libwaitscope.so",
        "lib/libwaitscope-openmpi.so",
        "lib/libwaitscope-names.so",
        "lib/libwaitscope-start.so",
        "lib/waitscope/libgomp-stand-in.so",
        ":descriptions",
        ":help_files",
        ":libomp",
    ],
)

installer(
    name = "installer",
    documents = [
        "CHANGELOG.md",
        "README.md",
        "//docs",
        "//examples",
    ],
    product = ":product",
)
