// Usage: late_threads SCENARIO. One thread waits for another's region "cause", as the run's end
// does.
#include "delay.h"

static int flag;
static omp_lock_t lock;

static void barrier(void) {
#pragma omp parallel num_threads(2)
  for (int round = 0; round < 3; ++round) {
    if (omp_get_thread_num() == round % 2) {
      delay("cause", 0.08);
      tell_wait_ends();
    } else {
      delay("hidden", 0.01);
      tell_wait_begins();
    }
#pragma omp barrier
  }
}

static void hold(void) {
  raise_flag(&flag);
  delay("cause", 0.15);
  tell_wait_ends();
}

static void ask(void) {
  await(&flag);
  delay("hidden", 0.01);
  tell_wait_begins();
}

static void critical(void) {
#pragma omp parallel num_threads(2)
  {
    const int is_first = omp_get_thread_num() == 1;
    if (!is_first) ask();
#pragma omp critical
    is_first ? hold() : delay("cause", 0.05);
  }
}

static void set_lock(void) {
  omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
  {
    const int is_first = omp_get_thread_num() == 1;
    if (!is_first) ask();
    omp_set_lock(&lock);
    is_first ? hold() : delay("cause", 0.05);
    omp_unset_lock(&lock);
  }
}

static void taskwait(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task
    hold();
    ask();
#pragma omp taskwait
    delay("cause", 0.05);
  }
}

static void taskgroup(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp taskgroup
    {
#pragma omp task
      hold();
      ask();
    }
    delay("cause", 0.05);
  }
}

int main(int argc, char** argv) {
  rest_for(0.05);  // Before any event, as the last sleep is after all of them.
  SCENARIO(barrier);
  SCENARIO(critical);
  SCENARIO(set_lock);
  SCENARIO(taskwait);
  SCENARIO(taskgroup);
  waitscope_pause();
  rest_for(0.05);
  if (argc > 2) return 0;
  waitscope_resume();
  rest_for(0.05);
}
