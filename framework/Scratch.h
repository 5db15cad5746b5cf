#pragma once

#include <pixreco/framework/Archive.h>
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

  struct alignas(128) Copy {  // no two streams write to one cache line
    T value{};
  };
  mutable std::vector<Copy> copies_;
};

/// What an analyser adds up, kept for each stream. T is a number, or has an operator+= that gives the same
/// result in any order. If an Archive can save it, it also adds up over resumed jobs, shards and MPI ranks.
template <class T>
class State : public Scratch<T> {
 public:
  explicit State(detail::Declarer* owner) : Scratch<T>(owner) {
    detail::StateSlot& slot = declarationsOf(*owner).states.emplace_back();
    if constexpr (detail::isSavable<T>()) {
      slot.save = [this] { return Archive::save(merged()); };
      slot.add = [this](std::string_view saved) { this->copies_.front().value += Archive::load<T>(saved); };
    }
  }

  /// The sum over the streams, for endJob.
  T merged() const {
    T sum{};
    for (const auto& copy : this->copies_) sum += copy.value;
    return sum;
  }
};

}  // namespace pixreco
