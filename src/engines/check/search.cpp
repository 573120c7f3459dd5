#include "engines/check/search.hpp"

#include <algorithm>
#include <ctime>
#include <deque>
#include <ranges>

#include "engines/check/component_table.hpp"
#include "engines/check/state_store.hpp"
#include "os/interrupt.hpp"

namespace dmebench::check {
namespace {

/// A step out of the state that is being expanded.
struct Move {
  SiteId site = 0;
  bool delivers = false;
  bool optional = false;
  /// The action, or the message.
  std::uint32_t subject = 0;
  const ComponentTable::Transition* transition = nullptr;
  std::uint32_t hash = 0;
};

/// A state is each site's LocalId, and then each site's InboxId.
class Search {
 public:
  Search(CheckModel& model, const SearchOptions& options)
      : model_(&model),
        options_(options),
        sites_(model.sites()),
        components_(model, options.reorder),
        store_(width()) {}

  SearchResult run() {
    const std::clock_t began = std::clock();
    try {
      if (explore()) require_goals_in_reach();
    } catch (const std::bad_alloc&) {
      give_up("out of memory");
    }
    result_.states = store_.size();
    result_.cpu_seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    return std::move(result_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Node {
    StateId parent = 0;
    /// Pending goals that no known way meets.
    Flags unmet = 0;
    /// How many of `edges_` are this state's.
    std::uint32_t edges = 0;
  };

  [[nodiscard]] std::size_t width() const { return 2 * static_cast<std::size_t>(sites_); }
  [[nodiscard]] StateStore::State successor(std::size_t move) const { return {&successors_[move * width()], width()}; }

  /// Says whether every state was visited without a failure.
  bool explore() {
    constexpr StateId kBetweenBudgetChecks = 256;
    std::vector<std::uint32_t> initial(width(), ComponentTable::kEmptyInbox);
    for (SiteId site = 0; site < sites_; ++site) initial[site] = components_.current(site);
    store_.insert(initial, store_.hash(initial));
    nodes_.emplace_back();
    for (StateId state = 0; state < store_.size(); ++state) {
      if (state % kBetweenBudgetChecks == 0 && !within_budget()) return false;
      if (!visit(state)) return false;
    }
    return true;
  }

  bool visit(StateId state) {
    expand(state);
    const Judgement judgement = model_->judge(views_);
    result_.sightings |= judgement.sightings;
    if (!judgement.safe) return fail(Verdict::unsafe, state);

    std::uint32_t edges = 0;
    for (std::size_t index = 0; index < moves_.size(); ++index) {
      const Move& move = moves_[index];
      if (move.transition->failure) return fail_at(Verdict::failed, state, move);
      const auto [next, fresh] = store_.insert(successor(index), move.hash);
      if (fresh) nodes_.push_back({.parent = state});
      if (judgement.pending != 0 && !move.optional) {
        edges_.push_back(next);
        ++edges;
      }
    }
    Node& node = nodes_[state];
    node.unmet = judgement.pending;
    node.edges = edges;
    return judgement.pending == 0 || edges > 0 || fail(Verdict::deadlock, state);
  }

  /// Fills `views_`, `moves_` and `successors_`.
  void expand(StateId id) {
    const StateStore::State state = store_[id];
    moves_.clear();
    views_.resize(sites_);
    for (SiteId site = 0; site < sites_; ++site) views_[site] = components_.facts(state[site]).view;
    for (SiteId site = 0; site < sites_; ++site) {
      const LocalId local = state[site];
      const InboxId inbox = state[sites_ + site];
      const LocalFacts& facts = components_.facts(local);
      for (const auto [code, optional] : facts.actions) {
        if (!model_->allows(views_, site, code)) continue;
        moves_.emplace_back() = {site, false, optional, code, &components_.after_action(local, code)};
        add_successor(state, inbox);
      }
      if (inbox == ComponentTable::kEmptyInbox || !facts.receives) continue;
      for (const auto [message, rest] : components_.deliveries(inbox)) {
        moves_.emplace_back() = {site, true, false, message, &components_.after_message(local, message)};
        add_successor(state, rest);
      }
    }
  }

  /// Where the last of `moves_` leads.
  void add_successor(StateStore::State state, InboxId own_inbox) {
    Move& move = moves_.back();
    const std::size_t offset = (moves_.size() - 1) * width();
    if (successors_.size() < offset + width()) successors_.resize(offset + width());
    const std::span next(&successors_[offset], width());
    std::ranges::copy(state, next.begin());
    next[move.site] = move.transition->next;
    next[sites_ + move.site] =
        !move.delivers && components_.facts(next[move.site]).crashed ? ComponentTable::kEmptyInbox : own_inbox;
    for (const auto [to, message] : move.transition->sends) {
      if (!components_.facts(next[to]).crashed)
        next[sites_ + to] = components_.with_message(next[sites_ + to], message);
    }
    move.hash = store_.hash(next);
    store_.prefetch(move.hash);
  }

  /// A goal is in reach of a state if it is in reach of a successor. Most edges lead to later states, so a few
  /// backward sweeps settle it.
  void require_goals_in_reach() {
    for (bool changed = true; changed;) {
      if (!within_budget()) return;
      changed = false;
      auto edge = edges_.crbegin();
      for (Node& node : std::views::reverse(nodes_)) {
        const Flags before = node.unmet;
        const auto end = edge + node.edges;
        for (; edge != end && node.unmet != 0; ++edge) node.unmet &= nodes_[*edge].unmet;
        edge = end;
        changed = changed || node.unmet != before;
      }
    }
    const auto doomed = std::ranges::find_if(nodes_, [](const Node& node) { return node.unmet != 0; });
    if (doomed != nodes_.end()) fail(Verdict::stuck, static_cast<StateId>(doomed - nodes_.begin()));
  }

  bool within_budget() {
    const std::size_t bytes =
        store_.bytes() + components_.bytes() + (nodes_.size() * sizeof(Node)) + (edges_.size() * sizeof(StateId));
    if (os::interrupted()) return give_up("interrupted");
    if (Clock::now() - began_ > options_.time_budget) return give_up("out of time");
    if (static_cast<double>(bytes) > options_.memory_budget) return give_up("out of memory");
    return store_.size() < StateStore::kCapacity || give_up("too many states to number");
  }

  // These three return false, for "do not go on".
  bool give_up(const char* reason) {
    result_.verdict = Verdict::incomplete;
    result_.reason = reason;
    return false;
  }

  bool fail(Verdict verdict, StateId state) {
    result_.verdict = verdict;
    result_.unmet = nodes_[state].unmet;
    for (; state != 0; state = nodes_[state].parent) {
      expand(nodes_[state].parent);
      std::size_t index = 0;
      while (!std::ranges::equal(successor(index), store_[state])) ++index;
      result_.counterexample.push_back(step_of(moves_[index]));
    }
    std::ranges::reverse(result_.counterexample);
    return false;
  }

  bool fail_at(Verdict verdict, StateId state, Move last) {
    fail(verdict, state);
    result_.counterexample.push_back(step_of(last));
    result_.reason = last.transition->failure.value_or("");
    return false;
  }

  [[nodiscard]] Step step_of(const Move& move) const {
    if (!move.delivers) return {.site = move.site, .action = move.subject};
    const ComponentTable::Message& message = components_.message(move.subject);
    return {.site = move.site, .from = message.from, .message = message.bytes};
  }

  CheckModel* model_;
  SearchOptions options_;
  SiteId sites_;
  Clock::time_point began_ = Clock::now();
  ComponentTable components_;
  StateStore store_;
  std::deque<Node> nodes_;
  /// The steps that are not optional, out of the states that have a pending goal, in the order of those states.
  std::deque<StateId> edges_;
  SearchResult result_;

  std::vector<View> views_;
  std::vector<Move> moves_;
  std::vector<std::uint32_t> successors_;
};

}  // namespace

SearchResult search(CheckModel& model, const SearchOptions& options) { return Search(model, options).run(); }

}  // namespace dmebench::check
