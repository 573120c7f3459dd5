// A request follows `last` pointers to the latest requester, and turns each of them towards itself.
#include "dmebench/mutex.hpp"

namespace dmebench {
namespace {

struct NaimiTrehel {
  struct Request {
    SiteId origin;
  };
  struct Token {};
  using Site = Protocol<Request, Token>;

  std::optional<SiteId> last;  // none at the latest requester
  std::optional<SiteId> next;  // who gets the token after this site
  bool claiming = false;       // from request() until release()

  void init(const Site& site) {
    if (site.self() != site.setup().token_site) last = site.setup().token_site;
  }

  void request(Site& site) {
    claiming = true;
    if (last) site.send(*last, Request{site.self()});
    else site.enter();  // an idle site with no `last` has the token
    last.reset();
  }
  void on(Site& site, SiteId /*from*/, Request request) {
    if (last) site.send(*last, request);
    else if (claiming) next = request.origin;
    else site.send(request.origin, Token{});
    last = request.origin;
  }
  static void on(Site& site, SiteId /*from*/, Token /*token*/) { site.enter(); }
  void release(Site& site) {
    claiming = false;
    if (next) site.send(*next, Token{});
    next.reset();
  }

  static Awaited awaiting(const Site& /*site*/) { return {"Token", {}}; }
};

/// At low load, the harmonic number of one less than the requesters.
Prediction predict(const Demand& demand) {
  if (demand.load == LoadKind::high && demand.requesters.size() > 1) return std::nullopt;
  double harmonic = 0;
  for (std::size_t term = 1; term < demand.requesters.size(); ++term) harmonic += 1 / static_cast<double>(term);
  return harmonic;
}

const bool kRegistered = register_mutex<NaimiTrehel>({
    .name = "naimi-trehel",
    .kind = MutexClass::token,
    .credit = "Naimi and Trehel 1987",
    .adapts = true,
    .messages_low = "ln N",
    .messages_high = "about 4",
    .sync_delay = "T",
    .predict = predict,
});

}  // namespace
}  // namespace dmebench
