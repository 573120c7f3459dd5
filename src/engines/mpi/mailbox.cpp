#include "engines/mpi/mailbox.hpp"

#include <algorithm>

namespace dmebench::mpi {
namespace {

struct Announcement {
  Tag tag;
  std::uint32_t size;
};

}  // namespace

Mailbox::Mailbox(const Topology& topology, const Doorbells& bells)
    : topology_(&topology),
      bells_(&bells),
      // Enough for what gathers while a rank sleeps. A message that finds no receive costs MPI a copy and a search.
      slot_count_(std::min((2 * topology.size()) + 4, 256)),
      receives_(slot_count_),
      slots_(slot_count_ * kSlotBytes) {
  set_ringing(true);
  for (std::size_t slot = 0; slot < slot_count_; ++slot) {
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

void Mailbox::make_room() {
  constexpr std::size_t kLeastSpare = 8;
  drop_finished();
  parcels_.resize(std::max(parcels_.size(), (2 * unfinished_) + kLeastSpare));
}

Bytes Mailbox::send_large(SiteId to, Tag tag, Bytes body) {
  start_send(to, WireTag::of(tag, false, body.size()), bulk_, body);
  scratch_.reset();
  encode(scratch_, Announcement{tag, static_cast<std::uint32_t>(body.size())});
  return scratch_.bytes();
}

void Mailbox::hold_back(SiteId to, Tag tag, Bytes body) {
  held_.push_back({to, tag, {body.begin(), body.end()}});
  if (held_.size() % kMostUnfinished == 1) advance_sends();
}

void Mailbox::advance_sends() {
  drop_finished();
  for (; !held_.empty() && unfinished_ < kMostUnfinished; held_.pop_front()) {
    post(held_.front().to, held_.front().tag, held_.front().body);
  }
}

void Mailbox::drop_finished() {
  for (std::size_t index = unfinished_; index-- > 0;) {
    if (is_complete(parcels_[index].request) && index != --unfinished_)
      std::swap(parcels_[index], parcels_[unfinished_]);
  }
}

void Mailbox::flush() {
  spin_until([&] {
    advance_sends();
    return unfinished_ == 0;
  });
}

void Mailbox::restock() {
  for (; used_ > 0; --used_) MPI_Start(&receives_[next_ >= used_ ? next_ - used_ : next_ + slot_count_ - used_]);
}

std::size_t Mailbox::size_of(const MPI_Status& status) {
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  return size;
}

void Mailbox::expect_large(Letter announcement) {
  const auto announced = announcement.read<Announcement>();
  large_.from = announcement.from;
  large_.tag = announced.tag;
  large_.body.resize(announced.size);
  MPI_Irecv(large_.body.data(), static_cast<int>(announced.size), MPI_BYTE, topology_->rank_of(large_.from),
            MPI_ANY_TAG, bulk_.get(), &large_.request);
}

std::optional<Letter> Mailbox::receive_large() {
  if (!is_complete(large_.request)) return std::nullopt;
  return Letter{large_.from, large_.tag, large_.body};
}

}  // namespace dmebench::mpi
