#pragma once

#include <cstdint>

#include "aggregator/record/node.h"

namespace waitscope::record {
class Capture;
}

// The blocks that are followed, and what each allocation path holds now and held at the peak.
// Any thread may free any block, so there is one ledger, with a lock.
namespace waitscope::probes::heap {

struct Charge {
  const record::Node* path = nullptr;
  std::uint64_t bytes = 0;
  bool is_estimated = false;
};

// False if the kernel gives no memory.
bool open_ledger();

void add_block(const void* address, const Charge& charge);
// The path is null if the block was not followed. Most of those are told without the lock.
Charge remove_block(const void* address);

void add_heap_rows(record::Capture& capture);

}  // namespace waitscope::probes::heap
