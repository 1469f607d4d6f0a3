"""What a suite needs."""

from .operations import Operation, Variant
from .programs import Program, Stack
from .rows import Figure, Result, Row
from .whole_program import WholeProgram
from .workbench import Bench, Launch, Skipped, Tool, Trial

__all__ = ["Bench", "Figure", "Launch", "Operation", "Program", "Result", "Row", "Skipped",
           "Stack", "Tool", "Trial", "Variant", "WholeProgram"]
