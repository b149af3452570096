#include "app/program.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <sys/wait.h>

#include <cstdlib>

#include "core/text.hpp"

namespace fluence::test {
namespace {

/// `read(type, buffer)` fetches values of a dataset or an attribute.
template <class Read>
Item read_item(hid_t type, hid_t space, Read read) {
  Item item;
  std::size_t const size = H5Sget_simple_extent_npoints(space);
  if (H5Tget_class(type) == H5T_STRING) {
    std::vector<char*> pointers(size);
    read(type, pointers.data());
    item.texts.assign(pointers.begin(), pointers.end());
    for (char* const pointer : pointers) H5free_memory(pointer);
  } else {
    item.numbers.resize(size);
    read(H5T_NATIVE_DOUBLE, item.numbers.data());
  }
  H5Tclose(type);
  H5Sclose(space);
  return item;
}

Item read_attribute(hid_t object, char const* name) {
  if (H5Aexists(object, name) <= 0) return {};
  hid_t const attribute = H5Aopen(object, name, H5P_DEFAULT);
  Item item = read_item(H5Aget_type(attribute), H5Aget_space(attribute),
                        [&](hid_t type, void* buffer) { H5Aread(attribute, type, buffer); });
  H5Aclose(attribute);
  return item;
}

herr_t add_dataset(hid_t group, char const* name, H5L_info_t const* /*link*/, void* items) {
  hid_t const object = H5Oopen(group, name, H5P_DEFAULT);
  if (H5Iget_type(object) == H5I_DATASET) {
    Item item = read_item(H5Dget_type(object), H5Dget_space(object), [&](hid_t type, void* buffer) {
      H5Dread(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
    });
    for (std::string const& units : read_attribute(object, "units").texts) item.units = units;
    static_cast<std::map<std::string, Item>*>(items)->emplace(name, item);
  }
  return H5Oclose(object);
}

}  // namespace

Program::Program() {
  write("testem3.gdml", read_file(source_path("inputs/transport/testem3.gdml")));
  write("in.toml", R"(solver = "transport"
[geometry]
file = "testem3.gdml"
[source]
particle = "e-"
energy = "200 MeV"
position = "-22 0 0 cm"
direction = [1, 0, 0]
[run]
events = 5
primaries_per_event = 2
)");
}

Exit Program::shell(std::string const& command) const {
  // NOLINTNEXTLINE(bugprone-command-processor): the test writes the command
  int const status = std::system(
      fmt::format("cd '{}' && {} >out.txt 2>err.txt </dev/null", path().string(), command).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(path() / "out.txt"),
          read_file(path() / "err.txt")};
}

Exit Program::run(std::string const& arguments) const {
  return shell(fmt::format("{} '{}' {}", wrapper_, FLUENCE_PROGRAM, arguments));
}

Exit Program::run_on(int ranks, std::string const& arguments) const {
  return shell(fmt::format(R"({} {} sh -c '"$@"; echo status $?' sh {} '{}' {})",
                           FLUENCE_MPI_LAUNCH, ranks, wrapper_, FLUENCE_PROGRAM, arguments));
}

void Program::edit(std::string const& file, std::string const& from, std::string const& to) const {
  std::string text = read_file(path() / file);
  write(file, text.replace(text.find(from), from.size(), to));
}

void Program::score_everything(std::string const& energy) const {
  write("in.toml", R"(solver = "transport"
geometry.file = "testem3.gdml"
stepping.track_slots = 64
[source]
particle = "e-"
energy = ")" + energy + R"("
position = "-22 0 0 cm"
direction = [1, 0, 0]
spot = { sigma = "2 1 mm" }
[tallies]
depth.max = "4 cm"
radius.max = "2 cm"
exit_angle.max = "90 deg"
birks = [{ materials = "G4_lAr", constant = "0.1576 mm/MeV" }]
cells = [{ name = "layers", volumes = "layer", sensitive = "argon" }]
events = [{ name = "argon", volumes = "argon" }]
meshes = [{ name = "shower", min = "-20 -1 -1 cm", max = "-19.8 1 1 cm", bins = [2, 1, 1] }]
spectra = [{ name = "leakage", leaving = "world", max = "10 MeV", bins = 4 }]
fluences = [{ name = "argon", volumes = "argon", edges = "0.1 1 MeV" }, { mesh = "shower" }]
times = [{ name = "argon", volumes = "argon", edges = "0.08 0.1 ns" }]
[run]
)");
}

std::string stack_of_films() {
  std::string layers;
  for (int i = 0; i < 300; ++i) {
    layers += fmt::format(
        R"(<physvol><volumeref ref="film"/><position name="p{0}" x="{0} * 0.05" unit="nm"/></physvol>)",
        i);
  }
  return R"(<gdml><solids><box name="thin" x="5e-8" y="9" z="9"/>
<box name="all" x="900" y="900" z="900"/></solids><structure>
<volume name="film"><materialref ref="G4_Galactic"/><solidref ref="thin"/></volume>
<volume name="world"><materialref ref="G4_Galactic"/><solidref ref="all"/>)" +
         layers + R"(</volume>
</structure><setup name="Default" version="1.0"><world ref="world"/></setup></gdml>)";
}

std::string photon_events(std::vector<double> const& weights) {
  std::string text = "HepMC::Version 3.02.05\nHepMC::Asciiv3-START_EVENT_LISTING\nW nominal\n";
  for (std::size_t i = 1; i <= weights.size(); ++i) {
    text += fmt::format(
        "E {0} 0 2\nU MEV MM\nW {1}\nP 1 0 22 {0} 0 0 {0} 0 1\nP 2 0 12 0 {0} 0 {0} 0 1\n", i,
        weights[i - 1]);
  }
  return text + "HepMC::Asciiv3-END_EVENT_LISTING\n";
}

std::map<std::string, Item> read_results(std::filesystem::path const& file) {
  std::map<std::string, Item> items;
  hid_t const root = H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (root < 0) throw std::runtime_error("cannot open " + file.string());
  H5Lvisit(root, H5_INDEX_NAME, H5_ITER_INC, add_dataset, &items);
  for (char const* name : {"format_version", "solver", "version", "commit", "compiler", "backend",
                           "device", "ranks"}) {
    items[name] = read_attribute(root, name);
  }
  H5Fclose(root);
  return items;
}

}  // namespace fluence::test
