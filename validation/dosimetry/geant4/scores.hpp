/// The histograms that a run of Geant4 fills, with the meanings of Fluence's tallies.
#pragma once

#include <G4LogicalVolumeStore.hh>
#include <G4Material.hh>
#include <G4Step.hh>
#include <G4SystemOfUnits.hh>
#include <algorithm>
#include <cmath>
#include <istream>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

/// Sums over events, and of their squares, in bins. What falls outside the edges is not counted.
class Histogram {
 public:
  explicit Histogram(std::vector<double> edges)
      : edges_(std::move(edges)), event_(edges_.size() - 1), sum_(event_), squares_(event_) {}

  void add(double x, double amount) {
    if (x >= edges_.front() && x < edges_.back()) event_[bin_of(x)] += amount;
  }

  /// Spreads the amount evenly between two points.
  void spread(double a, double b, double amount) {
    auto const [low, high] = std::minmax(a, b);
    if (low == high) return add(low, amount);
    for (auto i = bin_of(std::max(low, edges_.front())); i < event_.size(); ++i) {
      double const inside = std::min(high, edges_[i + 1]) - std::max(low, edges_[i]);
      if (inside <= 0) break;
      event_[i] += amount * inside / (high - low);
    }
  }

  void end_event() {
    for (std::size_t i = 0; i < event_.size(); ++i) {
      sum_[i] += event_[i];
      squares_[i] += event_[i] * event_[i];
      event_[i] = 0;
    }
  }

  /// One line: each bin's mean and its standard error.
  void write(std::ostream& out, double events) const {
    for (std::size_t i = 0; i < sum_.size(); ++i) {
      double const mean = sum_[i] / events;
      double const variance = std::max(squares_[i] / events - mean * mean, 0.0);
      out << mean << ' ' << std::sqrt(variance / (events - 1)) << ' ';
    }
    out << '\n';
  }

 private:
  std::size_t bin_of(double x) const {
    return std::upper_bound(edges_.begin(), edges_.end(), x) - edges_.begin() - 1;
  }

  std::vector<double> edges_, event_, sum_, squares_;
};

/// One score of validation/dosimetry/setup.py. Its units are MeV, cm and degrees.
class Score {
 public:
  /// The line is "KIND PLACE EDGE...". The place is a volume, a material, or "all".
  static Score parse(std::string const& line) {
    static std::map<std::string, Kind> const kinds{
        {"depth", Kind::depth},     {"photons", Kind::photons}, {"electrons", Kind::electrons},
        {"pulse", Kind::pulse},     {"angle", Kind::angle},     {"charge", Kind::charge},
        {"deposit", Kind::deposit}, {"length", Kind::length}};
    std::istringstream words(line);
    std::string kind, name;
    words >> kind >> name;
    std::vector<double> edges;
    for (double edge = 0; words >> edge;) edges.push_back(edge);
    std::set<G4LogicalVolume const*> volumes;
    for (G4LogicalVolume const* volume : *G4LogicalVolumeStore::GetInstance()) {
      if (name == "all" || volume->GetName() == name || volume->GetMaterial()->GetName() == name) {
        volumes.insert(volume);
      }
    }
    if (!kinds.count(kind) || volumes.empty() || edges.size() < 2) {
      throw std::invalid_argument("not a score: " + line);
    }
    return {kinds.at(kind), std::move(volumes), Histogram(std::move(edges))};
  }

  void add(G4Step const& step, G4ThreeVector const& beam) {
    auto const& from = *step.GetPreStepPoint();
    auto const& to = *step.GetPostStepPoint();
    int const code = step.GetTrack()->GetDefinition()->GetPDGEncoding();
    double const charge = step.GetTrack()->GetDefinition()->GetPDGCharge() / eplus;
    double const deposit = from.GetWeight() * step.GetTotalEnergyDeposit() / MeV;
    switch (kind_) {
      case Kind::depth:
        if (deposit > 0) {
          auto const& start = code == photon ? to : from;
          histogram_.spread(start.GetPosition().dot(beam) / cm, to.GetPosition().dot(beam) / cm,
                            deposit);
        }
        break;
      case Kind::photons:
      case Kind::electrons:
        if (code == (kind_ == Kind::photons ? photon : electron) && holds(to) && !holds(from)) {
          histogram_.add(to.GetKineticEnergy() / MeV, to.GetWeight());
        }
        break;
      case Kind::angle:
        if (step.GetTrack()->GetParentID() == 0 && to.GetStepStatus() == fWorldBoundary) {
          histogram_.add(to.GetMomentumDirection().angle(beam) / deg, 1);
        }
        break;
      case Kind::charge:
        histogram_.add(from.GetPosition().z() / cm, charge);
        histogram_.add(to.GetPosition().z() / cm, -charge);
        break;
      case Kind::pulse:
        if (holds(from)) deposit_ += deposit;
        break;
      case Kind::deposit:
        if (holds(from)) histogram_.add(0, deposit);
        break;
      case Kind::length:
        if (charge != 0 && holds(from)) histogram_.add(0, step.GetStepLength() / cm);
        break;
    }
  }

  void end_event() {
    if (kind_ == Kind::pulse) histogram_.add(deposit_, 1);
    deposit_ = 0;
    histogram_.end_event();
  }

  Histogram const& histogram() const { return histogram_; }

 private:
  enum class Kind { depth, photons, electrons, pulse, angle, charge, deposit, length };
  static constexpr int photon = 22, electron = 11;

  Score(Kind kind, std::set<G4LogicalVolume const*> volumes, Histogram histogram)
      : kind_(kind), volumes_(std::move(volumes)), histogram_(std::move(histogram)) {}

  bool holds(G4StepPoint const& point) const {
    return point.GetPhysicalVolume() &&
           volumes_.contains(point.GetPhysicalVolume()->GetLogicalVolume());
  }

  Kind kind_;
  std::set<G4LogicalVolume const*> volumes_;
  Histogram histogram_;
  double deposit_ = 0;
};
