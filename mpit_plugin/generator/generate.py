"""Writes the entry points of every MPI function. Usage: generate.py TABLE < preprocessed mpi.h"""

import re
import sys
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Iterator

PROTOTYPE = re.compile(r"(\w+) (MPIX?_\w+) ?\(([^()]*)\)")
KINDS_WITH_SIZES = {"Send", "Receive", "Post", "Collective", "OneSided", "Io"}
# Open MPI's Fortran bindings convert every handle, and that is no call of the program's.
CONVERSION = re.compile(r".*_(c2f|f2c|c2f08|f082c|f2f08|f082f)")
# MPICH numbers these for QMPI, but never sends them down the chain of tools.
OUTSIDE_QMPI = re.compile(r"MPI_(File_|Register_datarep|T_).*")


@dataclass(frozen=True)
class Prototype:
    name: str
    result: str
    types: list[str]


@dataclass(frozen=True)
class Row:
    pattern: str
    kind: str
    parameters: str = ""
    handler: str = "plain()"
    form: str = "{}"


def type_of(parameter: str) -> str:
    pointers = parameter.count("*") + parameter.count("[")
    words: list[str] = re.findall(r"\w+", parameter.split("[")[0])
    qualifier = "const " if words[0] == "const" else ""
    return qualifier + words[1 if qualifier else 0] + "*" * pointers


def read_prototypes(header: str) -> list[Prototype]:
    found = {}
    for result, name, parameters in PROTOTYPE.findall(re.sub(r"\s+", " ", header)):
        listed = [part for part in parameters.split(",") if part.strip() not in ("void", "...")]
        found[name] = Prototype(name, result, [type_of(part) for part in listed])
    return list(found.values())


def read_rows(table: str) -> Iterator[Row]:
    for line in table.splitlines():
        if not line or line.startswith("#"):
            continue
        names, kind, *rest = (field.strip() for field in line.split("|"))
        for name in names.split():
            row = Row(name, kind.rstrip("*"), *rest)
            yield row
            if kind.endswith("*"):
                yield replace(row, pattern="I" + name.lower(), kind="Post", form="{request}")
                yield replace(row, pattern=name + "_init", form="{request, true}")


def row_for(function: Prototype, rows: list[Row]) -> Row:
    name = function.name.removeprefix("MPI_").removesuffix("_c")
    for row in rows:
        if fnmatchcase(name, row.pattern):
            return row
    if function.types[-1:] == ["MPI_Request*"]:
        return Row(name, "Post", handler="post_other(request)")
    return Row(name, "Local")


def handler_call(function: Prototype, row: Row) -> str:
    positions = {"request": len(function.types) - 1}
    positions |= {"made": i for i, name in enumerate(function.types) if name == "MPI_Comm*"}
    positions |= {"window": i for i, name in enumerate(function.types) if "MPI_Win" in name}
    positions |= {name: i for i, name in enumerate(row.parameters.split())}

    def argument(match: re.Match[str]) -> str:
        name = match[0]
        if "&" + name in positions:
            return f"call.words[{positions['&' + name]}]"
        if name not in positions:
            return name
        return f"as<{function.types[positions[name]]}>(call.words[{positions[name]}])"

    text = re.sub(r"\bform\b", row.form, row.handler)
    text = re.sub(r"(?<![.\w])\w+\b(?!\()", argument, text)
    return text.replace("(", "(call, ", 1).replace(", )", ")")


def entry_point(function: Prototype, door: str, symbol: str, handler: str) -> str:
    words = ["context", "0"] if door == "kQmpi" else []
    declared = ["Word context", "Word"] if door == "kQmpi" else []
    words += [f"a{i}" for i in range(len(function.types))]
    declared += [f"Word a{i}" for i in range(len(function.types))]
    result = "double" if function.result == "double" else "Word"
    head = f"{result} enter_{symbol}({', '.join(declared)})"
    linkage = "static " if door == "kQmpi" else f'WAITSCOPE_EXPORT {head} __asm__("{symbol}");\n'
    body = f"ENTER({function.name}, {door}, {handler}, {len(words)}, {', '.join(words)});"
    return f"{linkage}{head} {{ {body} }}"


def wrapper(function: Prototype, row: Row, has_qmpi: bool) -> Iterator[str]:
    name = function.name
    details = {"Poll": "kPollDetails"}.get(row.kind, "{}")
    details = "kSizeDetails" if row.kind in KINDS_WITH_SIZES else details
    region = f'{{RegionKind::kMpi{row.kind}, "{name}", {details}}}'
    yield f"static constinit Function function_{name}{{{region}}};"
    handler = row.handler.removesuffix("()")
    if handler == row.handler:
        handler = "handle_" + name
        body = f"return {handler_call(function, row)};"
        yield f"[[gnu::noinline]] static Word {handler}(Call& call) {{ {body} }}"
    yield entry_point(function, "kMpi", name, handler)
    if not CONVERSION.fullmatch(name) and not name.startswith("MPI_T_"):
        yield entry_point(function, "kPmpi", "P" + name, handler)
    if has_qmpi:
        yield entry_point(function, "kQmpi", "Q" + name, handler)


def main() -> None:
    rows = list(read_rows(Path(sys.argv[1]).read_text(encoding="utf-8")))
    header = sys.stdin.read()
    qmpi_numbers = set(re.findall(r"\bMPIX?_[A-Z0-9_]+_T\b", header))
    hooks = []
    print('#include "mpit_plugin/generator/entry.h"\nnamespace waitscope::mpi {')
    for function in read_prototypes(header):
        row = row_for(function, rows)
        if row.kind == "Unwrapped":
            continue
        number = function.name.upper() + "_T"
        has_qmpi = number in qmpi_numbers and not OUTSIDE_QMPI.fullmatch(function.name)
        print("\n".join(wrapper(function, row, has_qmpi)))
        if has_qmpi:
            hooks.append(f"QMPI_HOOK({number}, {function.name}),")
    if hooks:
        print("static const QmpiHook kHooks[] = {", *hooks, "};", sep="\n")
    print(f"std::span<const QmpiHook> qmpi_hooks() {{ return {'kHooks' if hooks else '{}'}; }}\n}}")


if __name__ == "__main__":
    main()
