// Marked for VTune, with Intel's own header and stub.
// Lint runs where the header is not installed.
#if __has_include(<ittnotify.h>)
#include <ittnotify.h>

#include "truth.h"

int main(void) {
  __itt_domain* domain = __itt_domain_create("solver");
  __itt_string_handle* outer = __itt_string_handle_create("outer task");
  for (int i = 0; i < 3; ++i) {
    __itt_frame_begin_v3(domain, NULL);
    __itt_task_begin(domain, __itt_null, __itt_null, outer);
    __itt_task_begin(domain, __itt_null, __itt_null, __itt_string_handle_create("inner task"));
    tell_truth("inner", compute_for(0.01));
    __itt_task_end(domain);
    __itt_task_end(domain);
    __itt_frame_end_v3(domain, NULL);
  }
  const __itt_id first = __itt_id_make(domain, 1), second = __itt_id_make(domain, 2);
  __itt_task_begin_overlapped(domain, first, __itt_null, __itt_string_handle_create("first"));
  __itt_task_begin_overlapped(domain, second, __itt_null, __itt_string_handle_create("second"));
  __itt_task_end_overlapped(domain, first);
  __itt_task_end_overlapped(domain, second);
  __itt_pause();
  __itt_task_begin(domain, __itt_null, __itt_null, outer);
  compute_for(0.02);
  __itt_task_end(domain);
  __itt_resume();
#pragma omp parallel
  __asm__ volatile("");
}
#endif
