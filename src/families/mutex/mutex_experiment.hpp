#pragma once

#include "experiment/experiment.hpp"
#include "families/mutex/load.hpp"
#include "families/mutex/plan.hpp"
#include "families/mutex/tally.hpp"

namespace dmebench::mutex {

class MutexExperiment final : public Experiment {
 public:
  explicit MutexExperiment(MutexPlan plan);

  [[nodiscard]] SiteId sites() const override { return plan_.setup.sites; }
  [[nodiscard]] const Network& network() const override { return plan_.network; }
  [[nodiscard]] std::uint64_t seed() const override { return plan_.seed; }
  [[nodiscard]] Duration patience() const override;
  [[nodiscard]] double memory_estimate() const override;

  std::unique_ptr<SiteProgram> make_site(SiteId site, Host& host) override;
  void export_findings(Writer& writer) const override { encode(writer, tally_); }
  void merge_findings(Reader& reader) override { tally_.merge(decode<Tally>(reader)); }
  Measurement conclude(Ending ending) override;

  [[nodiscard]] TraceEvents trace() const override { return tally_.trace; }
  /// After conclude().
  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  MutexPlan plan_;
  LoadMaker loads_;
  Tally tally_;
  std::vector<Writer> warm_start_;
};

/// Each site's saved LockNode after many lone requests, served in this process and off the clock. A run that starts
/// from there measures the steady cost of an algorithm that adapts, and not that of its first arrangement.
std::vector<Writer> warm_start(const MutexPlan& plan);

}  // namespace dmebench::mutex
