// One token goes round the sites for ever. A site enters at most once each time that it passes.
#include "dmebench/mutex.hpp"
#include "recovering.hpp"

namespace dmebench {
namespace {

struct TokenRing {
  struct Token {};
  using Site = Protocol<Token>;

  bool waiting = false;

  void start(Site& site) {
    if (site.count() > 1 && site.self() == site.setup().token_site) on(site, site.self(), Token{});
  }
  void request(Site& site) {
    if (site.count() == 1) site.enter();  // a lone site keeps the token
    else waiting = true;
  }
  void on(Site& site, SiteId /*from*/, Token /*token*/) {
    if (std::exchange(waiting, false)) site.enter();
    else pass(site);
  }
  static void release(Site& site) {
    if (site.count() > 1) pass(site);
  }
  static void pass(Site& site) { site.send(site.self() + 1 == site.count() ? 0 : site.self() + 1, Token{}); }

  static Awaited awaiting(const Site& site) { return {"Token", {(site.self() + site.count() - 1) % site.count()}}; }

  /// At low load the cost depends on how long the token idles, and has no bound.
  static Prediction predict(const Demand& demand) {
    if (demand.setup.sites == 1) return 0;
    if (demand.load == LoadKind::low) return std::nullopt;
    return demand.sites() / demand.askers();
  }
};

const MutexInfo kInfo{
    .name = "token-ring",
    .kind = MutexClass::token,
    .credit = "Le Lann 1977",
    .restless = true,
    .messages_low = "unbounded",
    .messages_high = "1",
    .sync_delay = "T",
    .predict = TokenRing::predict,
};
const bool kRegistered = register_mutex<TokenRing>(kInfo);
// The ring closes round the live sites, and the lowest of them starts a new token.
const bool kRecoveringFormRegistered = register_recovering<TokenRing>(kInfo);

}  // namespace
}  // namespace dmebench
