#pragma once

#include <functional>

#include "aggregator/record/thread.h"

// The process's threads. Their records are never freed, so readers need no lock.
namespace waitscope::record {

// Sets the instant from which timelines and the profile count.
void set_origin(Ticks origin);
Ticks origin();

// Records for the calling thread, or null if the kernel gives no memory. Once a thousand threads
// have their own, new ones take over those of ended threads, so that thread churn stays bounded.
Thread* acquire_thread(ThreadRole role);
void release_thread(Thread& thread);

void for_each_thread(const std::function<void(Thread&)>& visit);

}  // namespace waitscope::record
