#include "radiation/sweep/itinerary.hpp"

#include <algorithm>

namespace fluence::radiation {

Itinerary::Itinerary(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan) {
  std::uint32_t const angles = 2 * schedule.routes.size();
  std::size_t corners = 0;
  legs.reserve(count_legs(schedule));
  for (std::uint32_t first = 0; first < angles; first += plan.angles) {
    for (std::uint32_t number = 0; number < schedule.most.levels; ++number) {
      Stage stage{first, min(plan.angles, angles - first), number, 0, legs.size()};
      for (std::uint32_t angle = first; angle < first + stage.angles; ++angle) {
        Route const& route = schedule.routes[angle / 2];
        Level const level =
            number < route.levels.size() ? route.levels[route.turn(angle, number)] : Level{};
        legs.push_back({level.first_visit, level.visits, stage.corners});
        stage.corners += level.corners;
        stage.width = max(stage.width, level.visits);
      }
      stages.push_back(stage);
      corners += stage.corners;
    }
  }

  // Small slices fill and drain a pipeline sooner, but a copy needs some megabytes to reach speed.
  std::size_t const usual = std::min(
      slice_bytes(schedule, plan),
      std::max<std::size_t>(plan.value_bytes * corners * groups / 256, std::size_t{4} << 20));
  for (std::uint32_t first_group = 0; first_group < groups; first_group += plan.groups) {
    for (std::size_t i = 0; i < stages.size(); ++i) {
      Stage const& stage = stages[i];
      Batch const batch{stage.first_angle, stage.angles, first_group,
                        min(plan.groups, groups - first_group)};
      std::size_t const bytes = plan.value_bytes * stage.corners * batch.groups;
      if (stage.number == 0 || (bytes > 0 && slices.back().bytes + bytes > usual)) {
        slices.push_back({batch, i});
      }
      slices.back().end_stage = i + 1;
      slices.back().bytes += bytes;
    }
  }
}

}  // namespace fluence::radiation
