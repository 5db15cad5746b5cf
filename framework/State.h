#pragma once

#include <pixreco/framework/Archive.h>
#include <pixreco/framework/Scratch.h>

namespace pixreco {

class Analyzer;

/// What an analyser adds up, kept for each stream. T is an integer, an ExactSum, or a type whose operator+= gives the
/// same result in any order. A float or a double does not, and gives a warning.
///
/// If an Archive can save T, the state also adds up over resumed jobs, shards and MPI ranks.
template <class T>
class State : public Scratch<T> {
 public:
  template <class Owner>
  explicit State(Owner* owner) : Scratch<T>(owner) {
    static_assert(std::is_base_of_v<Analyzer, Owner>, "only an Analyzer sees each event just once, as a State needs");
    detail::Declarations& declared = declarationsOf(*owner);
    if constexpr (std::is_floating_point_v<T>) declared.sumsFloatingPoint = true;
    detail::StateSlot& slot = declared.states.emplace_back();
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
