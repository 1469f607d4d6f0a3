// Known waits, as the program itself measures them.
#include "openmp/scenario.h"

// The worker that the second region leaves out hears of its first one's end only at exit.
static void serial_code(void) {
#pragma omp parallel num_threads(3)
  count(1);
  double serial = rest_for(0.4);
#pragma omp parallel num_threads(2)
  count(1);
  serial += rest_for(0.2);
  tell_truth("serial", serial);
}

static void imbalance(void) {
  double arrivals[2][2];
#pragma omp parallel num_threads(2)
  {
    const int me = omp_get_thread_num();
    if (me == 0) rest_for(0.2);
    arrivals[0][me] = wall_seconds();
#pragma omp barrier
    if (me == 1) rest_for(0.3);
    arrivals[1][me] = wall_seconds();
  }
  tell_truth("worker_wait", arrivals[0][0] - arrivals[0][1]);
  tell_truth("primary_wait", arrivals[1][1] - arrivals[1][0]);
}

static void tasks_at_barrier(void) {
#pragma omp parallel num_threads(2)
#pragma omp masked
  for (int i = 0; i < 2; ++i) {
#pragma omp task
    {
      static int started, both_started;
      if (__atomic_add_fetch(&started, 1, __ATOMIC_RELAXED) == 2) raise_flag(&both_started);
      const double begin = wall_seconds();
      await(&both_started);
      rest_for(0.3);
      tell_truth("work", wall_seconds() - begin);
    }
  }
}

static omp_lock_t lock;
static omp_nest_lock_t nest_lock;
static int is_held;

static void hold(void) {
  raise_flag(&is_held);
  tell_truth("hold", rest_for(0.3));
}

static void hold_critical(int first) {
#pragma omp critical
  if (first) hold();
}

static void hold_lock(int first) {
  omp_set_lock(&lock);
  if (first) hold();
  omp_unset_lock(&lock);
}

static void hold_nest_lock(int first) {
  omp_set_nest_lock(&nest_lock);
  omp_set_nest_lock(&nest_lock);
  omp_unset_nest_lock(&nest_lock);
  if (first) hold();
  omp_unset_nest_lock(&nest_lock);
}

static void contend(void (*take)(int first)) {
  omp_init_lock(&lock);
  omp_init_nest_lock(&nest_lock);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    take(1);
  } else {
    await(&is_held);
    const double begin = wall_seconds();
    take(0);
    tell_truth("wait", wall_seconds() - begin);
  }
}

static void critical(void) { contend(hold_critical); }
static void simple_lock(void) { contend(hold_lock); }
static void nested_lock(void) { contend(hold_nest_lock); }

static void test_then_work(int first) {
  if (first) return hold_lock(1);
  int failures = 0;
  for (; !omp_test_lock(&lock); ++failures) rest_for(0.01);
  omp_unset_lock(&lock);
  tell_truth("failures", failures);
}

static void spin(int first) {
  if (first) return hold_lock(1);
  const double begin = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  while (!omp_test_lock(&lock)) {
  }
  omp_unset_lock(&lock);
  tell_truth("spinning", seconds_on(CLOCK_THREAD_CPUTIME_ID) - begin);
}

static void tested_lock(void) { contend(test_then_work); }
static void spin_lock(void) { contend(spin); }

static void hand_over_hand(void) {
  omp_lock_t locks[1000];
  for (int i = 0; i < 1000; ++i) omp_init_lock(&locks[i]);
  omp_set_lock(&locks[0]);
  for (int i = 1; i < 1000; ++i) {
    omp_set_lock(&locks[i]);
    if (i == 500) tell_truth("hold", 2 * rest_for(0.1));
    omp_unset_lock(&locks[i - 1]);
  }
  omp_unset_lock(&locks[999]);
}

static void regions_with_tasks(int regions) {
  for (int i = 0; i < regions; ++i) {
#pragma omp parallel num_threads(2)
#pragma omp task
    count(1);
  }
}

static void control(void) {
  tell_truth("result", omp_control_tool(omp_control_tool_pause, 0, NULL));
  regions_with_tasks(100);
  omp_control_tool(omp_control_tool_start, 0, NULL);
  regions_with_tasks(3);
  omp_control_tool(omp_control_tool_end, 0, NULL);
  tell_truth("result_after_end", omp_control_tool(omp_control_tool_start, 0, NULL));
  regions_with_tasks(100);
}

int main(int argc, char** argv) {
  SCENARIO(serial_code);
  SCENARIO(imbalance);
  SCENARIO(tasks_at_barrier);
  SCENARIO(critical);
  SCENARIO(simple_lock);
  SCENARIO(nested_lock);
  SCENARIO(tested_lock);
  SCENARIO(spin_lock);
  SCENARIO(hand_over_hand);
  SCENARIO(control);
}
