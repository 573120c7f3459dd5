// What the exhaustive search needs to know of a system of sites. It names no algorithm and no property.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dmebench/codec.hpp"
#include "dmebench/types.hpp"

namespace dmebench::check {

using MessageBytes = std::vector<std::byte>;

/// A message to another site. What a site sends to itself is the model's own business.
struct Outgoing {
  SiteId to = 0;
  MessageBytes bytes;
};

/// Something that a site does of its own accord.
struct Action {
  /// The model gives it a meaning.
  std::uint32_t code = 0;
  /// It may never happen, as with a request or a crash, so no goal may depend on it.
  bool optional = false;
};

/// What the properties need of one site's state: packed bits, or an index into a table that the model keeps.
using View = std::uint64_t;
/// By site.
using Views = std::span<const View>;

struct LocalFacts {
  View view = 0;
  std::vector<Action> actions;
  /// While this is false, messages to the site stay in flight.
  bool receives = true;
  /// Messages to the site are lost, even those already in flight.
  bool crashed = false;
};

/// One bit for each goal or sighting. The model gives the bits their meanings.
using Flags = std::uint32_t;

struct Judgement {
  bool safe = true;
  /// Goals not yet met. Each must be able to clear by deliveries and by actions that are not optional.
  Flags pending = 0;
  /// Things worth knowing to be possible. The search reports their union.
  Flags sightings = 0;
};

/// The model holds one live copy of each site, which starts in its initial state. The search remembers what each
/// step did, so a step may depend on nothing but the site's saved state and the action or message.
class CheckModel : Pinned {
 public:
  virtual ~CheckModel() = default;

  [[nodiscard]] virtual SiteId sites() const = 0;

  /// Equal bytes are equal states.
  virtual void save(SiteId site, Writer& writer) const = 0;
  virtual void load(SiteId site, Reader& reader) = 0;
  /// Called once for each distinct state of a site, while the live copy is in it.
  virtual LocalFacts facts(SiteId site) = 0;

  /// Each returns what the site sent, in order. An exception ends the search with the verdict `failed`.
  virtual std::vector<Outgoing> act(SiteId site, std::uint32_t action) = 0;
  virtual std::vector<Outgoing> deliver(SiteId site, SiteId from, Bytes message) = 0;

  // These two see the whole system. They run for every state or step, so they must be quick.
  [[nodiscard]] virtual Judgement judge(Views views) const = 0;
  /// For an action that depends on other sites, such as suspecting one that has crashed.
  [[nodiscard]] virtual bool allows(Views /*views*/, SiteId /*site*/, std::uint32_t /*action*/) const { return true; }
};

}  // namespace dmebench::check
