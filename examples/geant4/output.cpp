#include "output.hpp"

#include <hdf5.h>

#include <G4LogicalVolumeStore.hh>
#include <G4Material.hh>
#include <G4PhysicalConstants.hh>
#include <G4SystemOfUnits.hh>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace {

/// Passes on what an HDF5 call returns, unless that is a failure.
hid_t sound(hid_t result) {
  if (result < 0) throw std::runtime_error("HDF5 could not write the output");
  return result;
}

/// Closes an HDF5 object of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(sound(id)) {}
  Handle(Handle const&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

class OutputFile {
 public:
  explicit OutputFile(std::string const& path)
      : file_(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {
    sound(H5Tset_size(text_, H5T_VARIABLE));
    sound(H5Tset_cset(text_, H5T_CSET_UTF8));
    sound(H5Pset_create_intermediate_group(with_groups_, 1));
  }

  void annotate(char const* name, char const* text) { annotate(file_, name, text); }

  template <class T>
  void write(char const* path, std::vector<T> const& values, char const* units) {
    hid_t const type = std::is_same_v<T, double>  ? H5T_NATIVE_DOUBLE
                       : std::is_same_v<T, float> ? H5T_NATIVE_FLOAT
                       : std::is_same_v<T, int>   ? H5T_NATIVE_INT
                                                  : hid_t{text_};
    hsize_t const size = values.size();
    Handle const space(H5Screate_simple(1, &size, nullptr));
    Handle const set(H5Dcreate2(file_, path, type, space, with_groups_, H5P_DEFAULT, H5P_DEFAULT));
    if (size > 0) sound(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    annotate(set, "units", units);
  }

  void flush() { sound(H5Fflush(file_, H5F_SCOPE_GLOBAL)); }

 private:
  void annotate(hid_t object, char const* name, char const* text) {
    Handle const space(H5Screate(H5S_SCALAR));
    Handle const attribute(H5Acreate2(object, name, text_, space, H5P_DEFAULT, H5P_DEFAULT));
    sound(H5Awrite(attribute, text_, &text));
  }

  Handle file_;
  Handle text_{H5Tcopy(H5T_C_S1)};
  Handle with_groups_{H5Pcreate(H5P_LINK_CREATE)};
};

void write_events(OutputFile& file, std::vector<EventRecord> const& records) {
  auto const column = [&](char const* path, auto EventRecord::*member, char const* units) {
    std::vector<std::remove_cvref_t<decltype(records[0].*member)>> values;
    values.reserve(records.size());
    for (EventRecord const& record : records) values.push_back(record.*member);
    file.write(path, values, units);
  };
  static_assert(MeV == 1);
  column("events/primaries", &EventRecord::primaries, "1");
  column("events/source", &EventRecord::source, "MeV");
  column("events/deposited", &EventRecord::deposited, "MeV");
  column("events/escaped", &EventRecord::escaped, "MeV");
  column("events/killed", &EventRecord::killed, "MeV");
  column("events/returned", &EventRecord::returned, "MeV");
  column("events/offloaded", &EventRecord::offloaded, "MeV");
  column("events/response", &EventRecord::response, "MeV");
  column("events/photons", &EventRecord::photons, "1");
}

void write_hits(OutputFile& file, std::vector<EventRecord> const& records) {
  std::vector<int> events, volumes;
  std::vector<double> deposits, lengths;
  for (int event = 0; event < std::ssize(records); ++event) {
    for (VolumeHit const& hit : records[event].hits) {
      events.push_back(event);
      volumes.push_back(hit.volume);
      deposits.push_back(hit.energy_deposit / MeV);
      lengths.push_back(hit.track_length / cm);
    }
  }
  file.write("hits/event", events, "1");
  file.write("hits/volume", volumes, "1");
  file.write("hits/energy_deposit", deposits, "MeV");
  file.write("hits/track_length", lengths, "cm");
}

void write_photons(OutputFile& file, std::vector<EventRecord> const& records) {
  // They may be many, so one column is made at a time.
  auto const column = [&](char const* path, char const* units, auto value_of) {
    std::vector<decltype(value_of(0, PhotonHit{}))> values;
    for (int event = 0; event < std::ssize(records); ++event) {
      for (PhotonHit const& hit : records[event].detected) values.push_back(value_of(event, hit));
    }
    file.write(path, values, units);
  };
  static_assert(ns == 1);
  column("photons/event", "1", [](int event, PhotonHit const&) { return event; });
  column("photons/volume", "1", [](int, PhotonHit const& hit) { return hit.volume; });
  column("photons/copy", "1", [](int, PhotonHit const& hit) { return hit.copy; });
  column("photons/time", "ns", [](int, PhotonHit const& hit) { return hit.time; });
  column("photons/wavelength", "nm", [](int, PhotonHit const& hit) {
    return static_cast<float>(h_Planck * c_light / hit.energy / nm);
  });
}

void write_volumes(OutputFile& file, std::vector<EventRecord> const& records) {
  std::vector<char const*> names, materials;
  for (G4LogicalVolume const* volume : *G4LogicalVolumeStore::GetInstance()) {
    names.push_back(volume->GetName().c_str());
    materials.push_back(volume->GetMaterial() ? volume->GetMaterial()->GetName().c_str() : "");
  }
  std::vector<double> deposits(names.size());
  for (EventRecord const& record : records) {
    for (VolumeHit const& hit : record.hits) deposits[hit.volume] += hit.energy_deposit / MeV;
  }
  file.write("volumes/name", names, "");
  file.write("volumes/material", materials, "");
  file.write("volumes/energy_deposit", deposits, "MeV");
}

std::string draft_of(std::string const& path) { return path + ".part"; }

}  // namespace

void check_writable(std::string const& path) {
  bool const is_special = std::filesystem::exists(path) && !std::filesystem::is_regular_file(path);
  if (path.empty() || is_special || !std::ofstream(draft_of(path))) {
    throw std::invalid_argument("cannot write the file '" + path + "'; choose another --output");
  }
  std::filesystem::remove(draft_of(path));
}

void write_output(std::string const& path, RunSummary const& summary,
                  std::vector<EventRecord> const& records) {
  {
    OutputFile file(draft_of(path));
    for (auto const& [name, text] : summary.attributes) file.annotate(name.c_str(), text.c_str());
    file.write("timings/setup", std::vector{summary.setup_seconds}, "s");
    file.write("timings/events", std::vector{summary.event_seconds}, "s");
    write_events(file, records);
    write_hits(file, records);
    write_photons(file, records);
    write_volumes(file, records);
    file.flush();
  }
  std::filesystem::rename(draft_of(path), path);
}
