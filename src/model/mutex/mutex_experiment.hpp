#pragma once

#include "model/experiment.hpp"
#include "model/mutex/load.hpp"
#include "model/mutex/plan.hpp"
#include "model/mutex/rehearsal.hpp"
#include "model/mutex/tally.hpp"

namespace dmebench {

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

  /// After conclude(). It has the events if the plan was traced.
  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  MutexPlan plan_;
  LoadMaker loads_;
  Tally tally_;
  std::optional<Rehearsal> rehearsal_;
};

}  // namespace dmebench
