cc_library(
    name = "libraries",
    srcs = [
        "libraries.cc",
        "preload.cc",
    ],
    hdrs = [
        "libraries.h",
        "preload.h",
        "setting.h",
    ],
    textual_hdrs = ["//startup/stand_in:served_entries.inc"],
    visibility = ["//cli:__pkg__"],
    deps = ["//support"],
)

cc_library(
    name = "startup",
    srcs = [
        "allocator.cc",
        "libgomp.cc",
        "libgomp.h",
        "libgomp_settings.cc",
        "loaded_objects.cc",
        "loaded_objects.h",
        "start.cc",
    ],
    linkopts = ["-Wl,--wrap=malloc,--wrap=free"],
    visibility = ["//:__pkg__"],
    deps = [":libraries"],
    alwayslink = True,
)
