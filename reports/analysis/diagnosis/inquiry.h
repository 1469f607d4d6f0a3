#pragma once

#include <string>
#include <vector>

#include "reports/analysis/diagnosis/excess.h"
#include "reports/analysis/diagnosis/wait_split.h"

namespace waitscope::analysis {

// Of the run: a smaller gain is not worth a finding.
inline constexpr double kLeastShare = 0.02;

// The state of one diagnosis. The finders run in the order below, each taking the losses that it
// can explain and passing the others on.
class Inquiry {
 public:
  Inquiry(const Analysis& analysis, Evidence& evidence);

  const Node& node(Index index) const { return evidence.tree[index]; }
  std::vector<Index> nodes_of(profile::RegionKind kind) const;
  // Its own loss and what has been passed on to it.
  double lost_at(Index node) const { return evidence.nodes[node].lost_s + passed_on[node]; }
  // Puts waiting at one node down to a call, as far as that call's time can explain it.
  void pass_on(Index wait, Index call, double lost_s);
  double gain(double lost_s) const { return ratio(lost_s, busy_threads_); }
  // Of the run.
  double share(double lost_s) const { return ratio(gain(lost_s), analysis.run.wall_s); }
  // Threads were often kept from their cores, which makes any call or barrier slow.
  bool cores_were_contended() const;
  // Where noticeable time went in these nodes.
  std::vector<std::uint32_t> ranks_in(const Ranking& nodes) const;

  // A finding about a site, with the function that holds the site as its cause.
  Finding about(const char* kind, Index node, double lost_s) const;
  // Findings that `blame` one function become one, and those that are `add`ed stay apart.
  void add(Finding finding) { findings.push_back(std::move(finding)); }
  void blame(Finding finding) { blames.push_back(std::move(finding)); }

  std::string place_text(const Place& place) const;  // "chemistry (chem.c:40)"
  std::string site_text(Index node) const;           // "MPI_Allreduce (step.c:88)"
  const std::string& function_name(const Place& place) const;
  // The sum of a detail of the node's region, or of one of its indices.
  double detail(Index node, std::string_view metric, Index index = kNone) const;

  const Analysis& analysis;
  Evidence& evidence;
  const LeadUps lead_ups;
  std::vector<double> passed_on;   // By node: what others lost while they waited for it.
  std::vector<double> untraced_s;  // By node: waiting for which no cause has been found.
  std::vector<Finding> findings;
  std::vector<Finding> blames;

 private:
  double busy_threads_;
};

std::string capitalised(std::string text);

// Also gives the diagnosis its sites and who waits for whom.
void find_late_ranks(Inquiry& inquiry, const WaitSplit& split, Diagnosis& diagnosis);
void find_serial_code(Inquiry& inquiry);
void find_small_regions_and_tasks(Inquiry& inquiry);
void find_late_threads(Inquiry& inquiry);
void find_locks(Inquiry& inquiry);
void find_io(Inquiry& inquiry);
void find_costly_traffic(Inquiry& inquiry);
void find_shared_cores(Inquiry& inquiry);
void find_stalls(Inquiry& inquiry);

}  // namespace waitscope::analysis
