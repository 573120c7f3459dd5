#include "membership.hpp"

#include <numeric>

namespace dmebench {

std::optional<Setup> arrange_majority(SiteId sites, const std::vector<SiteId>& live) {
  if (2 * std::ssize(live) <= sites) return std::nullopt;
  return Setup{.sites = static_cast<SiteId>(live.size())};
}

void Membership::init(SiteId sites) {
  latest.members.resize(sites);
  std::iota(latest.members.begin(), latest.members.end(), 0);
  proposal = latest;
}

void Membership::on(Site& site, SiteId from, const Propose& propose) {
  if (propose.generation < latest.generation) {
    site.send(from, Outdated{latest.generation});
    return;
  }
  latest = propose;
  installed = false;
  owes_accept = true;
  broken = false;
  told.reset();
}

void Membership::on(Site& site, SiteId from, Accept accept) {
  if (accept.generation != proposal.generation || !unaccepted.erase(from) || !unaccepted.empty()) return;
  for (const SiteId member : proposal.members) site.send(member, Install{proposal.generation});
}

void Membership::on(Site& /*site*/, SiteId /*from*/, Install install) {
  if (install.generation == latest.generation) installed = true;
}

void Membership::on(Site& /*site*/, SiteId /*from*/, Outdated outdated) {
  least_wanted = std::max(least_wanted, outdated.generation + 1);
}

void Membership::review(Site& site, bool executing, Arrange arrange) {
  const auto sites = static_cast<std::uint32_t>(site.count());
  const auto proposer = static_cast<SiteId>(latest.generation % sites);
  if (!executing && std::exchange(owes_accept, false)) site.send(proposer, Accept{latest.generation});

  SiteId leader = 0;
  while (suspected.contains(leader)) ++leader;
  if ((broken || proposer != leader) && std::exchange(told, leader) != leader) {
    site.send(leader, Outdated{latest.generation});
  }
  if (leader != site.self()) return;

  const auto is_suspected = [&](SiteId member) { return suspected.contains(member); };
  const bool members_are_the_trusted = std::ssize(proposal.members) + suspected.size() == site.count() &&
                                       (suspected.empty() || std::ranges::none_of(proposal.members, is_suspected));
  if (members_are_the_trusted && proposal.generation >= least_wanted) return;

  std::vector<SiteId> trusted;
  for (SiteId peer = 0; peer < site.count(); ++peer) {
    if (!is_suspected(peer)) trusted.push_back(peer);
  }
  if (!arrange(site.count(), trusted)) return;
  const std::uint32_t round = (std::max({least_wanted, proposal.generation, latest.generation}) / sites) + 1;
  proposal = {(round * sites) + site.self(), std::move(trusted)};
  unaccepted.clear();
  for (const SiteId member : proposal.members) {
    unaccepted.insert(member);
    site.send(member, proposal);
  }
}

}  // namespace dmebench
