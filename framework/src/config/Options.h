#pragma once

#include <pixreco/framework/Parameter.h>

#include "EventChoice.h"

namespace pixreco::detail {

constexpr std::uint32_t maxThreads = 256, maxStreams = 256, maxBatch = 4096;

/// The `options` of a configuration. Each is also a flag: maxEvents is --max-events.
struct Options : Declarer {
  template <class T>
  using Maybe = Parameter<std::optional<T>>;

  Maybe<std::string> data{this, "data", {}, "Folder of the input files"};
  Maybe<std::string> output{
      this, "output", {}, "Where to store the output tables: NAME.h5, NAME.root, or FOLDER/ for CSV files"};
  Parameter<bool> force{this, "force", false, "Replace output files that exist"};
  Maybe<std::string> report{this, "report", {}, "JSON file for the closing summary; - is standard output"};
  Maybe<std::string> trace{this, "trace", {}, "JSON file for a timeline of the streams, to open in Perfetto"};
  Parameter<std::vector<std::string>> reconstruction{
      this, "reconstruction", {}, "Labels of modules whose rate the summary gives apart from the source's"};
  Parameter<std::string> backend{this, "backend", "auto", "Where modules run; auto takes the GPU if there is one",
                                 oneOf({"auto", "cpu", "cuda"})};
  Maybe<std::uint32_t> threads{this,
                               "threads",
                               {},
                               "Worker threads (default: one a core, or as many as --streams; 3 for each GPU "
                               "if the host has no work)",
                               between(1, maxThreads)};
  Maybe<std::uint32_t> streams{this,
                               "streams",
                               {},
                               "Batches in flight (default: one a thread, and at least 4 on each GPU)",
                               between(1, maxStreams)};
  Maybe<std::uint32_t> batch{this,
                             "batch",
                             {},
                             "Most events in a batch (default: 1, or 256 of a table of pixels; with a GPU 48, or fewer "
                             "if there are many streams or few events, and 2048 of a table of pixels)",
                             between(1, maxBatch)};
  Maybe<std::uint32_t> batchBytes{
      this,
      "batchBytes",
      {},
      "Most input bytes in a batch of several events (default: 13 MiB with a GPU; 32 KiB of a table of pixels on the "
      "CPU; with --batch, 512 KiB an event and at least 16 MiB)",
      between(1, 1 << 30)};
  Maybe<std::uint64_t> maxEvents{this, "maxEvents", {}, "Stop after this many events, not counting the warm-up"};
  Maybe<double> duration{
      this, "duration", {}, "Stop after this many seconds, not counting the warm-up", between(0, 1e9)};
  Parameter<std::uint64_t> warmup{this, "warmup", 0, "Events to process before the clock starts"};
  Parameter<std::uint64_t> skipEvents{this, "skipEvents", 0, "Leave out this many events at the start of the input"};
  Parameter<std::vector<EventPick>> pickEvents{
      this, "pickEvents", {}, "Take only these events, each as EVENT, RUN:EVENT or RUN:BLOCK:EVENT"};
  Parameter<Shard> shard{this, "shard", {}, "Take every Nth event, beginning with the Ith; I counts from 0"};
  Parameter<std::string> onError{this, "onError", "stop", "What to do when a module fails on an event",
                                 oneOf({"stop", "skip"})};
  Maybe<std::uint64_t> rollover{this, "rollover", {}, "Begin a new output after this many events", between(1, 1e12)};
  Parameter<bool> resume{this, "resume", false, "Go on from what a stopped or killed job has stored"};
  Parameter<bool> outputPerRank{this, "outputPerRank", false,
                                "Under MPI, each rank writes its own output, as a shard does"};
  Parameter<std::vector<int>> devices{this, "devices", {}, "The GPUs to use, by number (default: 0)", between(0, 31)};
  Maybe<std::uint32_t> deviceMemory{
      this, "deviceMemory", {}, "Most megabytes that the batches may take on each GPU", between(1, 1e7)};
  Parameter<bool> poisonMemory{this, "poisonMemory", false, "Fill recycled memory with the byte 0xCD"};
  Parameter<bool> syncModules{this, "syncModules", false,
                              "Wait for the GPU after each module, so that a fault names it"};

  /// Where --max-events ends the job.
  std::uint64_t endPosition() const {
    return *warmup + std::min(maxEvents->value_or(UINT64_MAX), UINT64_MAX - *warmup);
  }
};

/// Reads all of a module's parameters, and rejects keys that are neither those nor among `otherKeys`.
void configureAll(Declarer& owner, const Setting& settings, std::vector<std::string> otherKeys = {});

}  // namespace pixreco::detail
