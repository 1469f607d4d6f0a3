#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "aggregator/record/threads.h"
#include "runtime/each_source.h"
#include "runtime/run.h"
#include "runtime/runtime.h"
#include "runtime/snapshots.h"
#include "runtime/thread_life.h"
#include "runtime/tracing.h"

extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();

namespace waitscope::runtime {
namespace {

// Reports get shared, so nothing else of the environment is ever recorded.
constexpr std::array kShownVariables = {
    "OMP_NUM_THREADS",     "OMP_PROC_BIND", "OMP_PLACES",          "OMP_SCHEDULE",
    "OMP_WAIT_POLICY",     "OMP_DYNAMIC",   "OMP_THREAD_LIMIT",    "OMP_MAX_ACTIVE_LEVELS",
    "OMP_STACKSIZE",       "KMP_AFFINITY",  "KMP_BLOCKTIME",       "GOMP_CPU_AFFINITY",
    "GOMP_SPINCOUNT",      "UCX_TLS",       "FI_PROVIDER",         "SLURM_JOB_ID",
    "SLURM_JOB_NUM_NODES", "SLURM_NTASKS",  "SLURM_CPUS_PER_TASK", "SLURM_CPU_BIND_TYPE",
    "PBS_JOBID",           "LSB_JOBID"};

constinit std::atomic<Run*> the_run{nullptr};
constinit bool forked = false;
constinit pthread_once_t start_once = PTHREAD_ONCE_INIT;

void describe_settings(const std::vector<std::string>& problems) {
  for (const std::string& problem : problems) {
    warning("option: " + problem.substr(0, problem.find_first_of(" =")),
            problem + " It is ignored.");
  }
  for (const OptionSpec& spec : option_specs()) {
    const char* value = std::getenv(spec.variable);
    const bool is_used = value != nullptr && *value != '\0' &&
                         std::ranges::none_of(problems, [&](const std::string& problem) {
                           return problem.starts_with(spec.variable + std::string("="));
                         });
    describe("options", spec.variable, is_used ? value : spec.fallback);
  }
  for (const char* variable : kShownVariables) {
    if (const char* value = std::getenv(variable)) describe("environment", variable, value);
  }
}

void stand_down_in_child() {
  forked = true;
  record::thread_binding = {.is_excluded = true};
}

void start_run() {
  ParsedOptions parsed = parse_options(environ);
  clock::start(parsed.options.clock == "auto");
  log::start(parsed.options.log);
  auto run = std::make_unique<Run>(std::move(parsed.options));
  if (only_starts_others(run->process.executable)) return;
  // Its runtime crashes on a thread that it has not met, and takes our readers for races.
  if (&__tsan_init != nullptr)
    return log::warn("Programs built with ThreadSanitizer are not profiled.");
  record::set_memory_cap(run->options.memory);
  describe_settings(parsed.problems);
  pthread_atfork(nullptr, nullptr, stand_down_in_child);
  the_run = run.release();
  start_trace(*the_run);
  for_each_source(&Source::start);
  start_snapshots(*the_run);
}

void start() {
  {
    const ToolWork work;
    // The other ranks of a job cannot go on without this one's tool, so it gets a second try.
    if (!contain("starting", start_run)) contain("starting", start_run);
  }
  Run* run = active_run();
  if (run == nullptr) return;
  clock::set_paused(run->options.paused);
  run->account_begin = clock::now();
  run->account_begin_wall = clock::wall();
  record::set_origin(run->account_begin);
  attach_started_thread(record::ThreadRole::kPrimary);
}

[[gnu::constructor]] void at_load() { ensure_started(); }

}  // namespace

bool ensure_started() noexcept {
  if (!record::thread_binding.is_in_tool) pthread_once(&start_once, start);
  return active_run() != nullptr;
}

Run* active_run() noexcept { return forked ? nullptr : the_run.load(); }
bool is_forked_child() noexcept { return forked; }
const Options& options() { return the_run.load()->options; }

void note_openmp_threads(std::uint32_t concurrent) noexcept {
  Run* run = active_run();
  if (run == nullptr) return;
  std::uint32_t peak = run->openmp_threads.load(std::memory_order_relaxed);
  while (peak < concurrent && !run->openmp_threads.compare_exchange_weak(peak, concurrent)) {
  }
}

}  // namespace waitscope::runtime
