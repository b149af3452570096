#include "transport/stepping/actions.hpp"

#include "transport/stepping/kernels.hpp"

namespace fluence::transport {
namespace {

/// Makes the actions that run a kernel over a count in the ledger.
struct ActionMaker {
  Params const& params;
  State const& state;

  /// `count_in` finds the count in a ledger, which need not exist yet.
  template <class Kernel, class Count>
  Action over(Count count_in, QueueRange tracks, char const* name, char const* after) const {
    auto const launch = [maker = *this, count_in, name] {
      exec::launch(name, exec::DeviceCount{count_in(maker.state.ledger), maker.state.slot_count()},
                   Kernel{{{maker.params, maker.state}}});
    };
    return {name, {after}, {}, launch, tracks};
  }

  template <class Kernel>
  Action over(Queue queue, char const* name, char const* after) const {
    return over<Kernel>([queue](Ledger* ledger) { return &ledger->size(queue); }, {queue, 1}, name,
                        after);
  }

  Action start_tracks(char const* name, char const* after) const {
    auto const count = [](Ledger* ledger) { return &ledger->starting; };
    QueueRange const survivors{Queue::photons, 2};
    if (params.source_nav.in_world()) {
      return over<StartTracks<false>>(count, survivors, name, after);
    }
    return with_solid_set(params.solid_set, [&](auto known) {
      return over<StartTracks<true, known()>>(count, survivors, name, after);
    });
  }

  Action advance_photons(char const* name, char const* after) const {
    return with_solid_set(params.solid_set, [&](auto known) {
      return over<AdvancePhotons<known()>>(Queue::photons, name, after);
    });
  }

  template <class Bins>
  Action advance_charged(char const* name, char const* after) const {
    return with_solid_set(params.solid_set, [&](auto known) {
      constexpr Queue queue = Queue::charged;
      if (params.field.kind == FieldKind::none) {
        return over<AdvanceCharged<known(), FieldKind::none, Bins>>(queue, name, after);
      }
      if (params.field.kind == FieldKind::uniform) {
        return over<AdvanceCharged<known(), FieldKind::uniform, Bins>>(queue, name, after);
      }
      return over<AdvanceCharged<known(), FieldKind::map, Bins>>(queue, name, after);
    });
  }

  template <Process Which>
  Action interaction(char const* name, char const* after) const {
    return over<Interact<Which>>(queue_of(Which), name, after);
  }
};

}  // namespace

std::vector<Action> standard_actions(Params const& params, State const& state, bool rayleigh) {
  ActionMaker const make{params, state};
  char const* const start = "start_tracks";
  char const* const photons = "advance_photons";
  char const* const charged = "advance_charged";
  std::vector<Action> actions{
      {"plan",
       {},
       {},
       [&state] { exec::launch("plan", 1, PlanStep{state.ledger}); },
       {Queue::next_photons, 2}},
      make.start_tracks(start, "plan"),
      make.advance_photons(photons, start),
      params.has_bins() ? make.advance_charged<BinSurfaces>(charged, start)
                        : make.advance_charged<NoBinSurfaces>(charged, start),
      make.interaction<Process::photoelectric>("photoelectric", photons),
      make.interaction<Process::compton>("compton", photons),
      make.interaction<Process::pair_production>("pair_production", photons),
      make.interaction<Process::ionisation>("ionisation", charged),
      make.interaction<Process::bremsstrahlung>("bremsstrahlung", charged),
      make.interaction<Process::annihilation>("annihilation", charged),
  };
  if (rayleigh) actions.push_back(make.interaction<Process::rayleigh>("rayleigh", photons));
  return actions;
}

}  // namespace fluence::transport
