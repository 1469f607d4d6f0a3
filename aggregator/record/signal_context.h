#pragma once

// The program's signal handlers may make calls that we record. Both of these take microseconds.
namespace waitscope::record {

// Such a stack may be too small to unwind on.
bool is_on_signal_stack();

// A handler may have interrupted its thread half-way through entering a region, so it must not
// enter one itself.
bool is_in_signal_handler();

}  // namespace waitscope::record
