#pragma once

#include <pixreco/framework/detail/Declarations.h>

namespace pixreco {

namespace detail {
class ConditionsStore;
}

/// Immutable data that hold for a range of runs. Build them of Mirrored arrays to use them on the GPU.
template <class T>
class Condition : detail::Immovable {
 public:
  /// A condition that an entry under `conditions` in the configuration provides.
  explicit Condition(detail::Declarer* owner) { declarationsOf(*owner).conditions.push_back(&slot_); }
  Condition(detail::Declarer* owner, Optional) : Condition(owner) { slot_.optional = true; }

  /// A condition of the module's own, made once for each range of runs by `T derive(const Conditions&)`. That function
  /// may use the module's parameters, and the conditions that the module declares before this one.
  template <std::invocable<const Conditions&> Derive>
  Condition(detail::Declarer* owner, Derive derive) : Condition(owner) {
    slot_.derive = [derive](const Conditions& conditions) { return std::make_shared<const T>(derive(conditions)); };
  }

  /// False for an optional condition that no run has. Event::has tells whether the event's own run has it.
  bool provided() const { return slot_.index != detail::unconnected; }

 private:
  friend class Conditions;
  detail::ConditionSlot slot_{&typeid(T)};
};

/// The conditions of one range of runs.
class Conditions {
 public:
  template <class T>
  const T& operator[](const Condition<T>& condition) const {
    return *static_cast<const T*>(value(condition.slot_));
  }

  /// False for an optional condition that these runs lack. Reading it then is an error.
  template <class T>
  bool has(const Condition<T>& condition) const {
    return has(condition.slot_);
  }

  const JobInfo& job() const { return *job_; }

 private:
  friend class detail::ConditionsStore;
  bool has(const detail::ConditionSlot& slot) const;
  const void* value(const detail::ConditionSlot& slot) const;

  const JobInfo* job_ = nullptr;
  std::vector<std::shared_ptr<const void>> values_;
};

/// A condition that a ConditionsSource offers. `T load(const JobInfo&)` is called before the first event, once, if
/// any module needs a T.
template <class T>
class Provides : detail::Immovable {
 public:
  template <class Load>
  Provides(detail::Declarer* owner, Load load)
      : slot_{&typeid(T), [load](const JobInfo& job) { return std::make_shared<const T>(load(job)); }} {
    declarationsOf(*owner).provided.push_back(&slot_);
  }

 private:
  detail::ProvidedSlot slot_;
};

}  // namespace pixreco
