#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace pixreco::command {

/// The processes of an mpirun, for one thread to talk to. It is implemented in a library of its own, so that other
/// jobs need not load MPI.
class Ranks {
 public:
  /// How long to sleep before asking again.
  static constexpr std::chrono::milliseconds pause{1};

  struct Votes {
    bool busy;
    bool interrupted;
    std::uint64_t failedAt;  ///< a position
  };

  virtual ~Ranks() = default;

  // These do not wait.

  /// Returns the result of the last round in which all ranks have voted: whether any was busy, whether any was
  /// interrupted, and the earliest position at which one had failed.
  /// All ranks must go on voting until none is busy.
  virtual Votes vote(Votes mine) = 0;
  /// Whether the first rank has yet to take what was last sent, so that nothing more may be.
  virtual bool isSending() = 0;
  virtual void sendToFirst(std::string bytes) = 0;
  virtual std::optional<std::string> receive(int rank) = 0;

  /// All call it, and get the first rank's value.
  virtual int fromFirst(int value) = 0;
  /// Ends all ranks.
  virtual void abort(int status) = 0;

  int index = 0;
  int count = 1;
  int indexOnMachine = 0;
};

}  // namespace pixreco::command

extern "C" pixreco::command::Ranks* pixrecoJoinRanks();
