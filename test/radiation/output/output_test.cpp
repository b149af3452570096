#include "radiation/output/output.hpp"

#include <hdf5.h>

#include <expat.h>
#include <map>

#include "core/text.hpp"
#include "radiation/output/report.hpp"
#include "radiation/output/xdmf.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {
namespace {

using namespace radiation;
using Numbers = std::vector<double>;

/// One zone of each shape within the unit cube. They overlap, which the output does not mind.
Problem four_shapes() {
  Problem problem;
  problem.mesh.nodes = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                        {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
  problem.mesh.zones = {{Shape::tetrahedron, {0, 1, 3, 4}},
                        {Shape::pyramid, {0, 1, 2, 3, 4}},
                        {Shape::prism, {0, 1, 3, 4, 5, 7}},
                        {Shape::hexahedron, {0, 1, 2, 3, 4, 5, 6, 7}}};
  problem.share = {
      0, {0, 0, 0, 0}, {0, 1, 2, 3}, {0, 1, 2, 3, 4, 5, 6, 7}, StoredMesh(problem.mesh).counts()};
  problem.output.spectra = true;
  problem.zone_material = {0, 2, 1, 0};
  problem.quadrature = level_symmetric(4);
  problem.bounds = {0.1, 1, 10};
  problem.time = TimeControl{.end = 0.5, .step = 0.25, .method = TimeMethod::euler};
  return problem;
}

Results two_steps() {
  Results results;
  results.last = {0.5, {0.4, 0.1, 0.9, 0.3}, {3, 7, 11, 15}, {1, 2, 3, 4, 5, 6, 7, 8}};
  results.snapshots = {{0.25, {1, 2, 3, 4}, {5, 6, 7, 8}, {4, 1, 4, 2, 4, 3, 4, 4}}, results.last};
  results.coldest = 0.1;
  results.hottest = 0.9;
  results.prisms = 1;
  results.history = {{0.25, 0.25, 10, 20, 1, 2, 3, 0.5, 2e-9, 9},
                     {0.5, 0.25, 11, 21, 4, 5, 7.25, 0.25, 1e-9, 4}};
  results.initial_material_energy = 12;
  results.initial_radiation_energy = 17.5;
  results.unknowns = 5'000'000'000;
  results.sweeps = 13;
  results.diffusion_iterations = 77;
  results.retries = 1;
  results.ranks = {{3, true, 6, 1, 30'000'000'000, 5'000'000, 4'000'000, 9'000'000, 8'000'000},
                   {1, false, 24, 2, 10'000'000'000, 7'000'000, 6'000'000, 3'000'000, 2'000'000}};
  results.ranks[0].streamed_passes = 3;
  return results;
}

/// Writes results, and reads them back through HDF5 itself.
class Written {
 public:
  Written(Problem const& problem, Results const& results) {
    io::ResultFile file(scratch_.path() / "out.h5");
    write_results(file, problem, results);
    file.commit();
    file_ = H5Fopen((scratch_.path() / "out.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  }
  ~Written() { H5Fclose(file_); }
  Written(Written const&) = delete;
  Written& operator=(Written const&) = delete;

  bool has(char const* path) const { return H5Lexists(file_, path, H5P_DEFAULT) > 0; }

  struct Dataset {
    Numbers values;
    std::string shape;  ///< such as "4 3"
    std::string type;   ///< "Int" or "Float"
    std::string units;
  };

  Dataset operator[](std::string const& path) const {
    CAPTURE(path);
    hid_t const data = H5Dopen2(file_, path.c_str(), H5P_DEFAULT);
    REQUIRE(data >= 0);
    hid_t const space = H5Dget_space(data);
    hid_t const type = H5Dget_type(data);
    hid_t const attribute = H5Aopen(data, "units", H5P_DEFAULT);
    hid_t const text_type = H5Aget_type(attribute);

    Dataset result;
    result.values.resize(H5Sget_simple_extent_npoints(space));
    H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, result.values.data());
    std::array<hsize_t, 2> shape{};
    int const rank = H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    for (int i = 0; i < rank; ++i) result.shape += (i > 0 ? " " : "") + std::to_string(shape[i]);
    result.type = H5Tget_class(type) == H5T_INTEGER ? "Int" : "Float";
    char* units = nullptr;
    REQUIRE(H5Aread(attribute, text_type, &units) >= 0);
    result.units = units;
    H5free_memory(units);
    for (hid_t const id : {text_type, attribute, type, space, data}) H5Idec_ref(id);
    return result;
  }

 private:
  Scratch scratch_;
  hid_t file_ = -1;
};

}  // namespace

TEST_CASE("Each result is written with its units, and is in the manual") {
  Written const file(four_shapes(), two_steps());
  std::string const manual = read_file(source_path("docs/output.md"));
  auto const check = [&](std::string const& path, Numbers const& values, char const* units) {
    CAPTURE(path);
    CHECK(file[path].values == values);
    CHECK(file[path].units == units);
    CHECK_THAT(manual, mentions(path.substr(path.rfind('/') + 1) + "`"));
  };
  check("/zones/temperature", {0.4, 0.1, 0.9, 0.3}, "keV");
  check("/zones/radiation_energy", {3, 7, 11, 15}, "GJ/cm^3");
  check("/zones/spectrum", {1, 2, 3, 4, 5, 6, 7, 8}, "GJ/cm^3");
  check("/zones/material", {0, 2, 1, 0}, "1");
  check("/groups/bounds", {0.1, 1, 10}, "keV");
  check("/snapshots/time", {0.25, 0.5}, "ns");
  check("/snapshots/0/temperature", {1, 2, 3, 4}, "keV");
  check("/snapshots/1/radiation_energy", {3, 7, 11, 15}, "GJ/cm^3");
  check("/history/time", {0.25, 0.5}, "ns");
  check("/history/step", {0.25, 0.25}, "ns");
  check("/history/material_energy", {10, 11}, "GJ");
  check("/history/radiation_energy", {20, 21}, "GJ");
  check("/history/source_energy", {1, 4}, "GJ");
  check("/history/inflow_energy", {2, 5}, "GJ");
  check("/history/outflow_energy", {3, 7.25}, "GJ");
  check("/history/floor_energy", {0.5, 0.25}, "GJ");
  check("/history/energy_error", {2e-9, 1e-9}, "1");
  check("/history/iterations", {9, 4}, "1");
  check("/initial/material_energy", {12}, "GJ");
  check("/initial/radiation_energy", {17.5}, "GJ");
  check("/ranks/zones", {3, 1}, "1");
  check("/ranks/streamed", {1, 0}, "1");
  check("/ranks/streamed_passes", {3, 0}, "1");
  check("/ranks/batch_angles", {6, 24}, "1");
  check("/ranks/batch_groups", {1, 2}, "1");
  check("/ranks/angular_flux_bytes", {3e10, 1e10}, "B");
  check("/ranks/gpu_predicted_bytes", {5e6, 7e6}, "B");
  check("/ranks/gpu_peak_bytes", {4e6, 6e6}, "B");
  check("/ranks/host_predicted_bytes", {9e6, 3e6}, "B");
  check("/ranks/host_peak_bytes", {8e6, 2e6}, "B");
  check("/counters/zones", {4}, "1");
  check("/counters/corners", {23}, "1");
  check("/counters/angles", {24}, "1");
  check("/counters/groups", {2}, "1");
  check("/counters/unknowns", {5e9}, "1");
  check("/counters/sweeps", {13}, "1");
  check("/counters/diffusion_iterations", {77}, "1");
  check("/counters/retries", {1}, "1");
  CHECK(file["/history/iterations"].type == "Int");
  CHECK(file["/zones/spectrum"].shape == "4 2");
}

TEST_CASE("Zones are written with their volumes and centroids") {
  Written const file(four_shapes(), two_steps());
  using Catch::Matchers::Approx;
  CHECK_THAT(file["/zones/volume"].values, Approx(Numbers{1.0 / 6, 1.0 / 3, 0.5, 1}));
  CHECK(file["/zones/centre"].shape == "4 3");
  CHECK_THAT(file["/zones/centre"].values, Approx(Numbers{0.25, 0.25, 0.25, 0.375, 0.375, 0.25,
                                                          1.0 / 3, 1.0 / 3, 0.5, 0.5, 0.5, 0.5}));
  CHECK(file["/mesh/topology"].values == Numbers{6, 0, 1, 3, 4,              // tetrahedron
                                                 7, 0, 1, 2, 3, 4,           // pyramid
                                                 9, 0, 1, 3, 3, 4, 5, 7, 7,  // prism
                                                 9, 0, 1, 2, 3, 4, 5, 6, 7});
}

TEST_CASE("A plain steady run has rates, and leaves out what it lacks") {
  Problem problem = four_shapes();
  problem.bounds.clear();
  problem.time.reset();
  problem.output.xdmf = false;
  problem.output.spectra = false;
  Results results = two_steps();
  results.last.spectrum.clear();
  results.snapshots.clear();
  results.history.resize(1);

  Written const file(problem, results);
  CHECK(file["/history/outflow_energy"].units == "GJ/ns");
  for (char const* path : {"/zones/spectrum", "/groups", "/snapshots", "/mesh"}) {
    CHECK_FALSE(file.has(path));
  }
  CHECK(describe(problem) == "4 zones, grey, 24 angles, steady");
  CHECK_THAT(summarise(problem, results, 1), mentions("(GJ/ns)") && !mentions("Steps"));
}

TEST_CASE("Values that do not make whole rows are refused") {
  Results results = two_steps();
  results.last.spectrum.pop_back();
  CHECK_THROWS_WITH(Written(four_shapes(), results), mentions("do not fit"));
}

struct XdmfElement {
  std::string tag;
  std::map<std::string, std::string> attributes = {};
  std::string text = {};  ///< from its opening tag to the next
};

std::vector<XdmfElement> elements_of(std::string const& xml) {
  std::vector<XdmfElement> elements;
  XML_Parser parser = XML_ParserCreate(nullptr);
  XML_SetUserData(parser, &elements);
  XML_SetStartElementHandler(parser, [](void* list, char const* tag, char const** words) {
    XdmfElement element{tag};
    for (; *words != nullptr; words += 2) element.attributes[words[0]] = words[1];
    static_cast<std::vector<XdmfElement>*>(list)->push_back(element);
  });
  XML_SetCharacterDataHandler(parser, [](void* list, char const* text, int size) {
    static_cast<std::vector<XdmfElement>*>(list)->back().text.append(text, size);
  });
  CHECK(XML_Parse(parser, xml.data(), static_cast<int>(xml.size()), 1) == XML_STATUS_OK);
  XML_ParserFree(parser);
  return elements;
}

TEST_CASE("The XDMF file has each time once, and describes the datasets as they are") {
  Problem const problem = four_shapes();
  Results const results = two_steps();
  Written const file(problem, results);

  Numbers times;
  std::string const prefix = "./a <b> &amp; c.h5:";
  std::string paths;
  for (XdmfElement item : elements_of(xdmf_text("some/where/a <b> &amp; c.h5", problem, results))) {
    if (item.tag == "Time") times.push_back(std::stod(item.attributes.at("Value")));
    if (item.tag != "DataItem" || item.attributes["Format"] != "HDF") continue;
    std::string const text = item.text.substr(0, item.text.find_last_not_of(" \n") + 1);
    REQUIRE(text.starts_with(prefix));
    Written::Dataset const dataset = file[text.substr(prefix.size())];
    CHECK(item.attributes["Dimensions"] == (text.ends_with("spectrum") ? "4 1 2" : dataset.shape));
    CHECK(dataset.type == item.attributes["NumberType"]);
    paths += text;
  }
  CHECK(times == Numbers{0.25, 0.5});
  CHECK_THAT(paths, mentions("/snapshots/0/temperature") && mentions("/zones/spectrum"));
}

TEST_CASE("XDMF cannot name a file with a colon, but its directory may have one") {
  CHECK(xdmf_can_name("12:30/out.h5"));
  CHECK_FALSE(xdmf_can_name("out/12:30.h5"));
  CHECK(xdmf_can_name("<why?> & caf\u00e9.h5"));
  CHECK_FALSE(xdmf_can_name("caf\xe9.h5"));
}

TEST_CASE("Numbered outputs do not share an XDMF file") {
  CHECK(xdmf_beside("a/run.h5") == "a/run.xdmf");
  CHECK(xdmf_beside("run.1") == "run.1.xdmf");
  CHECK(xdmf_beside("run.xdmf") == "run.xdmf.xdmf");
}

TEST_CASE("The report sums up a run") {
  Problem problem = four_shapes();
  Results results = two_steps();
  CHECK(describe(problem) == "4 zones, 2 groups, 24 angles, steps of 0.25 ns to 0.5 ns");
  CHECK(summarise(problem, results, 10) ==
        "Throughput  6.5 G unknowns/s (5000000000 unknowns, 13 sweeps in 10 s)\n"
        "Steps       2, with 6.5 sweeps on average and 9 at most; 1 retried\n"
        "Method      time.method = \"euler\", which does not control the error\n"
        "Temperature 0.1 to 0.9 keV\n"
        "Flux        40.00 GB, streamed on 1 of 2 ranks, in batches of 6 angles x 1 group\n"
        "Peak memory 6.0 MB on the device and 8.0 MB on the host, the most of any rank\n"
        "Energy balance (GJ)\n"
        "  material at the start             12\n"
        "  radiation at the start          17.5\n"
        "  source                             5\n"
        "  inflow                             7\n"
        "  outflow                        10.25\n"
        "  added by the floor              0.75\n"
        "  material at the end               11\n"
        "  radiation at the end              21\n"
        "  worst error of a step        2.0e-09\n");

  problem.time->adapts = true;
  results.ranks.erase(results.ranks.begin());
  results.history.front().energy_error = std::nan("");
  CHECK_THAT(describe(problem), mentions("adaptive steps to 0.5 ns"));
  CHECK_THAT(summarise(problem, results, 10), mentions("10.00 GB, resident") && mentions("nan"));
}

}  // namespace fluence::test
