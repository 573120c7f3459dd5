// A third family, made of this file alone: a message goes round the sites a set number of times.
#include "cli/families.hpp"

namespace dmebench {
namespace {

struct RelayPlan {
  SiteId sites;
  SiteId stride;
  std::uint64_t laps;
  Network network;
};

class Runner final : public SiteProgram {
 public:
  Runner(SiteId self, const RelayPlan& plan, Host& host, Measurement& result)
      : self_(self), plan_(&plan), host_(&host), result_(&result) {}

  void start() override {
    if (self_ == 0) pass_on();
  }
  void on_message(SiteId /*from*/, Bytes /*message*/) override {
    if (self_ != 0 || ++result_->iterations < plan_->laps) return pass_on();
    result_->seconds = seconds(host_->now());
    host_->finish();
  }
  void on_alarm() override {}
  void on_signal(std::uint64_t /*value*/) override {}
  [[nodiscard]] Progress progress() const override { return {}; }
  void stop() override {}

 private:
  void pass_on() { host_->send((self_ + plan_->stride) % plan_->sites, {}, Traffic::protocol); }

  SiteId self_;
  const RelayPlan* plan_;
  Host* host_;
  Measurement* result_;
};

class Relay final : public Experiment {
 public:
  explicit Relay(RelayPlan plan) : plan_(std::move(plan)) {}

  [[nodiscard]] SiteId sites() const override { return plan_.sites; }
  [[nodiscard]] const Network& network() const override { return plan_.network; }
  [[nodiscard]] std::uint64_t seed() const override { return 1; }
  [[nodiscard]] Duration patience() const override { return std::chrono::seconds(10); }
  [[nodiscard]] double memory_estimate() const override { return 0; }

  std::unique_ptr<SiteProgram> make_site(SiteId site, Host& host) override {
    return std::make_unique<Runner>(site, plan_, host, result_);
  }
  void export_findings(Writer& /*writer*/) const override {}
  void merge_findings(Reader& /*reader*/) override {}
  Measurement conclude(Ending /*ending*/) override {
    result_.figures["lap_us"] = 1e6 * result_.seconds / static_cast<double>(result_.iterations);
    return result_;
  }

 private:
  RelayPlan plan_;
  Measurement result_;
};

const report::Schema kSchema{
    .name = "relay",
    .title = "Relay races",
    .workload_label = "track",
    .columns = {{"lap_us", "lap", "", report::Quantity::time, report::Better::lower, "Lap time", "Once round."}},
    .ranked_by = [](const auto& /*section*/, const auto& /*contest*/) { return std::string_view("lap_us"); },
    .tabulated = [](const auto& /*section*/) { return report::ColumnNames{"lap_us"}; },
    .plotted = [](const auto& /*section*/, const auto& /*track*/) { return report::ColumnNames{"lap_us"}; }};

class RelaySweeping final : public Sweeping {
 public:
  std::vector<Option> options() override { return {{"--laps", "COUNT", "Times round (5)", &laps_}}; }

  [[nodiscard]] Sweep run(const SweepContext& context) const override {
    const std::uint64_t laps = parse_count(laps_.value_or("5"), "--laps", 1, 1000);
    Sweep sweep{.settings = {{"laps", std::to_string(laps)}}};
    for (const SiteId sites : context.sites) {
      for (const SiteId stride : {1, 2}) {
        const RelayPlan plan{sites, stride, laps, context.network.for_sites(sites)};
        sweep.points.push_back({kSchema.key(stride == 1 ? "every-site" : "every-other", sites, "ring"),
                                [plan](const Trial& /*trial*/) { return std::make_unique<Relay>(plan); }});
      }
    }
    return sweep;
  }

 private:
  OptionText laps_;
};

const Family& kRegistered = cli::all_families().emplace_back(Family{
    .schema = &kSchema, .summary = "Time a message round the sites", .sweeping = []() -> std::unique_ptr<Sweeping> {
      return std::make_unique<RelaySweeping>();
    }});

}  // namespace
}  // namespace dmebench
