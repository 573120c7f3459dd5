# Left to itself, CMake takes the first mpiexec on the PATH, which may be another MPI's than the compiler's.
if(MPI_CXX_COMPILER)
  find_program(mpi_compiler NAMES "${MPI_CXX_COMPILER}" NO_CACHE)
  cmake_path(GET mpi_compiler PARENT_PATH mpi_programs)
  cmake_path(GET mpi_compiler EXTENSION mpi_suffix)  # as in Debian's mpicxx.mpich
  find_program(MPIEXEC_EXECUTABLE NAMES "mpiexec${mpi_suffix}" "mpirun${mpi_suffix}" PATHS "${mpi_programs}"
               NO_DEFAULT_PATH)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 REQUIRED COMPONENTS CXX)

# A process loads one hwloc, so it must be MPI's own if MPI brings one.
cmake_path(GET MPI_CXX_COMPILER PARENT_PATH mpi_programs)
cmake_path(GET mpi_programs PARENT_PATH mpi_prefix)
find_path(HWLOC_INCLUDE_DIR hwloc.h HINTS "${mpi_prefix}/include" REQUIRED)
find_library(HWLOC_LIBRARY hwloc HINTS "${mpi_prefix}/lib" REQUIRED)

find_package(Boost 1.81 CONFIG REQUIRED)
find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus REQUIRED)
