// The temperature of a square plate with a heated strip along one edge, by Jacobi iteration.
// MPI ranks take blocks of rows, and OpenMP threads share each block. It has one fault that costs
// time; docs/tutorial.md finds and fixes it.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { kSide = 768, kStrip = kSide / 12, kWidth = kSide + 2, kSteps = 3000 };

typedef struct {
  int rows;
  int columns;
} Extent;

// The heater covers this many of the plate's first rows and columns.
static const Extent kHeater = {.rows = kStrip, .columns = kSide};

typedef double Row[kWidth];

// One rank's rows, inside a frame of one cell that holds its neighbours' edges.
typedef struct {
  int first_row;
  int rows;
  int rank_above;
  int rank_below;
  Row* now;
  Row* next;
} Block;

// At room temperature.
static Row* make_grid(int rows) {
  Row* grid = malloc((rows + 2) * sizeof(Row));
  if (grid == NULL) MPI_Abort(MPI_COMM_WORLD, 1);
  for (int i = 0; i < rows + 2; ++i) {
    for (int j = 0; j < kWidth; ++j) grid[i][j] = 20;
  }
  return grid;
}

static Block make_block(int rank, int ranks) {
  const int first_row = kSide * rank / ranks;
  const int rows = kSide * (rank + 1) / ranks - first_row;
  return (Block){.first_row = first_row,
                 .rows = rows,
                 .rank_above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                 .rank_below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL,
                 .now = make_grid(rows),
                 .next = make_grid(rows)};
}

static void exchange_edges(Block* block) {
  const int last = block->rows;
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Irecv(block->now[0], kWidth, MPI_DOUBLE, block->rank_above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(block->now[last + 1], kWidth, MPI_DOUBLE, block->rank_below, 0, MPI_COMM_WORLD,
            &requests[1]);
  MPI_Isend(block->now[1], kWidth, MPI_DOUBLE, block->rank_above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(block->now[last], kWidth, MPI_DOUBLE, block->rank_below, 0, MPI_COMM_WORLD,
            &requests[3]);
  MPI_Waitall(4, requests, statuses);
}

// Returns the sum of the squares of the changes.
static double relax(Block* block) {
  Row* now = block->now;
  Row* next = block->next;
  double change = 0;
#pragma omp parallel for reduction(+ : change)
  for (int i = 1; i <= block->rows; ++i) {
    for (int j = 1; j <= kSide; ++j) {
      next[i][j] = 0.25 * ((now[i - 1][j] + now[i + 1][j]) + (now[i][j - 1] + now[i][j + 1]));
      change += (next[i][j] - now[i][j]) * (next[i][j] - now[i][j]);
    }
  }
  block->now = next;
  block->next = now;
  return change;
}

// The heater gives less as the plate warms.
static void apply_heater(Block* block) {
  const int heated = kHeater.rows - block->first_row;
  const int rows = heated < block->rows ? heated : block->rows;
#pragma omp parallel for
  for (int i = 1; i <= rows; ++i) {
    for (int j = 1; j <= kHeater.columns; ++j) {
      block->now[i][j] += 0.1 * exp(-0.01 * block->now[i][j]);
    }
  }
}

int main(int argc, char** argv) {
  int provided, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Block block = make_block(rank, ranks);

  double change = 0;
  for (int step = 0; step < kSteps; ++step) {
    exchange_edges(&block);
    const double own_change = relax(&block);
    apply_heater(&block);
    MPI_Allreduce(&own_change, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) printf("Residual after %d steps: %.6f\n", kSteps, sqrt(change));

  free(block.now);
  free(block.next);
  MPI_Finalize();
  return 0;
}
