#pragma once

#include <string>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "transport/gdml/gdml.hpp"

namespace fluence::test {

inline transport::Detector read_text(std::string const& text) {
  return transport::read_gdml(Scratch().write("sample.gdml", text));
}

/// A small GDML file with each part on a known line. It has the solid "cube" and the volume
/// "world".
struct Sample {
  std::string define = {};     ///< line 2
  std::string materials = {};  ///< line 3
  std::string solids = {};     ///< line 4
  std::string volumes = {};    ///< line 5
  std::string world = {};      ///< line 6, inside the world volume
  std::string userinfo = {};   ///< line 7
  std::string setup = R"(<setup name="Default"><world ref="world"/></setup>)";  ///< line 8

  std::string text() const {
    return "<gdml>\n<define>" + define + "</define>\n<materials>" + materials +
           "</materials>\n<solids><box name='cube' x='1' y='1' z='1'/>" + solids +
           "</solids>\n<structure>" + volumes + "\n<volume name='world'><solidref ref='cube'/>" +
           world + "</volume></structure>\n<userinfo>" + userinfo + "</userinfo>\n" + setup +
           "\n</gdml>\n";
  }

  transport::Detector read() const { return read_text(text()); }
};

inline std::string volume(std::string const& name, std::string const& content = {}) {
  return "<volume name='" + name + "'><solidref ref='cube'/>" + content + "</volume>";
}

inline std::string physvol(std::string const& name, std::string const& content = {}) {
  return "<physvol><volumeref ref='" + name + "'/>" + content + "</physvol>";
}

inline void check_text_refused(std::string const& text, int line, std::string const& message) {
  CAPTURE(text);
  CHECK_THROWS_AS(read_text(text), InputError);
  CHECK_THROWS_WITH(read_text(text),
                    mentions("sample.gdml:" + std::to_string(line) + ": ") && mentions(message));
}

inline void check_refused(Sample const& sample, int line, std::string const& message) {
  check_text_refused(sample.text(), line, message);
}

/// A sample whose world holds a volume of the solid `name`.
inline Sample with_placed(std::string const& solids, std::string const& name = "s") {
  return {.solids = solids,
          .volumes = "<volume name='a'><solidref ref='" + name + "'/></volume>",
          .world = physvol("a")};
}

/// Checks that a sample is read, with this as its last warning.
inline void check_warned(Sample const& sample, int line, std::string const& message) {
  CAPTURE(sample.text());
  std::vector<std::string> const warnings = sample.read().warnings;
  REQUIRE(!warnings.empty());
  CHECK_THAT(warnings.back(),
             mentions("sample.gdml:" + std::to_string(line) + ": ") && mentions(message));
}

/// Checks the fault that is found in a definition which the world does not use.
inline void check_unused_fault(Sample const& sample, int line, std::string const& message) {
  check_warned(sample, line, message);
  check_warned(sample, line, "the world does not use it");
}

inline void check_near(Vec3 actual, Vec3 expected) {
  CHECK_THAT(actual.x, WithinAbs(expected.x, 1e-10));
  CHECK_THAT(actual.y, WithinAbs(expected.y, 1e-10));
  CHECK_THAT(actual.z, WithinAbs(expected.z, 1e-10));
}

}  // namespace fluence::test
