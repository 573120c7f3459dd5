#pragma once

#include <mpi.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "dmebench/codec.hpp"
#include "engines/mpi/doorbells.hpp"
#include "engines/mpi/tag.hpp"
#include "engines/mpi/wait.hpp"

namespace dmebench::mpi {

struct Letter {
  SiteId from;
  Tag tag;
  Bytes body;

  template <class T>
  [[nodiscard]] T read() const {
    Reader reader(body);
    return decode<T>(reader);
  }
};

/// Point-to-point messages between sites, in order on each channel. No call blocks, and none allocates once warm.
class Mailbox : Pinned {
 public:
  /// Collective.
  Mailbox(const Topology& topology, const Doorbells& bells);
  ~Mailbox();

  /// Rings are for ranks that may be asleep. One that has a core of its own finds its mail sooner without.
  void set_ringing(bool ringing) { ringing_ = ringing && bells_->seats(topology_->self()); }

  void send(SiteId to, Tag tag, Bytes body) {
    if (unfinished_ >= kMostUnfinished) [[unlikely]] {
      return hold_back(to, tag, body);
    }
    post(to, tag, body);
  }
  template <class T>
  void send_value(SiteId to, Tag tag, const T& value) {
    scratch_.reset();
    encode(scratch_, value);
    send(to, tag, scratch_.bytes());
  }

  /// The next message, if one comes within that many polls. It is good until the next call.
  [[gnu::always_inline]] std::optional<Letter> receive(int polls = 1) {
    if (2 * used_ >= slot_count_) restock();
    if (large_.request != MPI_REQUEST_NULL) [[unlikely]] {
      return receive_large();
    }
    MPI_Status status;
    while (!is_complete(receives_[next_], &status)) {
      if (--polls == 0) return std::nullopt;
    }
    const std::byte* slot = &slots_[next_ * kSlotBytes];
    if (++next_ == slot_count_) next_ = 0;
    ++used_;
    const WireTag wire{status.MPI_TAG};
    if (wire.rung()) bells_->seat(topology_->self()).take();
    const Letter letter{topology_->site_of(status.MPI_SOURCE), wire.tag(),
                        Bytes(slot, wire.size() < WireTag::kLong ? wire.size() : size_of(status))};
    if (letter.tag == Tag::announcement) [[unlikely]] {
      expect_large(letter);
      return receive_large();
    }
    return letter;
  }
  /// Starts the used receives again. receive() does so when it must, but an idle moment is a better time.
  void restock();

  /// Says whether MPI may need more calls from this rank to finish a send or a large receive. It must not sleep till
  /// then.
  [[nodiscard]] bool busy() const { return unfinished_ > 0 || large_.request != MPI_REQUEST_NULL; }
  [[nodiscard]] std::uint64_t sent() const { return sent_; }
  void advance_sends();
  void flush();

 private:
  /// Not a power of two, so that the slots' first bytes do not compete for the same cache lines.
  static constexpr std::size_t kSlotBytes = 2048 - 64;
  /// With thousands of sends waiting for room, Open MPI all but stops, so the rest wait here.
  static constexpr std::size_t kMostUnfinished = 256;

  struct Parcel {
    Writer bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  struct HeldLetter {
    SiteId to;
    Tag tag;
    std::vector<std::byte> body;
  };
  struct LargeLetter {
    MPI_Request request = MPI_REQUEST_NULL;
    SiteId from = 0;
    Tag tag{};
    std::vector<std::byte> body;
  };

  void post(SiteId to, Tag tag, Bytes body) {
    if (body.size() > kSlotBytes) [[unlikely]] {
      body = send_large(to, std::exchange(tag, Tag::announcement), body);
    }
    const bool rings = ringing_ && bells_->seats(to);
    start_send(to, WireTag::of(tag, rings, body.size()), ordinary_, body);
    if (rings) {
      bells_->ring(to);
      if (is_complete(parcels_[unfinished_ - 1].request)) --unfinished_;  // so that this rank may sleep without a poll
    }
    ++sent_;
  }
  [[gnu::cold, gnu::noinline]] void hold_back(SiteId to, Tag tag, Bytes body);
  void drop_finished();
  void start_send(SiteId to, WireTag tag, const Communicator& communicator, Bytes body) {
    if (unfinished_ == parcels_.size()) make_room();
    Parcel& parcel = parcels_[unfinished_++];
    parcel.bytes.assign(body);
    MPI_Isend(parcel.bytes.data(), static_cast<int>(body.size()), MPI_BYTE, topology_->rank_of(to), tag.bits,
              communicator.get(), &parcel.request);
  }
  [[gnu::noinline]] void make_room();
  /// Returns its announcement.
  [[gnu::cold, gnu::noinline]] Bytes send_large(SiteId to, Tag tag, Bytes body);
  static std::size_t size_of(const MPI_Status& status);
  void expect_large(Letter announcement);
  std::optional<Letter> receive_large();

  const Topology* topology_;
  const Doorbells* bells_;
  bool ringing_ = false;
  Communicator ordinary_;
  Communicator bulk_;

  std::size_t slot_count_;
  /// Persistent receives, which MPI matches in the order that they were started.
  std::vector<MPI_Request> receives_;
  std::vector<std::byte> slots_;
  std::size_t next_ = 0;
  /// How many before `next_` wait to be started again.
  std::size_t used_ = 0;
  LargeLetter large_;

  /// The first `unfinished_` are not yet known to be sent. Testing one is a memory fence, which waits for the
  /// receiver's core to give its cache line up, so it is left to an idle moment.
  std::vector<Parcel> parcels_;
  std::size_t unfinished_ = 0;
  /// Oldest first. It is empty unless kMostUnfinished sends are unfinished.
  std::deque<HeldLetter> held_;
  std::uint64_t sent_ = 0;
  Writer scratch_;
};

}  // namespace dmebench::mpi
