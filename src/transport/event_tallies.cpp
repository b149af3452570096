#include "transport/event_tallies.hpp"

namespace fluence::transport {
namespace {

/// In the order in which kernels number them.
std::vector<ListedTally> listed_tallies(Model const& model) {
  NamedView const named = model.named_tallies().view();
  TallyRequests const& requests = model.problem().tallies;
  std::vector<ListedTally> listed;
  auto const list = [&](auto const& tallies, auto const& asked, std::string const& group) {
    for (std::uint32_t i = 0; i < tallies.size; ++i) {
      if (tallies[i].per_event == EventBins::no_tally) continue;
      listed.push_back({group + asked[i].name.text + "/events/", tallies[i].block.bins});
    }
  };
  list(named.cells, requests.cells, "/tallies/cells/");
  list(named.meshes, requests.meshes, "/tallies/meshes/");
  return listed;
}

EventTableSizes table_sizes(Problem const& problem, std::vector<ListedTally> const& tallies) {
  double bins = 0;
  for (ListedTally const& tally : tallies) bins += tally.bins;
  return EventTableSizes::choose(problem.stepping, tallies.size(), bins,
                                 problem.event_range().count);
}

PhaseSpaceLists phase_space_lists(Problem const& problem) {
  std::vector<std::string> names;
  names.reserve(problem.tallies.phase_spaces.size());
  for (PhaseSpaceRequest const& tally : problem.tallies.phase_spaces)
    names.push_back(tally.name.text);
  return {names, problem.sources.events.weight_unit,
          CrossingBuffer::capacity_for(problem.stepping, names.size())};
}

}  // namespace

std::unique_ptr<EventCollector> make_event_collector(parallel::World const& world,
                                                     Model const& model,
                                                     std::filesystem::path const& results) {
  std::vector<ListedTally> const tallies = listed_tallies(model);
  Problem const& problem = model.problem();
  if (tallies.empty() && problem.tallies.phase_spaces.empty()) return nullptr;
  return std::make_unique<EventCollector>(world, tallies, phase_space_lists(problem),
                                          problem.sources.view(), problem.event_range(),
                                          table_sizes(problem, tallies), results);
}

std::size_t event_table_bytes(Model const& model) {
  std::vector<ListedTally> const tallies = listed_tallies(model);
  Problem const& problem = model.problem();
  if (tallies.empty() && problem.tallies.phase_spaces.empty()) return 0;
  return table_sizes(problem, tallies).bytes() +
         phase_space_lists(problem).capacity * sizeof(CrossingRecord);
}

}  // namespace fluence::transport
