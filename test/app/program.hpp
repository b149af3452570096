#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace fluence::test {

/// What a command left behind.
struct Exit {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the fluence program in a scratch directory that holds a small valid problem: in.toml, and
/// its detector, testem3.gdml.
class Program : public Scratch {
 public:
  Program();

  /// `arguments` are read by the shell.
  Exit run(std::string const& arguments) const;

  /// Each rank also prints "status N" when it ends.
  Exit run_on(int ranks, std::string const& arguments) const;

  /// From now on, this command starts the program.
  void wrap(std::string command) { wrapper_ = std::move(command); }

  /// Makes in.toml a beam of this energy in TestEM3, with every kind of tally. Its last table is
  /// [run], which is empty.
  void score_everything(std::string const& energy) const;

  /// Replaces the first `from` in a file.
  void edit(std::string const& file, std::string const& from, std::string const& to) const;

 private:
  Exit shell(std::string const& command) const;

  std::string wrapper_;
};

/// A GDML detector in which every track along x gets stuck.
std::string stack_of_films();

/// A HepMC3 file with these weights, whose event N has a photon and a neutrino of N MeV each.
std::string photon_events(std::vector<double> const& weights);

/// A dataset, or an attribute of the root.
struct Item {
  std::vector<double> numbers;
  std::vector<std::string> texts;
  std::string units;

  bool operator==(Item const&) const = default;
};

/// Datasets by their paths without the first slash, and attributes by name.
std::map<std::string, Item> read_results(std::filesystem::path const& file);

}  // namespace fluence::test
