#include "engines/mpi/world.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include <array>
#include <numeric>

#include "base/text.hpp"
#include "engines/mpi/launcher.hpp"
#include "engines/mpi/wait.hpp"

namespace dmebench::mpi {
namespace {

/// MPI_T cannot change this setting once MPI has started.
auto yield_setter() {
  static void* const kSetter = dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
  return reinterpret_cast<bool (*)(bool)>(kSetter);
}

}  // namespace

World::World() {
  const Launch launch = current_launch().value_or(Launch{});
  const auto refusal = [&] {
    return InputError(
        "the launcher started {} separate one-rank jobs; give srun --mpi=pmix (Open MPI) or --mpi=pmi2 (MPICH), or use "
        "{}, the launcher of the MPI that dmebench was built with",
        launch.size, own_launcher());
  };
#ifdef OPEN_MPI
  if (!launch.connected) throw refusal();  // version 4 would abort in MPI_Init, with a page of advice for each rank
#endif
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  if (size_ == 1 && (launch.size > 1 || launch.rank > 0)) {
    MPI_Finalize();
    throw refusal();
  }
}

World::~World() { MPI_Finalize(); }

std::vector<std::string> World::exchange(const std::string& mine) const {
  const auto length = static_cast<int>(mine.size());
  std::vector<int> lengths(size_);
  MPI_Request request{};
  MPI_Iallgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
  await(request);

  std::vector<int> starts(size_);
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string all(starts.back() + lengths.back(), '\0');
  if (!all.empty()) {
    MPI_Iallgatherv(mine.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(), MPI_CHAR, MPI_COMM_WORLD,
                    &request);
    await(request);
  }
  std::vector<std::string> texts(size_);
  for (int rank = 0; rank < size_; ++rank) texts[rank] = all.substr(starts[rank], lengths[rank]);
  return texts;
}

void World::agree(const std::string& error) const {
  const std::vector<std::string> errors = exchange(error);
  for (int rank = 0; rank < size_; ++rank) {
    if (!errors[rank].empty())
      throw InputError("{}{}", rank == 0 ? "" : fmt::format("at rank {}: ", rank), errors[rank]);
  }
}

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  // What follows the name and version can hold the paths of the machine that built it.
  std::string name;
  for (const std::string& word : split(split(text.data(), ",\n").front(), " \t"))
    name += (name.empty() ? "" : " ") + word;
  return name;
}

void let_mpi_yield(bool yields) {
  if (mpi_can_yield()) yield_setter()(yields);
}

bool mpi_can_yield() { return yield_setter() != nullptr; }

}  // namespace dmebench::mpi
