// Lets an MPI program keep its own count of what a profile of it must show.
#pragma once

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "truth.h"

static struct {
  char name[64];
  double value;
} expected[1024];
static int expected_count;
static int rank;
static int size;

static inline void expect(const char* subject, const char* figure, double amount) {
  char name[64];
  snprintf(name, sizeof name, "%s.%s", subject, figure);
  int i = 0;
  while (i < expected_count && strcmp(expected[i].name, name) != 0) ++i;
  if (i == expected_count) memcpy(expected[expected_count++].name, name, sizeof name);
  expected[i].value += amount;
}

static inline void expect_calls(const char* function, double visits, double sent, double received) {
  expect(function, "visits", visits);
  if (sent != 0) expect(function, "sent", sent);
  if (received != 0) expect(function, "received", received);
}

// Calls an MPI function that is to be charged with these bytes.
#define COUNTED(sent, received, function, ...) \
  (expect_calls(#function, 1, sent, received), function(__VA_ARGS__))

// From this rank, to a rank of the world.
static inline void expect_messages(int to, double count, double bytes) {
  char pair[32];
  snprintf(pair, sizeof pair, "%d>%d", rank, to);
  expect(pair, "messages", count);
  expect(pair, "bytes", bytes);
}

#define REQUIRE(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(3)

static inline void find_place(void) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

static inline void tell_expected(void) {
  for (int i = 0; i < expected_count; ++i) tell_truth(expected[i].name, expected[i].value);
}

static inline int finish(void) {
  tell_expected();
  return MPI_Finalize();
}
