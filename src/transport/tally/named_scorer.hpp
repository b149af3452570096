#pragma once

#include "transport/field/helix.hpp"
#include "transport/physics/grid.hpp"
#include "transport/tally/cell_lookup.hpp"
#include "transport/tally/event_scorer.hpp"
#include "transport/tally/named_view.hpp"
#include "transport/tally/profile.hpp"
#include "transport/tally/scorer.hpp"
#include "transport/tally/slowing_down.hpp"

namespace fluence::transport {

/// Adds one step to the named tallies and the profiles.
struct NamedScorer {
  NamedView const& tallies;
  Hierarchy const& hierarchy;
  Scorer const& scorer;
  ScoredStep const& step;
  EventBins const& event_bins;
  std::uint64_t event;

  FLUENCE_FUNCTION void score_cells_and_events(double visible) const {
    for (CellTally const& tally : tallies.cells) {
      if (!role(tally, step.from_volume).sensitive) continue;
      std::uint32_t const cell = cell_of(tally);
      if (cell == no_cell) continue;
      double const share = part_in(tally.window).share();
      add_deposit(scorer, tally.block, cell, share, visible);
      if (share > 0) add_to_event(tally.per_event, cell, share * step.deposit);
    }
    for (EventTally const& tally : tallies.events) {
      if (!is_scored(tally)) continue;
      add_deposit(scorer.unweighted(), tally.scattered,
                  EventTally::scattered_bin(event - tallies.first_event),
                  part_in(tally.window).share(), visible);
    }
    for (PulseHeightTally const& tally : tallies.pulse_heights) {
      if (!is_scored(tally)) continue;
      add_to_event(tally.per_event, tally.cells > 1 ? cell_of(tally) : 0,
                   part_in(tally.window).share() * (tally.visible ? visible : step.deposit));
    }
  }

  FLUENCE_FUNCTION void score_times(double visible) const {
    for (TimeTally const& tally : tallies.times) {
      if (!is_scored(tally)) continue;
      auto const edge = [&](std::uint32_t i) { return tallies.edges[tally.first_edge + i]; };
      std::uint32_t bin = last_not_above(step.start_time, tally.block.bins, edge);
      do {
        add_deposit(scorer, tally.block, bin, part_in({edge(bin), edge(bin + 1)}).share(), visible);
      } while (edge(++bin) < step.end_time);
    }
  }

  /// Adds the track length of a part of the step to a voxel or a volume.
  FLUENCE_FUNCTION void add_fluence(FluenceTally const& tally, std::uint32_t row, StepPart part,
                                    SlowingDown const& slowing) const {
    StepPart const scored = part & part_in(tally.window);
    slowing.share(tallies.edges.subspan(tally.first_edge, tally.energy_bins + 1),
                  [&](std::uint32_t bin, StepPart in_bin) {
                    scorer.add(tally.block, row * tally.energy_bins + bin,
                               static_cast<std::uint32_t>(step.species),
                               (scored & in_bin).share() * slowing.length);
                  });
  }

  /// A point in the voxel that holds the whole of a straight charged step, or of a step of no
  /// length. A primary may start on a face, so it is a little way along.
  FLUENCE_FUNCTION Vec3 point_within() const {
    return multiply_add(step.length > 0 ? push_at(step.from) / 16 : 0, step.direction, step.from);
  }

  /// Calls `visit(from, to, part)` for short chords along `length` of a helix. They are bent to end
  /// where the step did, which scattering or a change of the field may have moved. The bend keeps
  /// the first direction, so that a path along a boundary does not bulge through it.
  template <class Visit>
  FLUENCE_FUNCTION void along_path(Helix const& helix, double length, Visit visit) const {
    constexpr double chord_turn = 0.05;  // radians
    constexpr double most_chords = 4096;
    int const chords = clamp(std::ceil(helix.turn_rate() * length / chord_turn), 1.0, most_chords);
    Vec3 const miss =
        chords > 1 ? step.to - step.from - helix.advance(step.direction, length).origin : Vec3{};
    Vec3 from = step.from;
    StepPart part{0, 0};
    for (int i = 1; i <= chords; ++i) {
      part = {part.end, static_cast<double>(i) / chords};
      Vec3 const to = i == chords ? end_seen_from(from)
                                  : step.from + square(part.end) * miss +
                                        helix.advance(step.direction, part.end * length).origin;
      visit(from, to, part);
      from = to;
    }
  }

  /// A track is pushed a little way past a boundary. That part of its deposit must not go with it,
  /// since it would be a large dose to a thin gas.
  FLUENCE_FUNCTION Vec3 end_seen_from(Vec3 from) const {
    if (step.to_path == step.from_path && step.to_volume == step.from_volume) return step.to;
    double const length = norm(step.to - from);
    double const push = 2 * push_at(step.to);
    return length > push ? step.to - exec::quotient(push, length) * (step.to - from) : from;
  }

  FLUENCE_FUNCTION void score_meshes(Vec3 point) const {
    for (MeshTally const& tally : tallies.meshes) {
      std::uint32_t const voxel = tally.mesh.voxel_at(tally.mesh.place_of(point, tallies.edges));
      if (voxel != Mesh::outside) add_to_voxel(tally, voxel, {});
    }
  }

  FLUENCE_FUNCTION void score_meshes(Vec3 from, Vec3 to, StepPart chord) const {
    for (MeshTally const& tally : tallies.meshes) {
      tally.mesh.share(from, to, tallies.edges, [&](std::uint32_t voxel, StepPart piece) {
        add_to_voxel(tally, voxel, chord.narrowed(piece));
      });
    }
  }

  FLUENCE_FUNCTION void score_profile(Profile const& profile, Vec3 from, Vec3 to,
                                      StepPart chord) const {
    profile.share(from, to, [&](Profile::Bins bins, StepPart piece) {
      scorer.add_to_profile(bins.depth, bins.radius, chord.narrowed(piece).share() * step.deposit);
    });
  }

  FLUENCE_FUNCTION void score_crossing() const {
    bool const left_world = step.to_volume == NavigationState::outside;
    if (step.energy == 0 || (step.to_path == step.from_path && !left_world)) return;
    for (SpectrumTally const& tally : tallies.spectra) {
      if (tally.leaving != left_world || (!left_world && !enters(tally))) continue;
      if (!tally.window.contains(step.end_time)) continue;
      std::uint32_t const bin = last_not_above(step.energy, tally.block.bins, [&](std::uint32_t i) {
        return tallies.edges[tally.first_edge + i];
      });
      scorer.add(tally.block, bin, static_cast<std::uint32_t>(step.species), 1);
    }
    for (std::uint32_t i = 0; i < tallies.phase_spaces.size; ++i) {
      if (crosses(tallies.phase_spaces[i], left_world)) record_crossing(i);
    }
  }

 private:
  FLUENCE_FUNCTION StepPart part_in(TimeWindow const& window) const {
    return tallies.needs_time ? window.part_of(step.start_time, step.end_time) : StepPart{};
  }

  FLUENCE_FUNCTION void add_deposit(Scorer const& to, Block const& block, std::uint32_t bin,
                                    double share, double visible) const {
    if (block.scores > visible_score)
      return to.add_pair(block, bin, share * step.deposit, share * visible);
    to.add(block, bin, deposit_score, share * step.deposit);
  }

  FLUENCE_FUNCTION void add_to_event(std::uint32_t tally, std::uint32_t bin, double energy) const {
    if (tally != EventBins::no_tally) add_event_deposit(event_bins, tally, event, bin, energy);
  }

  FLUENCE_FUNCTION void add_to_voxel(MeshTally const& tally, std::uint32_t voxel,
                                     StepPart part) const {
    double const energy = (part & part_in(tally.window)).share() * step.deposit;
    if (energy == 0) return;
    scorer.add_during(tally.block, voxel, energy,
                      [&] { add_to_event(tally.per_event, voxel, energy); });
  }

  template <class Tally>
  FLUENCE_FUNCTION Role role(Tally const& tally, std::uint32_t volume) const {
    return tallies.roles[tally.first_role + volume];
  }

  template <class Tally>
  FLUENCE_FUNCTION bool is_chosen(Tally const& tally, std::uint32_t placement) const {
    return role(tally, hierarchy.placements[placement].volume).chosen;
  }

  template <class Tally>
  FLUENCE_FUNCTION std::uint32_t cell_of(Tally const& tally) const {
    return cell_at(step.from_path, tally, tallies, hierarchy);
  }

  /// Whether the step is in a sensitive volume, within a chosen one.
  template <class Tally>
  FLUENCE_FUNCTION bool is_scored(Tally const& tally) const {
    Role const own = role(tally, step.from_volume);
    if (!own.sensitive || own.enclosed) return own.sensitive;
    bool enclosed = false;
    hierarchy.descend(step.from_path, [&](std::uint32_t placement, std::uint32_t /*copy*/) {
      enclosed = enclosed || is_chosen(tally, placement);
    });
    return enclosed;
  }

  FLUENCE_FUNCTION bool crosses(PhaseSpaceTally const& tally, bool left_world) const {
    using Surface = PhaseSpaceTally::Surface;
    if (!role(tally, step.from_volume).sensitive) return false;
    if (left_world) return tally.surface == Surface::leaving;
    return tally.surface == Surface::entering ? enters(tally) : role(tally, step.to_volume).chosen;
  }

  FLUENCE_FUNCTION void record_crossing(std::uint32_t tally) const {
    CrossingList const& list = event_bins.crossings;
    std::uint32_t const place = exec::fetch_add(list.count, std::uint32_t{1});
    if (place >= list.records.size) return;
    list.records[place] = {event,
                           step.to,
                           step.end_direction,
                           step.energy,
                           step.end_time,
                           scorer.weight(),
                           tally,
                           static_cast<std::uint32_t>(step.species)};
  }

  /// Whether the step ends within a copy of a chosen volume that it did not start within.
  template <class Tally>
  FLUENCE_FUNCTION bool enters(Tally const& tally) const {
    Path from = step.from_path;
    Path to = step.to_path;
    bool parted = false;
    for (std::uint32_t volume = hierarchy.world(); to != 0;) {
      Hierarchy::Node const& mother = hierarchy.volumes[volume];
      std::uint32_t const level = Hierarchy::take_level(to, mother);
      parted = parted || Hierarchy::take_level(from, mother) != level;
      volume = hierarchy.placement_of(mother, level).volume;
      if (parted && role(tally, volume).chosen) return true;
    }
    return false;
  }
};

}  // namespace fluence::transport
