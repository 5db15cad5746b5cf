#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "RawReader.h"

namespace pixreco {

/// Follows the chain of a raw.bin from event to event, and checks it.
///
/// It reads the file through a `Words`, which has `std::uint32_t wordAt(position)` and `void eventEndsAt(position)`.
class EventChain {
 public:
  explicit EventChain(std::shared_ptr<const InputFile> file) : file_(std::move(file)) {}

  /// Where the next event begins.
  std::uint64_t position() const { return position_; }

  /// Throws the error that has ended an earlier call of follow(), if there was one.
  void checkIntact() const {
    if (error_) std::rethrow_exception(error_);
  }

  /// The next events that begin before `end`, without their bytes. At an error it gives the events before it.
  template <class Words>
  std::shared_ptr<RawEvents> follow(Words& words, std::uint64_t end) {
    // Without this limit, the list for a block of tiny events would be many times as large as the block.
    constexpr std::size_t mostEvents = 4096;

    auto found = std::make_shared<RawEvents>();
    found->fragments.reserve(fragmentsLastTime_);
    std::vector<std::size_t> firstFragment = {0};
    try {
      while (position_ < end && found->events.size() < mostEvents) {
        const std::uint64_t eventEnd = followEvent(words, found->fragments);
        words.eventEndsAt(eventEnd);
        found->events.push_back({.offset = position_, .size = eventEnd - position_});
        firstFragment.push_back(found->fragments.size());
        position_ = eventEnd;
        ++eventsFound_;
      }
    } catch (const std::exception&) {
      error_ = std::current_exception();
    }
    fragmentsLastTime_ = found->fragments.size();

    // Only now has the vector of fragments stopped moving.
    const std::span<const FedFragments::Row> all = found->fragments;
    for (std::size_t i = 0; i < found->events.size(); ++i)
      found->events[i].fragments = all.subspan(firstFragment[i], firstFragment[i + 1] - firstFragment[i]);
    return found;
  }

 private:
  /// Appends the fragments of the event at position_. Returns where it ends.
  template <class Words>
  std::uint64_t followEvent(Words& words, std::vector<FedFragments::Row>& fragments) const {
    constexpr std::uint64_t wordBytes = sizeof(std::uint32_t);
    const std::uint32_t feds = readWord(words, position_, "the number of FEDs");
    if (feds > maxFeds) fail(position_, fmt::format("the event claims {} FEDs; the limit is {}", feds, maxFeds));

    const std::size_t firstFragment = fragments.size();
    std::uint32_t highestFed = 0;
    std::uint64_t link = position_ + wordBytes;
    for (std::uint32_t i = 0; i < feds; ++i) {
      const std::uint32_t fed = readWord(words, link, "a FED id");
      const std::uint32_t size = readWord(words, link + wordBytes, "a FED's size");
      const std::uint64_t begin = link + 2 * wordBytes;
      if (begin + size > file_->size()) {
        fail(link,
             fmt::format("FED {} claims {} bytes, but the file ends after {} more", fed, size, file_->size() - begin));
      }
      if (begin + size - position_ > maxRawEventBytes)
        fail(link, fmt::format("FED {} claims {} bytes; the limit for an event is {}", fed, size, maxRawEventBytes));

      // Ids usually rise, and then none needs to be looked for.
      const std::span<const FedFragments::Row> earlier = std::span(fragments).subspan(firstFragment);
      if (fed <= highestFed && std::ranges::count(earlier, fed, &FedFragments::Row::fed) > 0)
        fail(link, fmt::format("FED {} occurs twice in the event", fed));
      highestFed = std::max(highestFed, fed);

      fragments.push_back({fed, static_cast<std::uint32_t>(begin - position_), size});
      link = begin + size;
    }
    return link;
  }

  template <class Words>
  std::uint32_t readWord(Words& words, std::uint64_t position, const char* what) const {
    if (position + sizeof(std::uint32_t) > file_->size())
      fail(position, fmt::format("the file is cut short where {} should be", what));
    return words.wordAt(position);
  }

  [[noreturn]] void fail(std::uint64_t position, const std::string& cause) const {
    file_->fail(fmt::format("event {}, byte {}: {}", eventsFound_ + 1, position, cause));
  }

  std::shared_ptr<const InputFile> file_;
  std::uint64_t position_ = 0;
  std::uint64_t eventsFound_ = 0;
  std::size_t fragmentsLastTime_ = 0;
  std::exception_ptr error_;
};

}  // namespace pixreco
