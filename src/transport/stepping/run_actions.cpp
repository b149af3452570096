#include "transport/stepping/run_actions.hpp"

#include "transport/stepping/run_client.hpp"
#include "transport/stepping/step_actions.hpp"

namespace fluence::transport {
namespace {

template <class Client>
std::vector<Action> actions_for(Params const& params, State const& state, RunScores const& scores) {
  StepActions<Client> const make([&] { return Client{{{params, state}, scores}}; });
  return with_solid_set(params.solid_set, [&](auto known) {
    constexpr SolidSet solids = decltype(known)::value;
    auto const start = params.source_nav.in_world()
                           ? make.template start<PrimarySource<false>>()
                           : make.template start<PrimarySource<true, solids>>();
    auto charged = make.template advance<solids, FieldKind::none, Scope::charged>();
    if (params.field.kind == FieldKind::uniform) {
      charged = make.template advance<solids, FieldKind::uniform, Scope::charged>();
    } else if (params.field.kind == FieldKind::map) {
      charged = make.template advance<solids, FieldKind::map, Scope::charged>();
    }
    return make.split_step(start, make.template advance<solids, FieldKind::none, Scope::photons>(),
                           charged);
  });
}

}  // namespace

std::vector<Action> run_actions(Params const& params, State const& state, RunScores const& scores) {
  return params.scores_steps() || columns_for(params).any()
             ? actions_for<RunClient<true>>(params, state, scores)
             : actions_for<RunClient<false>>(params, state, scores);
}

}  // namespace fluence::transport
