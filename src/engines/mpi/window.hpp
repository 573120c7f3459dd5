#pragma once

#include <mpi.h>

#include <string>

#include "dmebench/remote_memory.hpp"
#include "engines/mpi/topology.hpp"

namespace dmebench::mpi {

class Window final : public RemoteMemory {
 public:
  /// Collective.
  Window(const World& world, const Topology& topology);
  ~Window() override;

  /// Why there is no window. Empty if there is one.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

  void begin_run(SiteId sites);
  void end_run();

  void lock(SiteId site) override;
  void unlock(SiteId site) override;
  void open_all() override;
  Word load(SiteId site, int word) override;
  Word exchange(SiteId site, int word, Word value) override;
  Word compare_exchange(SiteId site, int word, Word expected, Word value) override;
  void pause() override;
  void read_protected(std::span<std::byte> data) override;
  void write_protected(Bytes data) override;

 private:
  void share(SiteId site);
  Word fetch_and(MPI_Op operation, SiteId site, int word, Word value);

  const Topology* topology_;
  MPI_Win window_ = MPI_WIN_NULL;
  std::string trouble_;
  SiteId sites_ = 0;
  bool open_ = false;
  bool crowded_ = false;
};

}  // namespace dmebench::mpi
