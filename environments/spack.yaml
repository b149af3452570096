# Fluence's libraries from Spack, for use with a site's own compiler and MPI; see docs/install.md.
#   spack env activate environments && spack compiler find && spack external find openmpi cmake
#   spack install
spack:
  specs:
    - cli11
    - cmake@3.22:3
    - fmt
    - hdf5@1.14 +mpi
    - hepmc3  # for the Geant4 example
    - icu4c
    # For CPUs; a build with nvcc needs no Kokkos. For its CUDA space on an A100, use
    #   kokkos@4 +serial +cuda +wrapper +cuda_constexpr +pic cuda_arch=80 cxxstd=20
    - kokkos@4 +serial +openmp +pic cxxstd=20
    - libpng
    - muparser@2.3.4
    - openssl
    - expat@2.4:
    - tomlplusplus
    - zlib-api
    - mpi
  concretizer:
    unify: true
  view: true
