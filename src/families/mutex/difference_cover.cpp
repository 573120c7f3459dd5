#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/random.hpp"
#include "families/mutex/layout.hpp"

namespace dmebench::mutex {
namespace {

using Cover = std::vector<SiteId>;

/// The field of `order` elements, each written as its polynomial's digits in base `prime`.
class FiniteField {
 public:
  FiniteField(int prime, int order) : prime_(prime), order_(order), logarithm_(order) {
    for (int overflow = 1; !generates(overflow); ++overflow) {
    }
  }

  [[nodiscard]] int add(int left, int right) const {
    int sum = 0;
    for (int place = 1; place < order_; place *= prime_) sum += ((left / place) + (right / place)) % prime_ * place;
    return sum;
  }
  [[nodiscard]] int multiply(int left, int right) const {
    return left == 0 || right == 0 ? 0 : powers_[(logarithm_[left] + logarithm_[right]) % (order_ - 1)];
  }

 private:
  /// Says whether the powers of x reach every element, if x to the field's degree is `overflow`.
  bool generates(int overflow) {
    powers_.clear();
    for (int power = 1; power != 0 && std::ssize(powers_) < order_;) {
      logarithm_[power] = static_cast<int>(powers_.size());
      powers_.push_back(power);
      const int carried = power * prime_ / order_;
      power = power * prime_ % order_;
      for (int count = 0; count < carried; ++count) power = add(power, overflow);
      if (power == 1) return std::ssize(powers_) == order_ - 1;
    }
    return false;
  }

  int prime_;
  int order_;
  std::vector<int> logarithm_;
  std::vector<int> powers_;
};

bool covers(const Cover& offsets, SiteId sites) {
  std::vector<bool> seen(sites);
  for (const SiteId left : offsets) {
    for (const SiteId right : offsets) seen[(left - right + sites) % sites] = true;
  }
  return std::ranges::find(seen, false) == seen.end();
}

/// Singer's set for q^2 + q + 1 sites, q a prime power: the zeros of a third-order recurrence of full period.
std::optional<Cover> projective_plane(SiteId sites) {
  const auto order = static_cast<int>(std::sqrt(sites));
  if (order < 2 || (order * order) + order + 1 != sites) return std::nullopt;
  int prime = 2;
  while (order % prime != 0) ++prime;
  int power = prime;
  while (power < order) power *= prime;
  if (power != order) return std::nullopt;

  const FiniteField field(prime, order);
  for (Random random;;) {  // about one recurrence in five serves
    std::array<int, 3> weights{};
    for (int& weight : weights) weight = static_cast<int>(random.below(order));
    std::array<int, 3> terms{0, 0, 1};
    Cover zeros;
    for (SiteId index = 0; index < sites && std::ssize(zeros) <= order + 1; ++index) {
      if (terms[0] == 0) zeros.push_back(index);
      int next = 0;
      for (std::size_t lag = 0; lag < 3; ++lag) next = field.add(next, field.multiply(weights[lag], terms[lag]));
      terms = {terms[1], terms[2], next};
    }
    if (std::ssize(zeros) == order + 1 && covers(zeros, sites)) return zeros;
  }
}

/// The shortest Wichmann ruler that measures every distance up to half the sites: about sqrt(1.5 N) marks.
Cover ruler(SiteId sites) {
  Cover best;
  for (SiteId r = 0; r == 0 || 4 * r * r <= sites; ++r) {
    const SiteId bare_length = (4 * r * (r + 2)) + 3;
    const SiteId s = std::max(0, ((sites / 2) - bare_length + (4 * r) + 2) / ((4 * r) + 3));
    if (!best.empty() && (4 * r) + s + 3 >= std::ssize(best)) continue;
    best = {0};
    const std::array<std::pair<SiteId, SiteId>, 6> gaps{
        {{1, r}, {r + 1, 1}, {(2 * r) + 1, r}, {(4 * r) + 3, s}, {(2 * r) + 2, r + 1}, {1, r}}};
    for (const auto& [gap, count] : gaps) {
      for (SiteId mark = 0; mark < count; ++mark) best.push_back(best.back() + gap);
    }
  }
  return best;
}

/// Depth-first search for a cover of a given size, within a fixed number of steps.
class CoverSearch {
 public:
  CoverSearch(SiteId sites, SiteId size) : sites_(sites), size_(size), hits_((sites / 2) + 1), missing_(sites / 2) {}

  std::optional<Cover> run() { return place(1) ? std::optional(offsets_) : std::nullopt; }

 private:
  bool place(SiteId offset) {
    count(offset, +1);
    offsets_.push_back(offset);
    const auto placed = static_cast<SiteId>(offsets_.size());
    const SiteId pairs_to_come = ((size_ * (size_ - 1)) - (placed * (placed - 1))) / 2;
    if (missing_ == 0) return true;
    for (SiteId next = offset + 1; missing_ <= pairs_to_come && next < sites_ && --steps_left_ > 0; ++next) {
      if (place(next)) return true;
    }
    offsets_.pop_back();
    count(offset, -1);
    return false;
  }
  void count(SiteId offset, int change) {
    for (const SiteId earlier : offsets_) {
      int& hits = hits_[std::min(offset - earlier, sites_ - offset + earlier)];
      missing_ += (hits + change == 0 ? 1 : 0) - (hits == 0 ? 1 : 0);
      hits += change;
    }
  }

  SiteId sites_;
  SiteId size_;
  std::vector<int> hits_;
  SiteId missing_;
  Cover offsets_{0};
  int steps_left_ = 1'000'000;
};

}  // namespace

std::vector<SiteId> difference_cover(SiteId sites) {
  constexpr SiteId kLargestSearched = 72;
  if (sites == 1) return {0};
  if (sites <= 3) return {0, 1};
  if (const auto plane = projective_plane(sites)) return *plane;
  Cover cover = ruler(sites);
  while (sites <= kLargestSearched) {
    const auto smaller = CoverSearch(sites, static_cast<SiteId>(cover.size()) - 1).run();
    if (!smaller) break;
    cover = *smaller;
  }
  return cover;
}

}  // namespace dmebench::mutex
