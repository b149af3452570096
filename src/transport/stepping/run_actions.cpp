#include "transport/stepping/run_actions.hpp"

#include "transport/stepping/run_client.hpp"
#include "transport/stepping/step_actions.hpp"

namespace fluence::transport {
namespace {

template <SolidSet Known, class Client>
auto advance_charged(StepActions<Client> const& make, Params const& params) {
  constexpr Scope scope = Scope::charged;
  FieldKind const field = params.field.kind;
  if constexpr (Client::has_precise_list) {
    // The kernel for maps serves a uniform field too.
    if (params.physics.options.list == PhysicsList::precise) {
      return field == FieldKind::none ? make.template advance<Known, FieldKind::none, scope, true>()
                                      : make.template advance<Known, FieldKind::map, scope, true>();
    }
  }
  if (field == FieldKind::none) return make.template advance<Known, FieldKind::none, scope>();
  if (field == FieldKind::uniform) return make.template advance<Known, FieldKind::uniform, scope>();
  return make.template advance<Known, FieldKind::map, scope>();
}

template <class Client>
std::vector<Action> actions_for(Params const& params, State const& state, RunScores const& scores) {
  StepActions<Client> const make([&] { return Client{{{params, state}, scores}}; });
  return with_solid_set(params.solid_set, [&](auto known) {
    constexpr SolidSet solids = decltype(known)::value;
    auto const start = params.source_nav.in_world()
                           ? make.template start<PrimarySource<false>>()
                           : make.template start<PrimarySource<true, solids>>();
    return make.split_step(start, make.template advance<solids, FieldKind::none, Scope::photons>(),
                           advance_charged<solids>(make, params));
  });
}

}  // namespace

std::vector<Action> run_actions(Params const& params, State const& state, RunScores const& scores) {
  return params.scores_steps() || columns_for(params).any() ||
                 params.physics.options.list == PhysicsList::precise
             ? actions_for<RunClient<true>>(params, state, scores)
             : actions_for<RunClient<false>>(params, state, scores);
}

}  // namespace fluence::transport
