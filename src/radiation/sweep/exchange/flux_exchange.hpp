#pragma once

#include <array>

#include "exec/memory.hpp"
#include "exec/profile.hpp"
#include "exec/transfer.hpp"
#include "radiation/sweep/exchange/message_plan.hpp"
#include "radiation/sweep/schedule/batch.hpp"
#include "radiation/sweep/schedule/batch_plan.hpp"

namespace fluence::radiation {

/// Passes the flux on shared faces to the ranks downwind while the sweep goes on. Each round's
/// outflow is packed, copied to the host on another stream unless MPI can reach the device, and
/// sent. A round waits only for the messages that its own zones read.
class FluxExchange {
 public:
  /// Those of the sweeps that go through the stages together, whose faces share the messages.
  struct Fronts {
    std::array<double*, 2> of_sweep{};
    std::uint32_t count = 0;
  };

  FluxExchange(Schedule const& schedule, BatchPlan const& plan, exec::Profile& profile);

  /// What the constructor allocates on the device: for any plan, and for this one. It takes at most
  /// as much as the second on the host.
  static std::size_t table_bytes(Schedule const& schedule);
  static std::size_t buffer_bytes(Schedule const& schedule, BatchPlan const& plan);

  /// These go round the launches of each of a batch's stages, in order.
  void before_stage(Batch const& batch, std::uint32_t stage, Fronts const& fronts);
  void after_stage(std::uint32_t stage);

  bool has_messages() const { return !plans_.empty(); }

  /// Within a batch: sends the rounds that the device has finished, and takes the messages that
  /// have come. MPI moves messages only within such calls, and may need several for a long one.
  void poll();

 private:
  /// How many rounds the host may queue before it has sent the first of them.
  static constexpr std::size_t rounds_ahead = 4;

  void begin_batch(Batch const& batch, Fronts const& fronts);
  void begin_round();
  void end_round();
  void end_batch();
  void copy_faces(MessagePlan::Copies copies, bool packs) const;
  std::size_t offset(std::uint32_t place) const { return std::size_t{place} * face_size(); }
  std::uint32_t face_size() const { return fronts_.count * width_; }

  exec::Profile& profile_;
  std::uint32_t batch_angles_;
  std::vector<MessagePlan> plans_;  ///< of each batch of angles
  exec::Array<FaceCopy> copies_;
  std::size_t capacity_;         ///< of each buffer, in numbers
  bool is_direct_;               ///< whether MPI reads and writes the device's buffers
  exec::Array<double> buffers_;  ///< that for sending, then that for receiving
  exec::PinnedBuffer staging_;   ///< likewise
  double* posted_;               ///< whichever MPI uses
  exec::Stream uploads_ = exec::Stream::create();
  exec::Stream downloads_ = exec::Stream::create();
  exec::Event uploaded_;
  exec::Event packed_;
  std::array<exec::Event, rounds_ahead> sendable_;
  parallel::Exchange messages_;

  // The batch that is being swept.
  MessagePlan const* plan_ = nullptr;
  Fronts fronts_;
  std::uint32_t width_ = 0;  ///< the numbers on a face of one front
  std::size_t round_ = 0;
  std::size_t rounds_sent_ = 0;
  std::vector<std::uint32_t> next_received_;  ///< from each neighbour
};

}  // namespace fluence::radiation
