#pragma once

#include <pixreco/framework/Archive.h>
#include <pixreco/framework/Scratch.h>

namespace pixreco {

class Analyzer;

/// What an analyser adds up, kept for each stream. T is a number, or has an operator+= that gives the same
/// result in any order. If an Archive can save it, it also adds up over resumed jobs, shards and MPI ranks.
template <class T>
class State : public Scratch<T> {
 public:
  template <class Owner>
  explicit State(Owner* owner) : Scratch<T>(owner) {
    static_assert(std::is_base_of_v<Analyzer, Owner>, "only an Analyzer sees each event just once, as a State needs");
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
