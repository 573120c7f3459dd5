#pragma once

#include "families/deadlock/findings.hpp"
#include "families/deadlock/work_budget.hpp"

namespace dmebench::deadlock {

/// One run of one method on one workload.
class DeadlockExperiment final : public Experiment {
 public:
  explicit DeadlockExperiment(DeadlockPlan plan);

  [[nodiscard]] SiteId sites() const override { return plan_.sites(); }
  [[nodiscard]] const Network& network() const override { return plan_.network; }
  [[nodiscard]] std::uint64_t seed() const override { return plan_.seed; }
  [[nodiscard]] Duration patience() const override;
  [[nodiscard]] double memory_estimate() const override;

  std::unique_ptr<SiteProgram> make_site(SiteId site, Host& host) override;
  void export_findings(Writer& writer) const override { encode(writer, findings_); }
  void merge_findings(Reader& reader) override;
  Measurement conclude(Ending ending) override;

  [[nodiscard]] TraceEvents trace() const override;
  [[nodiscard]] std::vector<NamedGraph> graphs() const override;
  /// After conclude().
  [[nodiscard]] const std::vector<LogEntry>& log() const { return log_; }

 private:
  DeadlockPlan plan_;
  Duration longest_delay_;
  WorkBudget budget_{plan_};
  std::vector<SiteFindings> findings_;
  std::vector<LogEntry> log_;
};

/// The site adds its findings to `findings` when it stops.
std::unique_ptr<SiteProgram> make_measured_site(SiteId self, const DeadlockPlan& plan, Host& host, Duration backoff,
                                                WorkBudget& budget, std::vector<SiteFindings>& findings);

}  // namespace dmebench::deadlock
