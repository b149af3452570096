#include "transport/offload/pool.hpp"

#include <bit>
#include <chrono>
#include <numeric>
#include <utility>

#include "exec/device.hpp"
#include "exec/host_thread.hpp"
#include "transport/tally/cells.hpp"

namespace fluence::transport::offload {
namespace {

constexpr std::uint32_t most_arrivals = 1 << 16;   ///< in one batch
constexpr std::uint32_t outbox_records = 1 << 18;  ///< enough to be worth several threads

std::vector<Duties> duties_of(Settings const& settings, std::size_t volumes) {
  std::vector<Duties> duties(volumes);
  for (std::uint32_t const volume : settings.step_volumes) duties[volume].steps = true;
  for (std::uint32_t const volume : settings.cell_volumes) duties[volume].cells = true;
  for (std::uint32_t const volume : settings.return_volumes) duties[volume].returns = true;
  return duties;
}

/// If all the cells would only half fill a table, a search always ends well, and is never cut
/// short.
CellTables size_tables(double cells, std::uint32_t most_entries) {
  constexpr std::uint32_t crowded_probes = 16;
  if (cells == 0) return {};
  std::uint32_t const most = std::bit_ceil(most_entries);
  if (2 * cells > most) return {nullptr, most, 1, min(crowded_probes, most / 2)};
  std::uint32_t const least = std::bit_ceil(static_cast<std::uint32_t>(2 * cells));
  std::uint32_t const copies = clamp(min(most, 1U << 12) / least, 1U, Account::shares);
  return {nullptr, least * copies, copies, least * copies};
}

}  // namespace

Pool::Pool(Model const& model, Settings const& settings, std::uint32_t accounts)
    : tuning_(settings.tuning),
      launcher_{model.view(memory_), {}, {}},
      arrivals_(min(tuning_.slots, most_arrivals)),
      audited_(accounts),
      inbox_(arrivals_.size() * sizeof(Arrival)),
      books_(sizeof(Books)),
      totals_(accounts * sizeof(Account)) {
  lay_out_tracks();
  lay_out_outputs(model.problem().detector, settings);
  resize_stack(4 * tuning_.slots);
  make_schedules(model.problem().rayleigh);
  profile_.reserve_events();
  // A kernel is loaded when it is first launched, which should not hold up the first event.
  run_batch(0, true);
}

void Pool::lay_out_tracks() {
  std::uint32_t const slots = tuning_.slots;
  State& state = launcher_.state;
  launcher_.offload.books = memory_.zeros<Books>(1).data;
  state.ledger = &launcher_.offload.books->ledger;
  state.slots = memory_.zeros<Slot>(slots);
  state.queues = memory_.zeros<std::uint32_t>(std::size_t{queue_count} * slots);
  std::vector<std::uint32_t> vacant(slots);
  std::iota(vacant.rbegin(), vacant.rend(), 0);
  exec::upload(state.entries(Queue::vacant), vacant);

  Ledger& ledger = (books() = {}).ledger;
  ledger.size(Queue::vacant) = slots;
  ledger.full_stride = max(tuning_.stride, 1U);
  ledger.sparse_stride = tuning_.stride == 0 && exec::is_gpu() ? 4 : ledger.full_stride;
}

void Pool::lay_out_outputs(Detector const& detector, Settings const& settings) {
  OffloadState& offload = launcher_.offload;
  offload.duties = memory_(duties_of(settings, detector.volumes.size()));
  offload.shares = memory_.zeros<Account>(audited_.size() * Account::shares);
  offload.empty_steps = settings.empty_steps;

  offload.cells = size_tables(Cells(detector, settings.cell_volumes).count(), tuning_.cells);
  cells_ = exec::Array<CellEntry>(audited_.size() * offload.cells.capacity);
  gathered_ = exec::Array<CellEntry>(offload.cells.capacity);
  offload.cells.entries = cells_.data();

  bool const timed = !settings.step_volumes.empty() || !settings.return_volumes.empty();
  if (timed) offload.times = memory_.zeros(tuning_.slots);
  if (timed || offload.cells.probes < offload.cells.capacity) {
    offload.records = memory_.zeros<Record>(std::size_t{2} * tuning_.slots + tuning_.records);
    outbox_ = exec::PinnedBuffer(min(offload.records.size, outbox_records) * sizeof(Record));
  }
}

void Pool::make_schedules(bool rayleigh) {
  add_schedule(launcher_.fused_step(tuning_.fused_stride), tuning_.fused_batch);
  std::vector<Action> actions = launcher_.split_step(rayleigh);
  add_schedule(actions, tuning_.batch);
  if (tuning_.sort == 1) return;
  Action sort = place_sort(actions, {});
  sorter_.emplace(launcher_.state, sort.tracks, SortKey::volume, false);
  sort.launch = [this] { sorter_->sort(); };
  actions.push_back(sort);
  add_schedule(actions, tuning_.batch);
}

void Pool::add_schedule(std::vector<Action> const& actions, std::uint32_t steps) {
  for (Action const& action : actions) action.launch();  // loads the kernels, with no tracks yet
  schedules_.emplace_back(actions, tuning_.graph == 2 ? LaunchMode::graph : LaunchMode::streamed,
                          steps);
}

void Pool::resize_stack(std::uint32_t capacity) {
  stack_.grow(capacity);
  if (launcher_.offload.keeps_time()) stack_times_.grow(capacity);
  launcher_.state.stack = stack_.span();
  launcher_.offload.stack_times = stack_times_.span();
  books().ledger.stack_capacity = capacity;
  books().ledger.stack_full = false;
  exec::copy_bytes(launcher_.offload.books, &books(), sizeof(Books));
  for (Schedule& schedule : schedules_) schedule.record();
}

void Pool::make_room(std::uint32_t arrivals) {
  Ledger const& ledger = books().ledger;
  if (!ledger.stack_full && ledger.alive() + arrivals <= ledger.stack_capacity) return;
  if (ledger.stack_capacity >= 1U << 31) {
    throw std::runtime_error("too many secondaries are waiting; give the offload fewer slots");
  }
  resize_stack(2 * ledger.stack_capacity);
}

double Pool::appetite() const {
  double const room = tuning_.slots - min<double>(books().ledger.alive(), tuning_.slots);
  return room * tuning_.batch * tuning_.eagerness / steps_per_mev;
}

void Pool::run_batch(std::uint32_t arrivals, bool may_spin) {
  make_room(arrivals);
  exec::Stream().copy(arrivals_.data(), inbox_.data<Arrival>(), arrivals);
  launcher_.admit({arrivals_.data(), arrivals});

  std::uint64_t const tracks = books().ledger.alive() + arrivals;
  if (tracks < tuning_.fused) return run_and_wait(schedules_[0], may_spin);
  if (!sorter_ || 2 * tracks < tuning_.slots) return run_and_wait(schedules_[1], may_spin);

  std::uint64_t const steps = books().ledger.steps;
  auto const start = std::chrono::steady_clock::now();
  run_and_wait(schedules_[tuning_.sort == 2 ? 2 : 1 + tuner_.choice()], may_spin);
  std::chrono::duration<double> const time = std::chrono::steady_clock::now() - start;
  if (!books().ledger.stack_full) tuner_.record(books().ledger.steps - steps, time.count());
}

void Pool::run_and_wait(Schedule const& schedule, bool may_spin) {
  schedule.run(profile_);
  launcher_.audit(audited_.span());
  exec::Stream().copy(totals(), audited_.data(), audited_.size());
  exec::Stream().copy(&books(), launcher_.offload.books, 1);
  if (tuning_.wait == 2 || (tuning_.wait == 0 && may_spin)) {
    exec::synchronize();
  } else {
    exec::synchronize_asleep();
  }
  if (books().faults > 0) {
    throw std::runtime_error("an offloaded track gave an energy or a length that cannot be summed");
  }
}

void Pool::take_records(std::function<void(std::span<Record const>)> const& take) {
  std::uint32_t const count = std::exchange(books().recorded.value, 0);
  if (count == 0) return;
  for (std::uint32_t first = 0; first < count; first += outbox_records) {
    std::span const piece(outbox_.data<Record>(), min(count - first, outbox_records));
    exec::copy_bytes(piece.data(), launcher_.offload.records.data + first, piece.size_bytes());
    take(piece);
  }
  exec::clear_bytes(&launcher_.offload.books->recorded, sizeof(Ledger::Counter));
}

Account Pool::take_sums(std::uint32_t account) {
  exec::clear(launcher_.offload.shares.subspan(account * Account::shares, Account::shares));
  return std::exchange(totals()[account], {});
}

std::vector<CellEntry> Pool::take_cells(std::uint32_t account) {
  if (gathered_.size() == 0) return {};
  exec::clear(gathered_count_.span());
  launcher_.gather_cells(account, gathered_.span(), gathered_count_.data());
  return exec::download(gathered_.span().subspan(0, gathered_count_.download()[0]));
}

Ledger Pool::closed_ledger() const {
  Ledger closed = books().ledger;
  closed.close_step();
  return closed;
}

}  // namespace fluence::transport::offload
