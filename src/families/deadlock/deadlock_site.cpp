// A site's messages and its lock manager.
#include "families/deadlock/deadlock_site.hpp"

#include <fmt/format.h>

#include "dmebench/deadlock.hpp"

namespace dmebench::deadlock {

using namespace lock_protocol;

namespace {

constexpr std::size_t kBytesInAStep = 64;
/// Charged while a method's message is in flight, since a flood runs out of memory long before it runs out of time.
constexpr int kDeposit = 5;

}  // namespace

std::vector<std::string> message_names(const DeadlockInfo& method) {
  std::vector<std::string> names = Messages::Receiver::names();
  names.insert(names.end(), method.message_names.begin(), method.message_names.end());
  return names;
}

std::vector<Field> message_fields(const DeadlockInfo& method, MessageType type, Bytes payload) {
  return type < kTypes ? Messages::Receiver::fields(type, payload) : method.message_fields(type - kTypes, payload);
}

DeadlockSite::DeadlockSite(SiteId self, const DeadlockPlan& plan, Outbox& outbox)
    : DeadlockLink(self, plan.sites()), plan_(&plan), outbox_(&outbox), method_(plan.method->make(*this)) {}

void DeadlockSite::set_up() {
  const Workload& workload = plan_->workload();
  const Deployment::Share& share = plan_->deployment->share_of(self());
  for (const ProcessId id : share.processes) {
    Process& process = processes_.try_emplace(processes_.end(), id)->second;
    process.transaction.waiter = first_waiter(id);
    begin_transaction(process);
  }
  for (const ResourceId resource : share.awaited) {
    Process& process = processes_.at(workload.edges[resource].first);
    process.transaction.pending.insert(resource);
    process.phase = Phase::waiting;
  }
  const LockMode mode = workload.model == WaitModel::any ? LockMode::message : LockMode::exclusive;
  for (const ResourceId resource : share.held) {
    const auto [waiter, holder] = workload.edges[resource];
    const LockRequest held{first_waiter(holder), {resource}};
    const LockRequest awaited{first_waiter(waiter), {resource, mode}};
    processes_.at(holder).transaction.held.push_back(resource);
    table_.request(held);
    record(LogEntry::Kind::granted, held);
    table_.request(awaited);
    record(LogEntry::Kind::queued, awaited);
  }
}

void DeadlockSite::start() {
  for (const ProcessId id : plan_->deployment->share_of(self()).processes) {
    Process& process = processes_.at(id);
    if (process.phase == Phase::waiting) method_->on_wait(process.transaction);
    else if (plan_->workload().kind == WorkloadKind::graph) work(process, 1);
    else advance(process);
  }
  for (const Edge& edge : table_.edges()) method_->on_edges({edge.waiter, edge.resource, {edge.holder}, {edge.holder}});
  settle();
}

void DeadlockSite::receive(SiteId from, MessageType type, Bytes payload) {
  dispatch(from, type, payload);
  settle();
}

void DeadlockSite::poll() {
  method_->poll();
  settle();
}

void DeadlockSite::crash_method() {
  method_ = std::make_unique<detail::DeadlockAdapter<NoHandlers>>(static_cast<DeadlockLink&>(*this));
}

std::vector<Edge> DeadlockSite::edges() const {
  std::vector<Edge> edges = table_.edges();
  count_work(edges.size());
  return edges;
}

void DeadlockSite::transmit(SiteId to, MessageType type, Writer& draft) {
  count_work(1 + kDeposit + (draft.bytes().size() / kBytesInAStep));
  route(to, type + kTypes, draft.bytes());
}

void DeadlockSite::route(SiteId to, MessageType type, Bytes payload) {
  if (to < 0 || to >= count()) throw std::out_of_range(fmt::format("it named a process at site {}", to));
  if (to == self()) loopback_.push(type, payload);
  else outbox_->send(to, type, payload);
}

void DeadlockSite::dispatch(SiteId from, MessageType type, Bytes payload) {
  if (type < kTypes) return inbox_.open(type, payload, [&](const auto& message) { on(message); });
  outbox_->count_work(-kDeposit);
  method_->receive(from, type - kTypes, payload);
}

void DeadlockSite::settle() {
  // A probe may follow every wait without leaving this site, and come back.
  const auto most_rounds = static_cast<std::uint64_t>(1e6 + (16 * plan_->workload().locks));
  loopback_.drain(most_rounds, [this](MessageType type, Bytes payload) { dispatch(self(), type, payload); });
}

void DeadlockSite::record(LogEntry::Kind kind, const LockRequest& request) {
  const auto& [waiter, claim, of] = request;
  outbox_->record({kind, claim.mode, waiter.attempt.process, waiter.attempt.number, waiter.wait, claim.resource, of});
}

void DeadlockSite::on(const Request& request) {
  if (plan_->method->judges_conflicts) {
    const std::vector<Attempt> rivals = table_.rivals(request);
    if (!rivals.empty()) method_->on_conflict(request.waiter.attempt, rivals);
    for (const Attempt& reader : table_.passed_readers(request)) method_->on_conflict(reader, {request.waiter.attempt});
  }
  const LockTable::Effects effects = table_.request(request);
  if (effects.granted.empty()) record(LogEntry::Kind::queued, request);
  carry_out(effects);
}

void DeadlockSite::on(const Release& release) {
  record(LogEntry::Kind::released, {{release.attempt}, {release.resource}});
  carry_out(table_.release(release.attempt, release.resource));
}

void DeadlockSite::on(const Offer& offer) {
  const bool taken = table_.contested(offer.attempt, offer.resource);
  if (taken) on(Release{offer.attempt, offer.resource});
  send(offer.attempt.home, Answer{offer.attempt, offer.resource, taken});
}

void DeadlockSite::on(const Keep& keep) {
  record(LogEntry::Kind::kept, {{keep.attempt}, {keep.resource}});
  carry_out(table_.keep(keep.attempt, keep.resource));
}

/// Grants go first, so that nothing from the method overtakes one.
void DeadlockSite::carry_out(const LockTable::Effects& effects) {
  for (const LockRequest& request : effects.granted) {
    record(LogEntry::Kind::granted, request);
    send(request.waiter.attempt.home, Grant{request.waiter, request.claim});
  }
  for (const EdgeChange& change : effects.changes) method_->on_edges(change);
}

void DeadlockSite::preempt(const Attempt& victim) {
  // The oracle does not score a pre-emption as a phantom, so a detector could hide its mistakes behind one.
  if (plan_->method->detects()) throw std::logic_error("a detector must call abort(), not preempt()");
  send(victim.home, Preempt{victim});
  record(LogEntry::Kind::doomed, {{victim}, {}});
}

void DeadlockSite::save(Writer& writer) const {
  encode(writer, processes_);
  encode(writer, table_);
  method_->save(writer);
}

void DeadlockSite::load(Reader& reader) {
  decode(reader, processes_);
  decode(reader, table_);
  method_->load(reader);
  loopback_.clear();
}

std::vector<Field> DeadlockSite::state() const {
  const Workload& workload = plan_->workload();
  const auto listed = [&](const auto& resources) {
    std::vector<std::string> names;
    names.reserve(resources.size());
    for (const ResourceId resource : resources) names.push_back(workload.resource_name(resource));
    return describe(names);
  };
  std::vector<Field> fields;
  fields.reserve(processes_.size());
  for (const auto& [id, process] : processes_) {
    fields.push_back({workload.process_name(id),
                      fmt::format("{}, holds {}, lacks {}", describe(process.phase), listed(process.transaction.held),
                                  listed(process.transaction.pending))});
  }
  for (Field& field : method_->state()) fields.push_back(std::move(field));
  return fields;
}

}  // namespace dmebench::deadlock
