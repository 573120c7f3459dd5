# Fails if a file of FOLDER includes a project header whose folder ALLOWED does not match, or sees MPI
# from outside the MPI engine.
file(${GLOB} files "${FOLDER}/*.cpp" "${FOLDER}/*.hpp")
foreach(file IN LISTS files)
  file(STRINGS "${file}" includes REGEX "^#include (\".*/.*\"|<mpi\\.h>)")
  foreach(include IN LISTS includes)
    if(include MATCHES "<mpi" AND FOLDER MATCHES "engines/mpi$")
      continue()
    elseif(NOT include MATCHES "\"(${ALLOWED})/[^/]*$")
      message(FATAL_ERROR "${file}: `${include}` breaks the dependency rule in docs/architecture.md")
    endif()
  endforeach()
endforeach()
file(TOUCH "${STAMP}")
