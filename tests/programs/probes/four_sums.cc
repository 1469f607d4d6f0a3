// One sum in two halves: serially, or with pthreads, OpenMP or TBB. With "one-core", the pthreads
// share a core.
#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <atomic>
#include <string>
#include <thread>

#include "truth.h"

namespace {

std::atomic<long> total;
std::atomic<int> arrived;

[[gnu::noinline]] void add_half(long half) {
  compute_for(0.15);
  for (long i = 500 * half; i < 500 * (half + 1); ++i) total += i;
}

// Keeps TBB from giving both halves to one thread on a busy machine.
void add_half_in_company(long half) {
  for (++arrived; arrived < 2;) usleep(200);
  add_half(half);
}

void keep_to_this_core() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  const int core = sched_getcpu();
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
  tell_truth("core", core);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string way = argv[argc - 1];
  if (way == "one-core") keep_to_this_core();
  if (way == "serial") {
    add_half(0);
    add_half(1);
  } else if (way == "openmp") {
#pragma omp parallel for num_threads(2)
    for (long half = 0; half < 2; ++half) add_half(half);
  } else if (way == "tbb") {
    const tbb::global_control two(tbb::global_control::max_allowed_parallelism, 2);
    tbb::task_arena(2).execute([] {
      tbb::parallel_invoke([] { add_half_in_company(0); }, [] { add_half_in_company(1); });
    });
  } else {
    const std::jthread first(add_half, 0);
    const std::jthread second(add_half, 1);
  }
  return total == 499500 ? 0 : 1;
}
