#include "library/shower_picture.hpp"

#include <fmt/format.h>

#include "library/call.hpp"
#include "library/input.hpp"
#include "transport/geometry/slice.hpp"
#include "transport/offload/service.hpp"
#include "transport/problem.hpp"

namespace fluence {
namespace {

using transport::offload::Record;

Vec3 axis_vector(int axis) {
  return {axis == 0 ? 1. : 0., axis == 1 ? 1. : 0., axis == 2 ? 1. : 0.};
}

std::vector<transport::Primary> primaries_of_event(transport::Problem const& problem,
                                                   std::uint64_t event) {
  transport::SourceView const source = problem.sources.view();
  std::vector<transport::Primary> primaries;
  for (std::uint64_t i = 0; i < problem.primaries && source.event_of(i) <= event; ++i) {
    if (source.event_of(i) != event) continue;
    transport::Primary const primary = source.primary(i, problem.seed);
    if (primary.exists()) primaries.push_back(primary);
  }
  if (primaries.empty()) {
    throw InputError({fmt::format("event {}", event)}, "the problem has no primary in it",
                     "count from 0, up to run.events - 1");
  }
  return primaries;
}

/// Calls `visit(from, step)` for each step in a log; see Record for their order.
template <class Visit>
void for_each_step(transport::offload::LogReader& log, Visit visit) {
  std::vector<Record> waiting;  // the births of tracks whose records are still to come
  for (std::uint32_t next = 0; next < log.size();) {
    if (waiting.empty()) waiting.push_back(log[next++]);
    Vec3 from = waiting.back().point.position;
    std::uint32_t end = next + waiting.back().number;
    waiting.pop_back();
    while (next < end) {
      Record const& record = log[next++];
      if (record.starts_track()) {
        end -= record.number;
        if (record.number > 0) waiting.push_back(record);
        continue;
      }
      if (record.kind == Record::Kind::step) visit(from, record);
      from = record.point.position;
    }
  }
}

/// A frame around some tracks, in the plane through `start`.
transport::SlicePlan frame(transport::Extent const& tracks, Vec3 start,
                           ShowerRequest const& request) {
  Vec3 const across = axis_vector(request.across);
  Vec3 const up = axis_vector(request.up);
  Vec3 const shift = tracks.centre() - start;
  Vec3 const size = 1.2 * (tracks.high - tracks.low);
  transport::SlicePlan plan{request.across,
                            request.up,
                            start + dot(shift, across) * across + dot(shift, up) * up,
                            request.width,
                            {}};
  double const longer = max(dot(size, across), dot(size, up));
  if (request.width || longer == 0) return plan;  // with no tracks it shows the whole detector
  plan.width = longer;
  plan.height = max(dot(size, up), longer / 2);
  return plan;
}

ShowerPicture follow(transport::Problem problem, ShowerRequest const& request) {
  std::vector const primaries = primaries_of_event(problem, request.event);
  transport::Detector const detector = problem.detector;
  transport::offload::Settings settings;
  settings.events = 1;
  settings.logs = true;
  for (std::uint32_t i = 0; i < detector.volumes.size(); ++i) settings.step_volumes.push_back(i);
  transport::offload::Service service(std::move(problem), settings);
  transport::offload::Event event(service);
  std::uint64_t key = request.event << 32U;
  for (auto const& [particle, position, time, weight] : primaries) {
    event.submit(
        {{position, particle.direction, particle.energy, time}, key++, 0, particle.species});
  }

  ShowerPicture picture;
  Vec3 const start = primaries[0].position;
  transport::Extent framed{start, start};
  Vec3 const across = axis_vector(request.across);
  Vec3 const up = axis_vector(request.up);
  event.finish([&](transport::offload::LogReader& log) {
    for_each_step(log, [&](Vec3 from, Record const& step) {
      Vec3 const to = step.point.position;
      // Tracks that leave would widen the frame to the world.
      if (step.species != transport::Species::photon && step.deposit > 0)
        framed.include(transport::Extent{to, to});
      if (picture.steps_taken++ >= request.most_steps) return;
      picture.steps.insert(picture.steps.end(), {dot(from, across), dot(from, up), dot(to, across),
                                                 dot(to, up), 1.0 * pdg_code(step.species)});
    });
  });
  picture.slice = draw(detector, frame(framed, start, request));
  return picture;
}

}  // namespace

ShowerPicture picture_shower(Context const& context, Problem const& problem,
                             ShowerRequest const& request) {
  Call const call(context);
  ShowerPicture picture;
  call.together([&] {
    transport::Problem checked = transport::read_problem(load_input(problem, "transport"));
    log_warnings(checked.detector.warnings);
    call.take_device();
    picture = follow(std::move(checked), request);
  });
  return picture;
}

}  // namespace fluence
