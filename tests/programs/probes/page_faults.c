// Touches known numbers of pages in known regions, on two OpenMP threads and two pthreads.
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>

#include "pages.h"
#include "truth.h"

static sem_t touched;

static void* ends(void* unused) {
  touch_pages(4000);
  return unused;
}

static void* outlives_main(void* unused) {
  touch_pages(5000);
  sem_post(&touched);
  pause();
  return unused;
}

int main(void) {
#pragma omp parallel
  {
    touch_pages(1000 + 2000 * omp_get_thread_num());
#pragma omp critical
    touch_pages(700);
  }
  // The worker spins meanwhile, and hears only at the next fork that its barrier has ended.
  compute_for(0.15);
  omp_control_tool(omp_control_tool_pause, 0, 0);
  touch_pages(20000);
  omp_control_tool(omp_control_tool_start, 0, 0);
#pragma omp parallel
  __asm__ volatile("");
  compute_for(0.15);

  pthread_t thread;
  sem_init(&touched, 0, 0);
  pthread_create(&thread, 0, ends, 0);
  pthread_join(thread, 0);
  pthread_create(&thread, 0, outlives_main, 0);
  sem_wait(&touched);
  return 0;
}
