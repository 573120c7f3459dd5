#include "engines/mpi/mailbox.hpp"

#include <algorithm>

namespace dmebench {
namespace {

/// Not a power of two, so that the slots' first bytes do not compete for the same cache lines.
constexpr std::size_t kSlotBytes = 2048 - 64;
/// Set in a tag when the sender has rung the receiver's doorbell.
constexpr int kRung = 1 << 8;

struct Announcement {
  Tag tag;
  std::uint32_t size;
};

}  // namespace

Mailbox::Mailbox(const Topology& topology, const Doorbells& bells)
    : topology_(&topology),
      bells_(&bells),
      // Enough for what gathers while a rank sleeps. A message that finds no receive costs MPI a copy and a search.
      receives_(std::min((2 * topology.size()) + 4, 256)),
      slots_(receives_.size() * kSlotBytes) {
  for (std::size_t slot = 0; slot < receives_.size(); ++slot) {
    MPI_Recv_init(&slots_[slot * kSlotBytes], kSlotBytes, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, ordinary_.get(),
                  &receives_[slot]);
    MPI_Start(&receives_[slot]);
  }
}

Mailbox::~Mailbox() {
  flush();
  restock();
  for (MPI_Request& receive : receives_) {
    MPI_Cancel(&receive);
    await(receive);
    MPI_Request_free(&receive);
  }
}

void Mailbox::send(SiteId to, Tag tag, Bytes body, Bytes trailer) {
  const int rank = topology_->rank_of(to);
  const bool rings = ringing_ && bells_->seats(to) && bells_->seats(topology_->self());
  const int ring_bit = rings ? kRung : 0;
  if (const std::size_t size = body.size() + trailer.size(); size <= kSlotBytes) {
    start_send(rank, static_cast<int>(tag) | ring_bit, ordinary_.get(), body, trailer);
  } else {
    start_send(rank, static_cast<int>(tag), bulk_.get(), body, trailer);
    scratch_.reset();
    encode(scratch_, Announcement{tag, static_cast<std::uint32_t>(size)});
    start_send(rank, static_cast<int>(Tag::announcement) | ring_bit, ordinary_.get(), scratch_.bytes(), {});
  }
  if (rings) bells_->ring(to);
  ++sent_;
}

void Mailbox::start_send(int rank, int tag, MPI_Comm communicator, Bytes body, Bytes trailer) {
  if (unfinished_ == parcels_.size()) parcels_.emplace_back();
  Parcel& parcel = parcels_[unfinished_];
  parcel.bytes.reset();
  parcel.bytes.append(body.data(), body.size());
  parcel.bytes.append(trailer.data(), trailer.size());
  MPI_Isend(parcel.bytes.data(), static_cast<int>(parcel.bytes.bytes().size()), MPI_BYTE, rank, tag, communicator,
            &parcel.request);
  if (!is_complete(parcel.request)) ++unfinished_;
}

void Mailbox::advance_sends() {
  for (std::size_t index = unfinished_; index-- > 0;) {
    if (is_complete(parcels_[index].request)) std::swap(parcels_[index], parcels_[--unfinished_]);
  }
}

void Mailbox::flush() {
  spin_until([&] {
    advance_sends();
    return unfinished_ == 0;
  });
}

void Mailbox::restock() {
  for (; used_ > 0; --used_) MPI_Start(&receives_[next_ >= used_ ? next_ - used_ : next_ + receives_.size() - used_]);
}

std::optional<Letter> Mailbox::receive() {
  if (2 * used_ >= receives_.size()) restock();
  if (large_.request != MPI_REQUEST_NULL) return receive_large();

  MPI_Status status;
  if (!is_complete(receives_[next_], &status)) return std::nullopt;
  const std::size_t slot = std::exchange(next_, next_ + 1 == receives_.size() ? 0 : next_ + 1);
  ++used_;
  if ((status.MPI_TAG & kRung) != 0) {
    std::atomic<std::uint32_t>& taken = bells_->seat(topology_->self()).taken;
    taken.store(taken.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  const Letter letter{topology_->site_of(status.MPI_SOURCE), static_cast<Tag>(status.MPI_TAG & ~kRung),
                      Bytes(&slots_[slot * kSlotBytes], size)};
  if (letter.tag != Tag::announcement) return letter;

  const auto announced = letter.read<Announcement>();
  large_.from = letter.from;
  large_.tag = announced.tag;
  large_.body.resize(announced.size);
  MPI_Irecv(large_.body.data(), static_cast<int>(announced.size), MPI_BYTE, status.MPI_SOURCE, MPI_ANY_TAG, bulk_.get(),
            &large_.request);
  return receive_large();
}

std::optional<Letter> Mailbox::receive_large() {
  if (!is_complete(large_.request)) return std::nullopt;
  return Letter{large_.from, large_.tag, large_.body};
}

}  // namespace dmebench
