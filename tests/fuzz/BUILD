load("//tests:rules.bzl", "end_to_end_test")

# libFuzzer needs clang, so the readers are compiled once more, as one unit to save time.
genrule(
    name = "fuzzer",
    srcs = [
        "readers_fuzzer.cc",
        "//aggregator/merge:sources",
        "//aggregator/profile:sources",
        "//support:sources",
    ],
    outs = ["readers_fuzzer"],
    cmd = " ".join([
        "clang++-19 -std=c++20 -w -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all",
        "-I. -I$(BINDIR) $(location readers_fuzzer.cc) -o $@ -lzstd -lfmt",
    ] + ["-include %s.cc" % reader for reader in [
        "aggregator/merge/load_run",
        "aggregator/profile/packing",
        "aggregator/profile/profile_file",
        "aggregator/profile/tables",
        "support/clock",
        "support/file",
        "support/filter",
        "support/option_values",
        "support/options",
        "support/words",
    ]]),
)

end_to_end_test(
    name = "fuzz",
    timeout = "eternal",
    srcs = ["fuzz_test.cc"],
    data = [":readers_fuzzer"],
    deps = ["//third_party:zstd"],
)
