// Built with -finstrument-functions.
#include <setjmp.h>
#include <waitscope.h>

#include "truth.h"

static volatile int sink;
static jmp_buf landing;

void tiny() { sink = 1; }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
void slow() { tell_truth("slow", compute_for(0.01)); }
void thrower() { throw 1; }
void jumper() { longjmp(landing, 1); }
void start_timer() { waitscope_begin("timed"); }
void stop_timer() { waitscope_end("timed"); }

void escapes() {
  for (volatile int i = 0; i < 600; i = i + 1) {
    try {
      thrower();
    } catch (int) {
      if (setjmp(landing) == 0) jumper();
    }
  }
}

int main() {
  escapes();
  sink = fibonacci(20);
#pragma omp parallel num_threads(2)
  for (int i = 0; i < 100000; ++i) tiny();
  waitscope_pause();
  for (int i = 0; i < 100000; ++i) tiny();
  waitscope_resume();
  start_timer();
  for (int i = 0; i < 5; ++i) slow();
  stop_timer();
}
