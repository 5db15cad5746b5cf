// MPI's default error handler ends the job with a message, so no call is checked.
#include <mpi.h>

#include <algorithm>
#include <array>
#include <climits>
#include <stdexcept>

#include "Ranks.h"

namespace pixreco::command {
namespace {

class MpiRanks : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &index);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &indexOnMachine);
    MPI_Comm_free(&machine);
  }
  ~MpiRanks() override { MPI_Finalize(); }

  Votes vote(Votes mine) override {
    // A round takes the minimum of each number over all ranks. So "no rank is busy" is 1 only if it is 1 for all.
    if (round_ == MPI_REQUEST_NULL) {
      ballot_[noneIsBusy] = mine.busy ? 0 : 1;
      ballot_[noneIsInterrupted] = mine.interrupted ? 0 : 1;
      ballot_[firstFailure] = std::min(mine.failedAt, noFailure);
      MPI_Iallreduce(MPI_IN_PLACE, ballot_.data(), ballot_.size(), MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD, &round_);
    }
    int done = 0;
    MPI_Test(&round_, &done, MPI_STATUS_IGNORE);
    if (done != 0) {
      result_.busy = ballot_[noneIsBusy] == 0;
      result_.interrupted = ballot_[noneIsInterrupted] == 0;
      result_.failedAt = ballot_[firstFailure] == noFailure ? UINT64_MAX : ballot_[firstFailure];
    }
    return result_;
  }

  bool isSending() override {
    int done = 0;
    MPI_Test(&sending_, &done, MPI_STATUS_IGNORE);
    return done == 0;
  }

  void sendToFirst(std::string bytes) override {
    if (bytes.size() > INT_MAX) throw std::runtime_error("an event's tables exceed the 2 GB that MPI can send at once");
    sent_ = std::move(bytes);
    // The send is synchronous, so that what the first rank has not yet asked for does not pile up there.
    MPI_Issend(sent_.data(), static_cast<int>(sent_.size()), MPI_CHAR, 0, 0, MPI_COMM_WORLD, &sending_);
  }

  std::optional<std::string> receive(int rank) override {
    MPI_Status status;
    int waiting = 0, size = 0;
    MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    MPI_Get_count(&status, MPI_CHAR, &size);
    std::string bytes(size, '\0');
    MPI_Recv(bytes.data(), size, MPI_CHAR, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return bytes;
  }

  int fromFirst(int value) override {
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return value;
  }

  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  enum BallotEntry { noneIsBusy, noneIsInterrupted, firstFailure, ballotEntries };
  // All entries stay below 2^63, so that no implementation of MPI can take one for negative.
  static constexpr std::uint64_t noFailure = INT64_MAX;

  MPI_Request round_ = MPI_REQUEST_NULL, sending_ = MPI_REQUEST_NULL;
  std::string sent_;
  std::array<std::uint64_t, ballotEntries> ballot_{};
  Votes result_{true, false, UINT64_MAX};
};

}  // namespace
}  // namespace pixreco::command

pixreco::command::Ranks* pixrecoJoinRanks() { return new pixreco::command::MpiRanks; }
