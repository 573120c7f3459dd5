#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "dmebench/codec.hpp"
#include "engines/mpi/doorbells.hpp"
#include "engines/mpi/tag.hpp"
#include "engines/mpi/wait.hpp"

namespace dmebench {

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
class Mailbox {
 public:
  /// Collective.
  Mailbox(const Topology& topology, const Doorbells& bells);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  /// Rings are for ranks that may be asleep. One that has a core of its own finds its mail sooner without.
  void set_ringing(bool ringing) { ringing_ = ringing; }

  void send(SiteId to, Tag tag, Bytes body, Bytes trailer = {});
  template <class T>
  void send_value(SiteId to, Tag tag, const T& value) {
    scratch_.reset();
    encode(scratch_, value);
    send(to, tag, scratch_.bytes());
  }

  /// The next message, if one has come. It is good until the next call.
  std::optional<Letter> receive();
  /// Starts the used receives again. receive() does so when it must, but an idle moment is a better time.
  void restock();

  /// Says whether MPI needs more calls from this rank to finish a send or a large receive. It must not sleep till then.
  [[nodiscard]] bool busy() const { return unfinished_ > 0 || large_.request != MPI_REQUEST_NULL; }
  [[nodiscard]] std::uint64_t sent() const { return sent_; }
  void advance_sends();
  void flush();

 private:
  struct Parcel {
    Writer bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  struct LargeLetter {
    MPI_Request request = MPI_REQUEST_NULL;
    SiteId from = 0;
    Tag tag{};
    std::vector<std::byte> body;
  };

  void start_send(int rank, int tag, MPI_Comm communicator, Bytes body, Bytes trailer);
  std::optional<Letter> receive_large();

  const Topology* topology_;
  const Doorbells* bells_;
  bool ringing_ = true;
  Communicator ordinary_;
  Communicator bulk_;

  /// Persistent receives, which MPI matches in the order that they were started.
  std::vector<MPI_Request> receives_;
  std::vector<std::byte> slots_;
  std::size_t next_ = 0;
  /// How many before `next_` wait to be started again.
  std::size_t used_ = 0;
  LargeLetter large_;

  /// The first `unfinished_` are still being sent.
  std::vector<Parcel> parcels_;
  std::size_t unfinished_ = 0;
  std::uint64_t sent_ = 0;
  Writer scratch_;
};

}  // namespace dmebench
