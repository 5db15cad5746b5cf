#pragma once

#include <pixreco/framework/detail/Declarations.h>

namespace pixreco {

/// A T for each stream, kept from one event to the next, so that a module need not allocate. Results must not
/// depend on what earlier events left in it.
template <class T>
class Scratch : detail::Immovable {
 public:
  explicit Scratch(detail::Declarer* owner) {
    declarationsOf(*owner).perStream.push_back([this](std::uint32_t streams) { copies_ = std::vector<Copy>(streams); });
  }

 protected:
  friend class Event;
  friend class Batch;

  /// The alignment keeps two streams from writing to one cache line.
  struct alignas(128) Copy {
    T value{};
  };
  mutable std::vector<Copy> copies_;
};

}  // namespace pixreco
