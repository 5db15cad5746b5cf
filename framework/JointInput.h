#pragma once

#include <tuple>

#include <pixreco/framework/Module.h>

namespace pixreco {

template <class Whole, class Tables = typename Whole::Tables>
class JointInput;

/// Several tables of one module that are read as one input, such as IndexedHits. `Whole` lists them in a std::tuple
/// called `Tables`, and is made from a view of each. `event[input]` gives it.
template <class Whole, class... Tables>
class JointInput<Whole, std::tuple<Tables...>> : Input<Tables>... {
 public:
  JointInput(detail::Declarer* owner, const char* name, const char* help) : Input<Tables>(owner, name, help)... {}

  /// One of the tables. A module's GPU half takes them one by one, as in `batch[hits.part<Hits>()]`.
  template <class T>
  const Input<T>& part() const {
    return *this;
  }

  Whole on(const Event& event) const { return Whole(event[part<Tables>()]...); }
};

}  // namespace pixreco
