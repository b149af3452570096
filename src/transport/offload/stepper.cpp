#include "transport/offload/stepper.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "transport/tally/cells.hpp"

namespace fluence::transport::offload {
namespace {

constexpr std::uint32_t most_incoming = 1 << 16;   ///< tracks in one batch
constexpr std::uint32_t outbox_records = 1 << 18;  ///< enough to be worth several threads

std::vector<Readout> readouts_of(Settings const& settings, std::size_t volumes) {
  std::vector<Readout> readouts(volumes);
  for (std::uint32_t const volume : settings.step_volumes) readouts[volume].steps = true;
  for (std::uint32_t const volume : settings.cell_volumes) readouts[volume].cells = true;
  for (std::uint32_t const volume : settings.return_volumes) readouts[volume].returns = true;
  return readouts;
}

/// If all the cells would only half fill a table, a search always ends well, and is never cut
/// short.
CellTables size_tables(double cells, std::uint32_t most_entries) {
  constexpr std::uint32_t crowded_probes = 16;
  if (cells == 0) return {};
  std::uint32_t const most = std::bit_ceil(most_entries);
  if (2 * cells > most) return {nullptr, most, 1, min(crowded_probes, most / 2)};
  std::uint32_t const least = std::bit_ceil(static_cast<std::uint32_t>(2 * cells));
  std::uint32_t const copies = clamp(min(most, 1U << 12) / least, 1U, EventEnergyBalance::parts);
  return {nullptr, least * copies, copies, least * copies};
}

/// Of a step that has up to so many products. A log may have an entry, the step, and another at
/// rest or an end. Otherwise the step may miss the cells, and then so may its interaction, or it
/// returns.
std::uint32_t most_records(bool logs, std::uint32_t products) { return logs ? 3 + products : 2; }

/// The most products of one interaction, for the log.
std::uint32_t most_logged_products(Settings const& settings, PhysicsOptions physics) {
  std::uint32_t most = 0;
  if (physics.muons && settings.muons) {  // the host does the rest
    MuonProcesses::for_each(
        [&]<class Type>(Type) { most = max(most, Type::absorbs ? 0 : Type::most_products); });
    physics.muons = false;
  }
  return max(most, most_stacked_products(physics) + 1);
}

/// Until the host hands over a muon, showers pay only for the muons' tables.
PhysicsOptions first_physics(Model const& model, Settings const& settings) {
  PhysicsOptions physics = model.physics_choice().most;
  physics.muons = physics.muons && !settings.muons;
  return physics;
}

PoolOptions pool_options(Settings const& settings, CellTables const& cells,
                         PhysicsOptions const& physics) {
  Tuning const& tuning = settings.tuning;
  PoolOptions pool{{.track_slots = tuning.slots}, tuning.batch};
  if (tuning.stride > 0) pool.stepping.steps_per_launch = tuning.stride;
  pool.bounds.products = most_stacked_products(physics);
  pool.has_muons = physics.muons;
  pool.stepping.compact = false;  // each TrackHistory stays with its slot

  bool const returns = !settings.return_volumes.empty() ||
                       (!settings.limits.empty() && (physics.muons || !settings.limits_only_muons));
  pool.columns.parent = settings.logs;
  pool.columns.time = settings.logs || returns;
  pool.columns.weight = settings.weights;
  if (pool.columns.any() || cells.probes < cells.capacity) {
    pool.bounds.records = most_records(settings.logs, most_logged_products(settings, physics));
    pool.record_capacity = min<std::uint64_t>(
        std::uint64_t{pool.bounds.records} * tuning.slots + tuning.records, 1U << 31);
  }

  pool.usual.launch = tuning.graph == 2 ? LaunchMode::graph : LaunchMode::streamed;
  if (tuning.sort != 2) pool.when_busy.push_back(pool.usual);
  if (tuning.sort != 1) pool.when_busy.push_back({SortKey::volume, pool.usual.launch});
  pool.busy_tracks = tuning.slots / 2;
  return pool;
}

}  // namespace

OffloadStepper::OffloadStepper(Model const& model, Settings const& settings,
                               std::uint32_t subevents)
    : settings_(settings),
      tuning_(settings.tuning),
      cell_tables_(size_tables(Cells(model.problem().detector, settings.cell_volumes).count(),
                               tuning_.cells)),
      pool_(pool_options(settings, cell_tables_, first_physics(model, settings)), nullptr),
      launcher_{model.view(memory_), pool_.state(), {}, first_physics(model, settings).muons},
      incoming_(min(tuning_.slots, most_incoming)),
      summed_balances_(subevents),
      cells_(std::size_t{subevents} * cell_tables_.capacity),
      gathered_(cell_tables_.capacity),
      inbox_(incoming_.size() * sizeof(IncomingTrack)),
      host_balances_(subevents * sizeof(EventEnergyBalance)) {
  OffloadState& offload = launcher_.offload;
  offload.readouts = memory_(readouts_of(settings, model.problem().detector.volumes.size()));
  offload.balances =
      memory_.zeros<EventEnergyBalance>(std::size_t{subevents} * EventEnergyBalance::parts);
  cell_tables_.entries = cells_.data();
  offload.cells = cell_tables_;
  offload.empty_steps = settings.empty_steps;
  offload.applies_cuts = settings.applies_cuts;
  offload.host_ends_muons = settings.muons;
  if (!settings.limits_only_muons) offload.limits = memory_(settings.limits);
  offload.reaction_tables = memory_(settings.reaction_tables);
  make_room_for_records(pool_.counters().record_capacity);
  if (settings.logs) {
    offload.histories = memory_.zeros<TrackHistory>(tuning_.slots);
    logs_.emplace(subevents, tuning_.subevent);
  }

  pool_.set_step(launcher_.split_step());
  if (launcher_.params.physics.options.list != PhysicsList::precise) {
    pool_.set_fused_step(launcher_.fused_step(tuning_.fused_stride), tuning_.fused_batch,
                         tuning_.fused);
  }
  // A kernel is loaded when it is first launched, which should not hold up the first event.
  run_batch(0, true);
}

void OffloadStepper::make_room_for_records(std::uint32_t records) {
  if (records == records_.size()) return;
  records_ = exec::Array<StagedRecord>(records);
  launcher_.offload.records = records_.span();
  if (!settings_.logs)
    outbox_ = exec::PinnedBuffer(min(records, outbox_records) * sizeof(StagedRecord));
}

void OffloadStepper::admit_muons() {
  PoolOptions const options =
      pool_options(settings_, cell_tables_, launcher_.params.physics.options);
  launcher_.has_muons = true;
  if (settings_.limits_only_muons) launcher_.offload.limits = memory_(settings_.limits);
  make_room_for_records(options.record_capacity);
  pool_.admit_muons(options);
}

double OffloadStepper::energy_per_batch() const {
  double const room = tuning_.slots - min<double>(pool_.counters().alive(), tuning_.slots);
  return room * tuning_.batch * tuning_.eagerness / steps_per_mev;
}

void OffloadStepper::run_batch(std::uint32_t count, bool may_spin) {
  auto const is_of_muon = [](IncomingTrack const& each) { return is_muon(each.track.species); };
  if (!launcher_.has_muons && std::ranges::any_of(inbox().first(count), is_of_muon)) admit_muons();
  pool_.reserve(count);
  exec::Stream().copy(incoming_.data(), inbox_.data<IncomingTrack>(), count);
  launcher_.submit({incoming_.data(), count});
  pool_.start_batch();
  launcher_.sum_balances(summed_balances_.span());
  exec::Stream().copy(balances(), summed_balances_.data(), summed_balances_.size());
  bool const spins = tuning_.wait == 2 || (tuning_.wait == 0 && may_spin);
  pool_.finish_batch(spins ? TrackPool::Wait::spinning : TrackPool::Wait::asleep);
}

std::uint32_t OffloadStepper::take_records(
    std::function<void(std::span<StagedRecord const>)> const& take) {
  std::uint32_t const count = std::exchange(pool_.counters().recorded.value, 0);
  if (count == 0) return 0;
  Span<StagedRecord> const records = launcher_.offload.records.subspan(0, count);
  if (logs_) logs_->append(records, balances());
  for (std::uint32_t first = 0; !logs_ && first < count; first += outbox_records) {
    std::span const piece(outbox_.data<StagedRecord>(), min(count - first, outbox_records));
    exec::copy_bytes(piece.data(), records.data + first, piece.size_bytes());
    take(piece);
  }
  exec::clear_bytes(&pool_.state().counters->recorded, sizeof(QueueCounters::Counter));
  return count;
}

SortedLog OffloadStepper::take_log(std::uint32_t subevent, std::uint32_t submitted) {
  return logs_ ? logs_->sort(subevent, balances()[subevent].logged, submitted) : SortedLog{};
}

EventEnergyBalance OffloadStepper::take_balance(std::uint32_t subevent) {
  constexpr std::uint32_t parts = EventEnergyBalance::parts;
  if (balances()[subevent].overflows > 0) {
    throw std::runtime_error("an offloaded track gave an energy or a length that cannot be summed");
  }
  exec::clear(launcher_.offload.balances.subspan(subevent * parts, parts));
  return std::exchange(balances()[subevent], {});
}

std::vector<CellEntry> OffloadStepper::take_cells(std::uint32_t subevent) {
  if (gathered_.size() == 0) return {};
  exec::clear(gathered_count_.span());
  launcher_.gather_cells(subevent, gathered_.span(), gathered_count_.data());
  return exec::download(gathered_.span().subspan(0, gathered_count_.download()[0]));
}

}  // namespace fluence::transport::offload
