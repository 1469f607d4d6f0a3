load("//tests:rules.bzl", "end_to_end_test", "unit_test")

cc_library(
    name = "trace_maker",
    testonly = True,
    srcs = ["trace_maker.cc"],
    hdrs = ["trace_maker.h"],
    copts = ["-O0"],
    deps = [
        "//aggregator/trace:conventions",
        "//third_party:otf2",
    ],
)

cc_binary(
    name = "synthesize",
    testonly = True,
    srcs = ["synthesize.cc"],
    copts = ["-O0"],
    deps = [":trace_maker"],
)

cc_binary(
    name = "forget_replay",
    testonly = True,
    srcs = ["forget_replay.cc"],
    copts = ["-O0"],
    deps = ["//aggregator/profile"],
)

unit_test(
    name = "replay_test",
    srcs = [
        "known_answers_test.cc",
        "property_test.cc",
        "replayed.cc",
        "replayed.h",
    ],
    deps = [
        ":trace_maker",
        "//reports/trace/replay",
        "//tests/harness",
    ],
)

end_to_end_test(
    name = "exact_figures",
    srcs = ["exact_figures_test.cc"],
    data = [":forget_replay"],
)
