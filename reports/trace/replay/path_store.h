#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace waitscope::trace {

// The critical paths that lead to every point that may still matter. A thread's path is its own
// work, back to its last wait, and before that the path of whoever ended the wait. So the paths
// form a tree. Branches that nobody refers to are freed, and runs without a branch are summed up.
class PathStore {
 public:
  // One path, which it keeps alive. The default one is empty.
  class Path {
   public:
    Path() = default;
    Path(const Path& other) : store_(other.store_), step_(other.step_) {
      if (step_ != 0) ++store_->steps_[step_].holders;
    }
    Path(Path&& other) noexcept : store_(other.store_), step_(std::exchange(other.step_, 0)) {}
    Path& operator=(Path other) noexcept {
      std::swap(store_, other.store_);
      std::swap(step_, other.step_);
      return *this;
    }
    ~Path() {
      if (step_ != 0 && --store_->steps_[step_].holders == 0) store_->release(step_);
    }

   private:
    friend class PathStore;

    PathStore* store_ = nullptr;
    std::uint32_t step_ = 0;
  };

  struct Stay {
    std::uint64_t since_ns;
    std::uint64_t paused_ns;  // Before that.
    std::uint32_t location;
  };
  struct Summary {
    std::vector<std::pair<std::uint32_t, std::uint64_t>> amounts;  // Nanoseconds by stretch.
    std::vector<Stay> stays;  // In order; those that hold one of some thousand evenly spaced times.
  };

  explicit PathStore(std::uint64_t length_ns);

  void extend(Path& path, std::uint32_t stretch, Stay from, std::uint64_t to_ns);
  Summary summary_of(const Path& path);

 private:
  struct Step {
    std::uint32_t parent = 0;  // The next free step, for one that is free.
    std::uint32_t holders = 0;
    std::uint32_t children = 0;
    std::uint32_t summary = 0;  // If not 0, it stands in for `stretch` and its times.
    std::uint32_t stretch = 0;
    Stay stay{};  // When the path came to this location.
    std::uint64_t from_ns = 0;
    std::uint64_t to_ns = 0;
  };

  void release(std::uint32_t step);
  void free_step(std::uint32_t step);
  bool is_link(std::uint32_t step) const;
  Summary sum(const std::vector<std::uint32_t>& last_to_first);
  void compact();

  std::vector<Step> steps_{1};
  std::vector<Summary> summaries_{1};
  std::vector<std::uint32_t> free_summaries_;
  std::vector<std::uint64_t> sums_;  // By stretch; all 0 between uses.
  std::uint32_t first_free_ = 0;
  std::size_t most_steps_;
  int sample_shift_ = 0;
};

}  // namespace waitscope::trace
