package(default_visibility = ["//visibility:public"])

cc_library(
    name = "support",
    srcs = glob(
        ["*.cc"],
        exclude = ["progress.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["progress.h"],
    ),
    textual_hdrs = ["options.inc"],
    deps = ["//third_party:fmt"],
)

# For the command alone: it starts a thread.
cc_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    deps = [":support"],
)

# For the fuzzer, which clang compiles.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]) + ["options.inc"],
    visibility = ["//tests:__subpackages__"],
)
