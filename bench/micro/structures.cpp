#include <benchmark/benchmark.h>

#include "dmebench/codec.hpp"
#include "dmebench/site_queue.hpp"
#include "engines/check/state_store.hpp"
#include "experiment/message_queue.hpp"

namespace dmebench::bench {
namespace {

/// Shaped like Suzuki and Kasami's token, the largest message of any algorithm.
struct Token {
  std::vector<std::uint64_t> served;
  SiteQueue queue;
};

void codec_round_trip(benchmark::State& state) {
  Token token{std::vector<std::uint64_t>(state.range(0))};
  for (SiteId site = 0; site < state.range(0); ++site) token.queue.push_back(site);
  Writer writer;
  while (state.KeepRunning()) {
    writer.reset();
    encode(writer, token);
    Reader reader(writer.bytes());
    decode(reader, token);
    benchmark::DoNotOptimize(token);
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(writer.bytes()));
}
BENCHMARK(codec_round_trip)->ArgName("sites")->Arg(2)->Arg(64)->Arg(4096);

/// The hold model: each message that is taken out sends another.
void event_queue(benchmark::State& state) {
  const std::array<std::byte, 40> body{};
  Random random;
  MessageQueue queue;
  const auto send_after = [&](Duration now) {
    queue.push({now + Duration(1000 + random.below(state.range(1) + 1)), 0, 1, Traffic::protocol}, body);
  };
  for (std::int64_t message = 0; message < state.range(0); ++message) send_after({});
  while (state.KeepRunning()) queue.pop([&](const auto& envelope, Bytes /*body*/) { send_after(envelope.due); });
}
BENCHMARK(event_queue)->ArgNames({"in_flight", "jitter_ns"})->ArgsProduct({{16, 65536}, {0, 1000}});

/// Each state is offered four times, as a search finds most states again.
void state_store(benchmark::State& state) {
  constexpr std::int64_t kOffers = 4;
  std::array<std::uint32_t, 8> words{};
  while (state.KeepRunningBatch(kOffers * state.range(0))) {
    check::StateStore store(words.size());
    for (std::int64_t offer = 0; offer < kOffers * state.range(0); ++offer) {
      words[0] = static_cast<std::uint32_t>(offer % state.range(0));
      benchmark::DoNotOptimize(store.insert(words, store.hash(words)));
    }
    if (store.size() != state.range(0)) state.SkipWithError("a state was lost or doubled");
  }
}
BENCHMARK(state_store)->ArgName("states")->Arg(1 << 10)->Arg(1 << 20);

}  // namespace
}  // namespace dmebench::bench
