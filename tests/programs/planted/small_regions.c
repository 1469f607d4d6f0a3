// The parallel region is inside the loop over rows.

#include "planted.h"

enum { kRows = 16000, kColumns = 16 };
static volatile double cells[kColumns * 16];

static OWN_FRAME void scale_rows(void) {
  for (int row = 0; row < kRows; ++row) {
#pragma omp parallel for
    for (int i = 0; i < kColumns; ++i) cells[16 * i] = row;
  }
}

static OWN_FRAME void scale_columns(void) {
#pragma omp parallel for
  for (int i = 0; i < kColumns; ++i) {
    for (int row = 0; row < kRows; ++row) cells[16 * i] = row;
  }
}

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
    flux(24.7);
    fixed ? scale_columns() : scale_rows();
  }
}
