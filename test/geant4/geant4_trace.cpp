/// geant4_trace DETECTOR.gdml RAYS OUT.csv: shoots seeded rays at each volume in turn, and writes
/// what Geant4's navigator finds along them. It shares no code with Fluence.
#include <G4GDMLParser.hh>
#include <G4GeometryManager.hh>
#include <G4LogicalVolume.hh>
#include <G4Navigator.hh>
#include <G4RandomDirection.hh>
#include <G4ReflectionFactory.hh>
#include <G4SystemOfUnits.hh>

#include <fstream>
#include <iostream>
#include <utility>
#include <vector>

namespace {

struct Segment {
  G4LogicalVolume* volume;
  double length;
};

/// A placed solid to aim at.
struct Target {
  G4VSolid const* solid;
  G4AffineTransform to_world;

  G4ThreeVector point() const {
    G4ThreeVector low;
    G4ThreeVector high;
    solid->BoundingLimits(low, high);
    G4ThreeVector const size = high - low;
    return to_world.TransformPoint(low + G4ThreeVector(G4UniformRand() * size.x(),
                                                       G4UniformRand() * size.y(),
                                                       G4UniformRand() * size.z()));
  }
};

/// Replicas fill their mother, so aiming at that serves for them.
void find_targets(G4LogicalVolume const& volume, G4AffineTransform const& to_world,
                  std::vector<Target>& targets) {
  targets.push_back({volume.GetSolid(), to_world});
  for (std::size_t i = 0; i < volume.GetNoDaughters(); ++i) {
    G4VPhysicalVolume const* const daughter = volume.GetDaughter(i);
    if (daughter->IsReplicated()) continue;
    G4AffineTransform const to_mother(daughter->GetRotation(), daughter->GetTranslation());
    find_targets(*daughter->GetLogicalVolume(), to_mother * to_world, targets);
  }
}

/// Slivers under 1 nm count to the next segment. A ray that is stuck gives no segments.
std::vector<Segment> trace(G4Navigator& navigator, G4ThreeVector point,
                           G4ThreeVector const& direction) {
  std::vector<Segment> segments;
  double carried = 0;
  G4VPhysicalVolume const* volume =
      navigator.LocateGlobalPointAndSetup(point, &direction, false, false);
  for (int steps = 0; volume != nullptr; ++steps) {
    double safety = 0;
    double const length = navigator.ComputeStep(point, direction, kInfinity, safety);
    if (length >= kInfinity || steps > 100000) return {};
    carried += length;
    if (length >= 1 * nm)
      segments.push_back({volume->GetLogicalVolume(), std::exchange(carried, 0)});
    point += length * direction;
    navigator.SetGeometricallyLimitedStep();
    volume = navigator.LocateGlobalPointAndSetup(point, &direction, true, false);
  }
  return segments;
}

/// Whether Geant4 finds the same on the way back, to 1e-6 cm.
bool is_reversible(G4Navigator& navigator, G4ThreeVector const& start,
                   G4ThreeVector const& direction, std::vector<Segment> const& forward) {
  if (forward.empty()) return false;
  double length = -forward.back().length / 2;
  for (Segment const& segment : forward) length += segment.length;
  std::vector<Segment> const back = trace(navigator, start + length * direction, -direction);
  if (back.size() < forward.size()) return false;
  for (std::size_t i = 0; i < forward.size(); ++i) {
    Segment const& other = forward[forward.size() - 1 - i];
    bool const whole = i > 0 && i + 1 < forward.size();
    if (back[i].volume != other.volume) return false;
    if (whole && std::fabs(back[i].length - other.length) > 1e-6 * cm) return false;
  }
  return true;
}

G4String name_of(G4LogicalVolume* volume) {
  G4LogicalVolume const* const original = G4ReflectionFactory::Instance()->GetConstituentLV(volume);
  return (original != nullptr ? original : volume)->GetName();
}

void write_ray(std::ostream& out, G4ThreeVector const& start, G4ThreeVector const& direction,
               std::vector<Segment> const& segments) {
  out.precision(17);
  for (G4ThreeVector const& vector : {start / cm, direction}) {
    out << vector.x() << ',' << vector.y() << ',' << vector.z() << ',';
  }
  char const* separator = "";
  for (Segment const& each : segments) out << std::exchange(separator, ";") << name_of(each.volume);
  out.precision(12);
  separator = ",";
  for (Segment const& each : segments) out << std::exchange(separator, ";") << each.length / cm;
  out << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: geant4_trace DETECTOR.gdml RAYS OUT.csv\n";
    return 2;
  }
  G4GDMLParser parser;
  parser.Read(argv[1], false);
  G4VPhysicalVolume* const world = parser.GetWorldVolume();
  G4GeometryManager::GetInstance()->CloseGeometry();
  G4Navigator navigator;
  navigator.SetWorldVolume(world);
  std::vector<Target> targets;
  find_targets(*world->GetLogicalVolume(), {}, targets);

  std::ofstream out(argv[3]);
  out << "x_cm,y_cm,z_cm,dir_x,dir_y,dir_z,volumes,lengths_cm\n";
  int const wanted = std::stoi(argv[2]);
  int kept = 0;
  int dropped = 0;
  for (std::size_t i = 0; kept < wanted && dropped < wanted; ++i) {
    // Odd rays start near their target, and every eighth runs along an axis.
    G4ThreeVector const aim = targets[i / 2 % targets.size()].point();
    G4ThreeVector start = i % 2 == 1 ? aim : targets[0].point();
    G4ThreeVector direction = i % 2 == 1 ? G4RandomDirection() : (aim - start).unit();
    if (G4UniformRand() < 0.125) {
      direction = {};
      direction[static_cast<int>(3 * G4UniformRand())] = G4UniformRand() < 0.5 ? 1 : -1;
    }
    if (targets[0].solid->Inside(start) != kInside) continue;
    std::vector<Segment> const segments = trace(navigator, start, direction);
    if (is_reversible(navigator, start, direction, segments)) {
      write_ray(out, start, direction, segments);
      ++kept;
    } else {
      ++dropped;
    }
  }
  std::cout << "dropped " << dropped << '\n';
  G4GeometryManager::GetInstance()->OpenGeometry();
  return kept == wanted && out.flush() ? 0 : 1;
}
