#!/usr/bin/python3
"""Parses each export of a run, and prints every name with its self time: read_exports.py RUN."""

import csv
import gzip
import io
import json
import pathlib
import re
import struct
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree

Times = Iterator[tuple[str, float]]
TAU_ROW = re.compile(r'"([^"]*)" \d+ \d+ (\S+) \S+ 0 GROUP="\w+"')


def export(form: str, *flags: str) -> bytes:
    return subprocess.check_output(["waitscope", "export", sys.argv[1], "-f", form, *flags])


def read_csv() -> Times:
    for row in csv.DictReader(io.StringIO(export("csv").decode()), strict=True):
        if row["type"] != "SAMPLED":
            yield row["name"], float(row["self_s"])


def read_folded() -> Times:
    for line in export("folded").decode().splitlines():
        stack, weight = line.rsplit(" ", 1)
        yield stack.split(";")[-1], int(weight) / 1e6


def varint(stream: io.BytesIO) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else byte & 0x7F | varint(stream) << 7


def fields(message: bytes) -> dict[int, list]:
    stream, found = io.BytesIO(message), defaultdict(list)
    while stream.tell() < len(message):
        key, value = varint(stream), varint(stream)
        found[key >> 3].append(stream.read(value) if key & 7 == 2 else value)
    return found


def read_pprof() -> Times:
    profile = fields(gzip.decompress(export("pprof")))
    names = {each[1][0]: profile[6][each[2][0]].decode() for each in map(fields, profile[5])}
    locations = {each[1][0]: names[fields(each[4][0])[1][0]] for each in map(fields, profile[4])}
    for sample in map(fields, profile[2]):
        values = io.BytesIO(sample[2][0])
        time_ns = [varint(values) for _ in profile[1]][-1]
        yield locations[varint(io.BytesIO(sample[1][0]))], time_ns / 1e9


def read_cubex() -> Times:
    with tarfile.open(fileobj=io.BytesIO(export("cubex"))) as tar:
        files = {member.name: tar.extractfile(member).read() for member in tar}
    anchor = ElementTree.fromstring(files["anchor.xml"])
    names = {region.get("id"): region.findtext("name") for region in anchor.iter("region")}
    nodes = [names[node.get("calleeId")] for node in anchor.iter("cnode")]
    metric = anchor.find("metrics/metric[uniq_name='time']").get("id")
    threads = len(anchor.findall(".//location"))
    rows = struct.iter_unpack("i", files[f"{metric}.index"][22:])
    values = struct.iter_unpack(f"{threads}d", files[f"{metric}.data"][10:])
    for (row,), times in zip(rows, values, strict=True):
        yield nodes[row], sum(times)


def read_tau() -> Times:
    with tempfile.TemporaryDirectory() as folder:
        export("tau", "-o", folder)
        for file in pathlib.Path(folder).iterdir():
            count, header, *rows, _ = file.read_text("utf-8").splitlines()
            assert int(count.split()[0]) == len(rows)
            ElementTree.fromstring(header[header.index("<"):])
            for row in rows:
                name, time = TAU_ROW.fullmatch(row).groups()
                if "=>" not in name:
                    yield name, float(time) / 1e6


def read_perfetto() -> Times:
    """Also checks that slices nest for a reader that adds doubles, as browsers do."""
    events = json.loads(export("perfetto"))["traceEvents"]
    stacks = defaultdict(list)
    slices = [event for event in events if event["ph"] == "X"]
    for event in sorted(slices, key=lambda each: (each["ts"], -each["dur"])):
        stack, end = stacks[event["tid"]], event["ts"] + event["dur"]
        while stack and stack[-1][1] <= event["ts"]:
            stack.pop()
        if stack:
            assert end <= stack[-1][1], (event, stack)
            yield stack[-1][0], -event["dur"] / 1e6
        yield event["name"], event["dur"] / 1e6
        stack.append((event["name"], end))


def main() -> None:
    result = {}
    for read in (read_csv, read_folded, read_pprof, read_cubex, read_tau, read_perfetto):
        sums: Counter[str] = Counter()
        for name, time in read():
            sums[name] += time
        form = read.__name__.removeprefix("read_")
        result[form] = [{"name": name, "self_s": time} for name, time in sums.items()]
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
