load("//tests:rules.bzl", "unit_test")

[
    unit_test(
        name = name,
        srcs = srcs + [
            "//aggregator/profile:sources",
            "//aggregator/record:sources",
            "recorder.h",
        ],
        copts = ["-fsanitize=" + sanitizers, "-fno-sanitize-recover=all"],
        linkopts = ["-fsanitize=" + sanitizers],
        deps = [
            "//support",
            "//third_party:zstd",
        ] + deps,
    )
    for name, sanitizers, srcs, deps in [
        (
            "address_sanitizer",
            "address,undefined",
            [
                "merge_test.cc",
                "profile_test.cc",
                "random_profile.h",
                "record_test.cc",
                "thread_transport.h",
                "//aggregator/merge:sources",
            ],
            [":call_paths"],
        ),
        (
            "thread_sanitizer",
            "thread",
            ["concurrency_test.cc"],
            [],
        ),
    ]
]

# Optimised, so that its frames have no frame pointers unless their size varies.
cc_library(
    name = "call_paths",
    srcs = ["call_paths.cc"],
    hdrs = ["call_paths.h"],
    copts = ["-fno-optimize-sibling-calls"],
)
