#pragma once

#include "exec/launch_in_step.hpp"
#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/kernels.hpp"

namespace fluence::transport {

/// Makes the actions of a step for a client of the pool. The client chooses the forms of the
/// kernels that start and advance tracks, since each form takes long to compile.
template <class Client>
class StepActions {
 public:
  using Launch = std::function<void(char const* name, exec::DeviceCount count)>;

  /// `current` gives the client as it is at each launch: the stack moves when it grows. If the
  /// problem has muons, `has_muons` may put off their actions; see Action::is_wanted.
  explicit StepActions(std::function<Client()> current, bool const* has_muons = nullptr)
      : current_(std::move(current)), has_muons_(has_muons) {}

  /// `Source` derives from the client, or the client from it.
  template <class Source>
  Launch start() const {
    return [current = current_](char const* name, exec::DeviceCount count) {
      exec::launch_in_step(name, count, exec::InStep::warp, StartTracks<Source>{{current()}});
    };
  }

  template <SolidSet Known, FieldKind Kind, Scope Compiled, bool Precise = false>
  Launch advance(Scope scope = Compiled) const {
    return [current = current_, scope](char const* name, exec::DeviceCount count) {
      exec::launch_in_step(
          name, count, in_step_for(Known, Kind, scope),
          AdvanceTracks<Client, Known, Kind, Compiled, Precise>{{current()}, scope});
    };
  }

  /// A step with a kernel for each queue.
  std::vector<Action> split_step(Launch const& start, Launch const& advance_photons,
                                 Launch const& advance_charged) const {
    char const* const photons = "advance_photons";
    char const* const charged = "advance_charged";
    std::vector<Action> actions = opening(start, 0);
    actions.push_back(over(Queue::photons, advance_photons, photons, {start_name}));
    actions.push_back(over(Queue::charged, advance_charged, charged, {start_name}));
    add_muons(actions);
    ShowerProcesses::for_each([&]<class Type>(Type) {
      if (!Type::is_enabled(current_().params.physics.options)) return;
      std::vector<std::string> after;
      if (contains(Type::acts_on, Species::photon)) after.emplace_back(photons);
      if (Type::acts_on != species_set(Species::photon)) after.emplace_back(charged);
      actions.push_back(over(queue_of(id_of<Type>()), interaction<Type>(), Type::name, after));
    });
    return actions;
  }

  /// One with a single kernel for all, in which a track may take several steps.
  std::vector<Action> fused_step(Launch const& start, Launch const& advance_all,
                                 std::uint32_t steps) const {
    std::vector<Action> actions = opening(start, steps);
    actions.push_back(over(&QueueCounters::advancing, {}, advance_all, "advance_all", start_name));
    if (!current_().params.physics.options.muons) return actions;
    auto const leave_out = [current = current_] {
      exec::launch("leave_out_muons", 1, LeaveOutMuons{current().state.counters});
    };
    actions.push_back({.name = "leave_out_muons",
                       .after = {start_name},
                       .before = {"advance_all"},
                       .launch = leave_out,
                       .is_wanted = has_muons_});
    add_muons(actions);
    return actions;
  }

 private:
  static constexpr char const* start_name = "start_tracks";

  /// The more instructions a kernel runs, the more it gains from keeping its warps together.
  static exec::InStep in_step_for(SolidSet solids, FieldKind field, Scope scope) {
    if (scope == Scope::photons) {
      return solids > SolidSet::simple ? exec::InStep::half_multiprocessor : exec::InStep::warp;
    }
    bool const is_least =
        solids == SolidSet::boxes && field == FieldKind::none && !Client::has_columns;
    return is_least ? exec::InStep::half_multiprocessor : exec::InStep::multiprocessor;
  }

  /// Their kernel takes long to compile, so each client has it in a file of its own.
  void add_muons(std::vector<Action>& actions) const {
    if (!current_().params.physics.options.muons) return;
    Launch const launch = [current = current_](char const* name, exec::DeviceCount count) {
      advance_muons(name, count, current());
    };
    actions.push_back(over(Queue::muons, launch, "advance_muons", {start_name}));
    actions.back().is_wanted = has_muons_;
  }

  template <class Type>
  Launch interaction() const {
    return [current = current_](char const* name, exec::DeviceCount count) {
      Client const client = current();
      if constexpr (Client::has_precise_list && has_precise_model<Type>) {
        if (client.params.physics.options.list == PhysicsList::precise) {
          return exec::launch_in_step(name, count, exec::InStep::warp,
                                      Interact<Client, Type, true>{{client}});
        }
      }
      exec::launch_in_step(name, count, exec::InStep::warp, Interact<Client, Type>{{client}});
    };
  }

  std::vector<Action> opening(Launch const& start, std::uint32_t fused_steps) const {
    auto const plan = [current = current_, fused_steps] {
      exec::launch("plan", 1, PlanStep{current().state.counters, fused_steps});
    };
    return {{"plan", {}, {}, plan, {Queue::next_photons, 2}},
            over(&QueueCounters::starting, {Queue::photons, 2}, start, start_name, "plan")};
  }

  /// These two run a kernel over a count that the device holds.
  Action over(std::uint32_t QueueCounters::*count, QueueRange tracks, Launch const& launch,
              char const* name, char const* after) const {
    auto const run = [current = current_, count, launch, name] {
      State const state = current().state;
      launch(name, {&(state.counters->*count), state.slot_count()});
    };
    return {name, {after}, {}, run, tracks};
  }

  Action over(Queue queue, Launch const& launch, char const* name,
              std::vector<std::string> after) const {
    auto const run = [current = current_, queue, launch, name] {
      State const state = current().state;
      launch(name, {&state.counters->size(queue), state.slot_count()});
    };
    return {name, std::move(after), {}, run, {queue, 1}};
  }

  std::function<Client()> current_;
  bool const* has_muons_;
};

}  // namespace fluence::transport
