#include "engines/mpi/mpi_engine.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engines/mpi/clock_keeper.hpp"
#include "engines/mpi/event_loop.hpp"
#include "engines/mpi/transport.hpp"
#include "engines/mpi/window.hpp"
#include "os/crash_note.hpp"

namespace dmebench::mpi {
namespace {

class MpiEngine final : public Engine {
 public:
  MpiEngine(const World& world, std::span<const Point> points, Placement placement)
      : points_(points),
        topology_(world, placement),
        bells_(world, topology_),
        mailbox_(topology_, bells_),
        echo_(topology_),
        waiter_(topology_, bells_, mailbox_),
        clocks_(topology_, mailbox_, echo_) {
    if (std::ranges::any_of(points, &Point::one_sided)) window_.emplace(world, topology_);
    let_mpi_yield(false);
    if (topology_.self() == 0 && topology_.host_count(topology_.size()) > 1) warn_of_idle_infiniband();
  }

  ~MpiEngine() override {
    for (SiteId site = 1; topology_.self() == 0 && site < topology_.size(); ++site) mailbox_.send(site, Tag::quit, {});
    let_mpi_yield(topology_.crowded(topology_.self(), topology_.size()));
  }

  std::optional<Outcome> run(std::size_t point, Trial trial) override {
    if (points_[point].one_sided && !window_->trouble().empty()) {
      return Outcome{{.status = Status::skipped, .detail = window_->trouble()}, nullptr};
    }
    if (trial.repetition == kWarmUp) return run_once(point, trial);
    return retries_.least_disturbed([&] { return run_once(point, trial); });
  }

  [[nodiscard]] Provenance provenance() const override {
    Provenance provenance = local_provenance();
    provenance.mpi_library = mpi_library();
    provenance.transport = mpi_transport();
    topology_.describe(provenance);
    return provenance;
  }

  /// What every rank but the first does.
  void follow() {
    for (Letter order = waiter_.await_letter(); order.tag != Tag::quit; order = waiter_.await_letter()) {
      if (order.tag == Tag::synchronise) echo_.answer_clock();
      else take_part(order.read<Prepare>());
    }
  }

 private:
  std::optional<Outcome> run_once(std::size_t point, Trial trial) {
    const SiteId sites = points_[point].key.sites;
    clocks_.refresh(sites);
    for (SiteId site = 1; site < sites; ++site) {
      mailbox_.send_value(site, Tag::prepare, Prepare{point, trial.repetition, trial.length, clocks_.model_of(site)});
    }
    std::unique_ptr<Experiment> experiment = join(point, trial);
    TerminationDetector detector(*experiment, mailbox_);
    EventLoop loop(*experiment, 0, {}, mailbox_, waiter_, &detector, window_in_use_);
    for (SiteId ready = 1; ready < sites; ++ready) await_letter();
    const double message_us = sites > 1 ? echo_.time_message(topology_.far_site(sites)) : 0;

    const Duration origin = local_time();
    for (SiteId site = 0; site < sites; ++site) mailbox_.send_value(site, Tag::go, origin);
    waiter_.open();
    loop.run();
    const Duration ended = local_time();
    const std::vector<CpuUsage> usage = collect(*experiment);
    const Duration clock_error = clocks_.error_bound(sites, ended);

    std::optional<Outcome> outcome = conclude(std::move(experiment), detector.ending(), detector.failure());
    if (!outcome) return outcome;
    std::map<std::string, double>& figures = outcome->measurement.figures;
    if (sites > 1) figures["message_us"] = message_us;
    figures["added_delay_us"] = microseconds(outcome->experiment->network().mean_delay());
    if (detector.lateness().count > 0) figures["lateness_us"] = detector.lateness().value() / 1e3;
    figures["clock_error_us"] = microseconds(clock_error);
    for (const auto& [figure, share] : outcome->measurement.clock_error_shares) {
      if (clock_error > Duration::zero()) figures[clock_error_name(figure)] = share * microseconds(clock_error);
    }
    topology_.describe(sites, figures);
    record_disturbance(time_lost(std::span(topology_.bindings()).first(sites), usage, ended - origin), ended - origin,
                       figures);
    return outcome;
  }

  /// MPICH locks and unlocks a window only with its owner's help, even on one host, so the owner must stay awake.
  Letter await_letter() { return waiter_.await_letter(window_in_use_ == nullptr); }

  std::unique_ptr<Experiment> join(std::size_t point, Trial trial) {
    const SiteId sites = points_[point].key.sites;
    crash_note_.emplace(points_[point].key.name());
    waiter_.join(sites, points_[point].one_sided);
    window_in_use_ = points_[point].one_sided ? &*window_ : nullptr;
    if (window_in_use_ != nullptr) window_in_use_->begin_run(sites);
    trial.host_of_site = std::span(topology_.hosts()).first(sites);
    return points_[point].make(trial);
  }

  void leave() {
    if (window_in_use_ != nullptr) window_in_use_->end_run();
    waiter_.leave();
    crash_note_.reset();
  }

  void take_part(const Prepare& order) {
    const std::unique_ptr<Experiment> experiment = join(order.point, {order.repetition, order.length});
    EventLoop loop(*experiment, topology_.self(), order.clock, mailbox_, waiter_, nullptr, window_in_use_);
    mailbox_.send(0, Tag::ready, {});
    mailbox_.flush();
    if (topology_.self() == topology_.far_site(experiment->sites())) echo_.answer_timing();
    loop.run();
    Writer findings;
    encode(findings, waiter_.meter().stop());
    leave();
    experiment->export_findings(findings);
    mailbox_.send(0, Tag::findings, findings.bytes());
    if (window_in_use_ != nullptr) await_letter();  // Tag::rest
  }

  /// Merges the other sites' findings, and returns what each site had of its CPU.
  std::vector<CpuUsage> collect(Experiment& experiment) {
    const SiteId sites = experiment.sites();
    std::vector<CpuUsage> usage(sites);
    usage[0] = waiter_.meter().stop();
    for (SiteId site = 1; site < sites; ++site) mailbox_.send(site, Tag::collect, {});
    waiter_.close();
    leave();
    for (SiteId answers = 1; answers < sites; ++answers) {
      const Letter letter = await_letter();
      Reader findings(letter.body);
      usage[letter.from] = decode<CpuUsage>(findings);
      experiment.merge_findings(findings);
    }
    for (SiteId site = 1; window_in_use_ != nullptr && site < sites; ++site) mailbox_.send(site, Tag::rest, {});
    return usage;
  }

  std::span<const Point> points_;
  Topology topology_;
  Doorbells bells_;
  Mailbox mailbox_;
  Echo echo_;
  Waiter waiter_;
  ClockKeeper clocks_;
  Retries retries_;
  std::optional<Window> window_;
  Window* window_in_use_ = nullptr;
  std::optional<os::CrashNote> crash_note_;
};

}  // namespace

void run_on_ranks(const World& world, std::span<const Point> points, Placement placement,
                  const std::function<void(Engine&)>& direct) {
  MpiEngine engine(world, points, placement);
  if (world.rank() == 0) direct(engine);
  else engine.follow();
}

}  // namespace dmebench::mpi
