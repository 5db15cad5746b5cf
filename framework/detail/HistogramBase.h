#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <pixreco/framework/HistogramData.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/detail/HistogramCells.h>

namespace pixreco::detail {

/// A T, or a function that makes it from the module's parameters and conditions.
template <class T>
class GivenOrDerived {
 public:
  GivenOrDerived(const T& value) : derive_([value](const Conditions&) { return value; }) {}
  template <std::invocable<const Conditions&> Derive>
  GivenOrDerived(Derive derive) : derive_(std::move(derive)) {}

  T operator()(const Conditions& known) const { return derive_(known); }

 private:
  std::function<T(const Conditions&)> derive_;
};

/// What all kinds of histogram share: their declaration, and the memory in which they are added up.
class HistogramBase : Immovable {
 public:
  /// The sum over all streams and GPUs, for endJob. It includes resumed jobs and other MPI ranks.
  HistogramData merged() const;

  /// Adds contents that were saved, or that another rank has sent. No stream may be running.
  friend void addEarlier(HistogramBase& histogram, const HistogramData& earlier);

 protected:
  struct Description {
    std::string name, title;
    std::vector<GivenOrDerived<Axis>> axes;
    bool isProfile = false;
  };

  template <class Owner>
  HistogramBase(Owner* owner, Description description) : HistogramBase(declarationsOf(*owner), std::move(description)) {
    static_assert(std::is_base_of_v<Analyzer, Owner>, "only an Analyzer sees each event once, as a histogram needs");
  }
  ~HistogramBase();

  HistogramCells cellsFor(const Event& event) const;
  HistogramCells cellsFor(const Batch& batch) const;

 private:
  class Storage;

  HistogramBase(Declarations& declared, Description description);
  void book(const Conditions& known);
  Storage& storage() const;

  Description description_;
  ConditionSlot booking_;
  std::uint32_t streams_ = 0;
  bool binningChosen_ = false;
  std::unique_ptr<Storage> storage_;  // null if the histogram is left out of the job
};

}  // namespace pixreco::detail
