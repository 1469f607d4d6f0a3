#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace waitscope::cli {

// Writes to a path that the user named: a file, which appears only when whole, a device or pipe,
// or "-" for standard output.
void write_output(const std::string& path, std::string_view bytes);

// The same, for output that `produce` gives piece by piece.
void stream_output(
    const std::string& path,
    const std::function<void(const std::function<void(std::string_view)>& write)>& produce);

}  // namespace waitscope::cli
