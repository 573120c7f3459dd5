# Everything that dmebench needs to build, to plot and to run its tests, for people with no root.
# docs/clusters.md has the commands.
name: dmebench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - openmpi
  - libhwloc >=2.1
  - libboost-devel >=1.81
  - benchmark >=1.7
  - cli11 >=2.1
  - fmt
  - nlohmann_json >=3.11
  - tomlplusplus
  - gnuplot
  - gmock
  - rapidcheck
