package(default_visibility = [
    "//:__pkg__",
    "//startup:__pkg__",
])

genrule(
    name = "comparison",
    outs = [
        "lacking_entries.inc",
        "served_entries.inc",
        "versions.lds",
    ],
    cmd = "$(location compare_runtimes) $$(gcc -print-file-name=libgomp.so.1) " +
          "$$(gcc -print-file-name=libomp.so.5) $(RULEDIR)",
    tools = ["compare_runtimes"],
)

cc_library(
    name = "stand_in",
    srcs = [
        "stand_in.cc",
        "task.cc",
        "taskloop.cc",
        "unsigned_loops.cc",
    ],
    copts = ["-fno-exceptions"],
    linkopts = ["-Wl,--push-state,--no-as-needed,-l:libomp.so.5,--pop-state"],
    textual_hdrs = ["lacking_entries.inc"],
    deps = ["//support"],
    alwayslink = True,
)
