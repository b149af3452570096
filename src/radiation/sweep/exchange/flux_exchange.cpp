#include "radiation/sweep/exchange/flux_exchange.hpp"

#include <chrono>
#include <thread>

#include "exec/device.hpp"
#include "exec/launch.hpp"

namespace fluence::radiation {

/// Between a front and a buffer. A GPU's thread copies one number, and a CPU's a whole face.
struct CopyFaces {
  FaceCopy const* copies;
  double* front;
  double* buffer;
  std::uint32_t width;
  std::uint32_t stride;  ///< between the buffer's faces
  bool packs;

  FLUENCE_FUNCTION std::uint32_t run() const { return exec::launches_on_gpu ? 1 : width; }

  FLUENCE_FUNCTION void operator()(std::uint32_t thread) const {
    std::uint32_t const i = thread * run();
    FaceCopy const copy = copies[i / width];
    double* const in_front = front + std::size_t{copy.slot} * width + i % width;
    double* const in_buffer = buffer + std::size_t{copy.place} * stride + i % width;
    double const* const from = packs ? in_front : in_buffer;
    double* const to = packs ? in_buffer : in_front;
    for (std::uint32_t k = 0; k < run(); ++k) to[k] = from[k];
  }
};

FluxExchange::FluxExchange(Schedule const& schedule, BatchPlan const& plan, exec::Profile& profile)
    : profile_(profile),
      batch_angles_(plan.angles),
      capacity_(buffer_bytes(schedule, plan) / 2 / sizeof(double)),
      is_direct_(!exec::is_gpu() || parallel::is_gpu_aware()),
      buffers_(2 * capacity_),
      staging_(is_direct_ ? 0 : buffer_bytes(schedule, plan)),
      posted_(is_direct_ ? buffers_.data() : staging_.data<double>()),
      next_received_(schedule.neighbours.size()) {
  if (capacity_ == 0) return;
  std::vector<FaceCopy> copies;
  copies.reserve(table_bytes(schedule) / sizeof(FaceCopy));
  for (TaskOrder const& order : plan.orders) plans_.emplace_back(schedule, order, copies);
  copies_ = exec::Array(copies);
}

std::size_t FluxExchange::table_bytes(Schedule const& schedule) {
  std::size_t copies = 0;
  for (PairLevels const& pair : schedule.pairs) copies += 2 * pair.shared_faces.size();
  return sizeof(FaceCopy) * copies;
}

std::size_t FluxExchange::buffer_bytes(Schedule const& schedule, BatchPlan const& plan) {
  std::size_t const faces = std::size_t{schedule.most.shared_faces} * plan.angles;
  return 2 * sizeof(double) * faces * FaceNode::per_face * plan.groups * (plan.carries ? 2 : 1);
}

void FluxExchange::before_stage(Batch const& batch, std::uint32_t stage, Fronts const& fronts) {
  if (plans_.empty()) return;
  if (stage == 0) begin_batch(batch, fronts);
  if (stage == (round_ == 0 ? 0 : plan_->rounds[round_ - 1].end_stage)) begin_round();
}

void FluxExchange::after_stage(std::uint32_t stage) {
  if (plans_.empty()) return;
  if (stage + 1 < plan_->rounds[round_].end_stage) return poll();
  exec::DeviceRange const range(profile_, "exchange");
  end_round();
  if (round_ == plan_->rounds.size()) end_batch();
}

void FluxExchange::begin_batch(Batch const& batch, Fronts const& fronts) {
  plan_ = &plans_[batch.first_angle / batch_angles_];
  fronts_ = fronts;
  width_ = FaceNode::per_face * batch.groups;
  round_ = rounds_sent_ = 0;
  for (std::size_t i = 0; i < next_received_.size(); ++i)
    next_received_[i] = plan_->first_received[i];
  messages_.receive(plan_->received, posted_ + capacity_, face_size());
}

void FluxExchange::begin_round() {
  exec::DeviceRange const range(profile_, "exchange");
  MessagePlan::Round const& round = plan_->rounds[round_];
  auto const must_wait = [&] {
    for (std::size_t i = 0; i < next_received_.size(); ++i) {
      if (next_received_[i] < round.needed[i]) return true;
    }
    return round_ >= rounds_sent_ + rounds_ahead;
  };
  // A CPU rank that has waited a while sleeps, as it may share its core with one that it waits for.
  poll();
  for (int polls = 0; must_wait(); ++polls) {
    if (!exec::launches_on_gpu && polls > 50)
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    poll();
  }
  if (!is_direct_ && round.unpacked.count > 0) {
    uploads_.record(uploaded_);
    exec::Stream().wait_for(uploaded_);
  }
  copy_faces(round.unpacked, false);
}

void FluxExchange::end_round() {
  MessagePlan::Round const& round = plan_->rounds[round_];
  copy_faces(round.packed, true);
  exec::Event const& sendable = sendable_[round_++ % rounds_ahead];
  exec::Stream().record(is_direct_ ? sendable : packed_);
  if (!is_direct_) {
    std::size_t const first = offset(round.first_sent_place);
    downloads_.wait_for(packed_);
    downloads_.copy(posted_ + first, buffers_.data() + first, offset(round.packed.count));
    downloads_.record(sendable);
  }
  poll();
}

/// Once the last round is sent, the device has read all of the messages, and both buffers are free.
void FluxExchange::end_batch() {
  while (rounds_sent_ < round_) poll();
  messages_.finish();
}

void FluxExchange::poll() {
  for (; rounds_sent_ < round_ && sendable_[rounds_sent_ % rounds_ahead].has_happened();
       ++rounds_sent_) {
    MessagePlan::Round const& round = plan_->rounds[rounds_sent_];
    messages_.send(round.sent, posted_ + offset(round.first_sent_place), face_size());
  }
  parallel::Exchange::progress();
  for (std::size_t i = 0; i < next_received_.size(); ++i) {
    std::uint32_t& next = next_received_[i];
    for (; next < plan_->first_received[i + 1] && messages_.has_arrived(next); ++next) {
      if (is_direct_) continue;
      std::size_t const first = capacity_ + offset(plan_->received_places[next]);
      uploads_.copy(buffers_.data() + first, posted_ + first, offset(plan_->received[next].items));
    }
  }
}

void FluxExchange::copy_faces(MessagePlan::Copies copies, bool packs) const {
  if (copies.count == 0) return;
  double* const buffer = buffers_.data() + (packs ? 0 : capacity_);
  for (std::size_t i = 0; i < fronts_.count; ++i) {
    CopyFaces const kernel{copies_.data() + copies.first,
                           fronts_.of_sweep[i],
                           buffer + i * width_,
                           width_,
                           face_size(),
                           packs};
    exec::launch(packs ? "pack_faces" : "unpack_faces", copies.count * (width_ / kernel.run()),
                 kernel);
  }
}

}  // namespace fluence::radiation
