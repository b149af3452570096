# Fluence's libraries, for use with a site's own compiler, CMake, MPI and CUDA; see docs/install.md.
#   micromamba create --yes --prefix ~/fluence-env --file environments/conda.yml
# Nothing here may bring a compiler or an MPI, which would hide the site's: hence `nompi`.
name: fluence
channels:
  - conda-forge
dependencies:
  - cli11
  - fmt
  - hdf5=1.14.*=nompi*
  - hepmc3  # for the Geant4 example
  - icu
  - libpng
  - muparser>=2.3.3
  - openssl
  - expat>=2.4
  - tomlplusplus
  - zlib
  # For fluence-analysis.
  - h5py=*=nompi*
  - matplotlib-base
  - pip
  - python>=3.10
