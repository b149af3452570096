#pragma once

#include <memory>

#include "transport/events/event_collector.hpp"
#include "transport/model.hpp"

namespace fluence::transport {

/// Null if no tally of the model needs each event's deposits or crossings. Its files lie beside
/// `results`.
std::unique_ptr<EventCollector> make_event_collector(parallel::World const& world,
                                                     Model const& model,
                                                     std::filesystem::path const& results);

/// The device memory that it starts with.
std::size_t event_table_bytes(Model const& model);

}  // namespace fluence::transport
