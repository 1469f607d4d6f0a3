"""Runs as many conjugate-gradient steps as -ksp_max_it says, on a chain of springs."""
import sys

import petsc4py

petsc4py.init(sys.argv)
from petsc4py import PETSc  # noqa: E402

SIZE = 2000
matrix = PETSc.Mat().createAIJ([SIZE, SIZE], nnz=3)
for row in range(*matrix.getOwnershipRange()):
    for column in range(max(row - 1, 0), min(row + 2, SIZE)):
        matrix[row, column] = 2 if column == row else -1
matrix.assemble()

solution, load = matrix.createVecs()
load.set(1)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.getPC().setType("jacobi")
solver.setFromOptions()
solver.solve(load, solution)
