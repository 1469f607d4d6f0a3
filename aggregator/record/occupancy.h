#pragma once

#include <cstdint>

namespace waitscope::record {

class Capture;
class Thread;

// Which cores the threads use and how many compute at once, as the timer's samples show it.

// On the thread itself. Until then its samples are ignored.
void track_occupancy(Thread& thread);

// A sample of the calling thread that stands for `periods` periods of processor time, ending at
// `now_ns` on the monotonic clock. The period never changes. Safe in a signal handler.
void note_occupancy(std::uint64_t now_ns, std::uint64_t period_ns, std::uint64_t periods,
                    bool is_computing);

void restart_concurrency();
void add_occupancy(Capture& capture);

}  // namespace waitscope::record
