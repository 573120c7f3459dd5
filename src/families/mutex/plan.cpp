#include "families/mutex/plan.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::mutex {

LoadSpec LoadSpec::parse(std::string_view text) {
  constexpr double kLeastRate = 1e-3;
  constexpr double kGreatestRate = 1e9;
  if (to_number(text)) throw InputError("--load: '{}' has no unit: write {}/s", text, text);
  if (!text.ends_with("/s")) {
    return {parse_choice(text, "--load", {"low", "high", "a rate such as 2000/s"}) == 0 ? LoadKind::low
                                                                                        : LoadKind::high};
  }
  const double rate = to_number(text.substr(0, text.size() - 2)).value_or(0);
  if (rate < kLeastRate || rate > kGreatestRate) {
    throw InputError("--load: '{}' is not a rate from {}/s to {}/s", text, kLeastRate, kGreatestRate);
  }
  return {LoadKind::poisson, rate};
}

std::string LoadSpec::name() const { return kind == LoadKind::poisson ? fmt::format("{}/s", rate) : describe(kind); }

}  // namespace dmebench::mutex
