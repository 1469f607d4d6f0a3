"""What a suite needs."""

from .programs import Program, Stack
from .rows import Figure, Operation, Result, Row, WholeProgram
from .workbench import Bench, Launch, Skipped, Tool

__all__ = ["Bench", "Figure", "Launch", "Operation", "Program", "Result", "Row", "Skipped",
           "Stack", "Tool", "WholeProgram"]
